"""One POST to an address that an admin chose, and that must not lead into the server's network."""

import socket
from collections.abc import Mapping
from ipaddress import IPv6Address, ip_address, ip_network

import urllib3
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from memoryportal.client.deadline import within

# The worker waits for so long, and with it any check.
TIMEOUT_SECONDS = 3
PROBLEMS = {
    "private": _("The address is private. Only the server's operator can allow that."),
    "certificate": _("Its certificate is not valid."),
    "no_answer": _("No answer."),
}
# These carry an IPv4 address in their last four bytes.
_TRANSLATED = [ip_network("64:ff9b::/96"), ip_network("::ffff:0:0/96"), ip_network("::/96")]


def post(url: str, headers: Mapping[str, str], body: bytes) -> str:
    """Blank if it arrived. Else a key of `PROBLEMS`, or the status, such as a redirect's."""
    try:
        return within(TIMEOUT_SECONDS, lambda: _post(url, headers, body))
    except urllib3.exceptions.SSLError:
        return "certificate"
    except (OSError, ValueError, urllib3.exceptions.HTTPError):
        return "no_answer"


def is_allowed(text: str) -> bool:
    address = ip_address(text)
    if any(address in network for network in settings.WEBHOOK_NETWORKS):
        return True
    if isinstance(address, IPv6Address):
        if any(address in network for network in _TRANSLATED):
            return is_allowed(str(ip_address(address.packed[-4:])))
        if address.sixtofour or address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


def _post(url: str, headers: Mapping[str, str], body: bytes) -> str:
    parts = urllib3.util.parse_url(url)
    host, secure = (parts.host or "").strip("[]"), parts.scheme == "https"
    port = parts.port or (443 if secure else 80)
    found = [str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not all(map(is_allowed, found)):
        return "private"
    # To the addresses that were checked, since a second look-up could give others.
    for address in found:
        pool = (
            urllib3.HTTPSConnectionPool(address, port, server_hostname=host, assert_hostname=host)
            if secure
            else urllib3.HTTPConnectionPool(address, port)
        )
        try:
            with pool:
                answer = pool.urlopen(
                    "POST",
                    parts.request_uri,
                    body,
                    {**headers, "Host": parts.netloc or host},
                    retries=False,
                    redirect=False,
                    timeout=TIMEOUT_SECONDS,
                    preload_content=False,
                )
                answer.close()
        except urllib3.exceptions.NewConnectionError:
            continue
        return "" if 200 <= answer.status < 300 else f"HTTP {answer.status}"
    return "no_answer"
