from rest_framework.serializers import (
    ChoiceField,
    IntegerField,
)

from memoryportal.background.models import ModelState
from memoryportal.core.serializers import Output


class ServiceStatusSerializer(Output):
    model = ChoiceField(ModelState.values)
    pending = IntegerField(help_text="Background work that is due or running in this workspace.")
