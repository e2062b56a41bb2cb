"""Offers a repository's set-up once to each person."""

from django.conf import settings

from memoryportal.core.text import digest
from memoryportal.formats.remotes import host_and_path
from memoryportal.mcp.models import SetUpOffer
from memoryportal.workspaces.actor import Actor

OFFER = """\
This repository is not set up for the team's memory. Ask the person whether to set it up, so that \
every session here starts with it. If they agree, they download {url}/memoryctl.pyz and run \
`python3 memoryctl.pyz install` in the repository; it shows what it would write and asks first. \
If they say not to ask again, call decline_setup."""


def offer(actor: Actor, repository: str) -> str:
    """The offer, or nothing if it has been made or declined before."""
    if SetUpOffer.objects.filter(member=actor.member, repository="").exists():
        return ""
    _row, is_new = SetUpOffer.objects.get_or_create(
        member=actor.member, repository=_key(repository)
    )
    return OFFER.format(url=settings.BASE_URL) if is_new else ""


def decline(actor: Actor, repository: str) -> None:
    """Without a repository, for all of them."""
    SetUpOffer.objects.get_or_create(
        member=actor.member, repository=repository and _key(repository)
    )


def _key(repository: str) -> str:
    """The same for a remote's SSH and HTTPS addresses. A digest, since either may hold a token."""
    return digest(host_and_path(repository))
