from memoryportal.api.views.base import Endpoint
from memoryportal.api.views.recall import RunPreview

ROUTES: dict[str, type[Endpoint]] = {"runs/preview": RunPreview}
