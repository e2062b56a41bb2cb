from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

from memoryportal.core.serializers import MOST_RESULTS, PageQuery

DEFAULT_LIMIT = 100


class Pagination(LimitOffsetPagination):
    default_limit = DEFAULT_LIMIT
    max_limit = MOST_RESULTS

    def get_limit(self, request: Request) -> int | None:
        PageQuery.read(request.query_params)  # DRF would pass over a malformed one in silence
        return super().get_limit(request)
