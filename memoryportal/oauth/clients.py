"""Dynamic registration."""

import json
from typing import Any
from urllib.parse import urlsplit

from memoryportal.core import limits
from memoryportal.core.errors import Invalid
from memoryportal.core.forms import uuid_of
from memoryportal.core.text import clean_name
from memoryportal.environment import is_protected
from memoryportal.oauth.models import Client

# A browser runs or shows these itself. Any other scheme belongs to an app, as cursor:// does.
NO_APPS = {"about", "blob", "data", "file", "ftp", "http", "javascript", "vbscript", "ws", "wss"}


def register(metadata: dict[str, Any]) -> None:
    stored = json.dumps(metadata)
    if len(stored) > limits.OAUTH_CLIENT or "\\u0000" in stored:
        raise Invalid(f"A client's metadata is text of at most {limits.OAUTH_CLIENT} characters.")
    for address in metadata["redirect_uris"]:
        if "#" in address or not (is_protected(address) or urlsplit(address).scheme not in NO_APPS):
            raise Invalid(
                "A redirect address uses https, loopback or an app's own scheme, and no fragment.",
                field="redirect_uris",
            )
    name = str(metadata.get("client_name") or "")[:60]
    name = clean_name(name, field="client_name", limit=60, required=False)
    Client.objects.create(id=metadata["client_id"], metadata=metadata | {"client_name": name})
    unused = Client.objects.filter(grants=None).order_by("-created_at").values_list("pk", flat=True)
    Client.objects.filter(pk__in=list(unused[limits.UNUSED_CLIENTS :])).delete()


def find(client_id: str) -> Client | None:
    return Client.objects.filter(pk=uuid_of(client_id)).first()
