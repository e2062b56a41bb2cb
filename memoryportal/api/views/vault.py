from memoryportal.api.views.base import Endpoint

ROUTES: dict[str, type[Endpoint]] = {}
