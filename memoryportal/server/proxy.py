from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect


def behind_https(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Redirects only what the proxy says came over plain HTTP.

    SECURE_SSL_REDIRECT would redirect whatever it is not told is secure: for ever, behind a proxy
    that says nothing, and also a client on the portal's own machine.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.BEHIND_HTTPS:
            scheme = request.headers.get("X-Forwarded-Proto", "").partition(",")[0].strip()
            if scheme == "http" and request.path.strip("/") != "healthz":
                address = settings.BASE_URL + request.get_full_path()
                return HttpResponsePermanentRedirect(address, preserve_request=True)
            if (
                scheme == "https"
                or request.headers.get("Host") == urlsplit(settings.BASE_URL).netloc
            ):
                request.META["wsgi.url_scheme"] = "https"
        return get_response(request)

    return middleware
