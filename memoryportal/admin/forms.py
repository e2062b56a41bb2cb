from typing import Any

from django import forms

from memoryportal.core.errors import Refusal
from memoryportal.core.forms import RemembersWhatWasSeen, show_refusal
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import ActorForm


class AdminForm(RemembersWhatWasSeen, ActorForm, forms.ModelForm[Any]):
    """Its fields are declared, so nothing is written into the row. `save` calls an action."""

    def __init__(
        self, actor: Actor, *args: Any, refusal: Refusal | None = None, **kwargs: Any
    ) -> None:
        row, self.refusal = kwargs.get("instance"), refusal
        kwargs["initial"] = self.values_of(row) if row else {}
        super().__init__(actor, *args, **kwargs, label_suffix="")

    def values_of(self, row: Any) -> dict[str, Any]:
        return {name: getattr(row, name) for name in self.base_fields}

    def clean(self) -> None:
        super().clean()
        if self.refusal:
            show_refusal(self, self.refusal)

    def _post_clean(self) -> None:
        """Here Django would fill the row in and validate it. The action does both."""

    def save(self, commit: bool = True) -> Any:
        raise NotImplementedError
