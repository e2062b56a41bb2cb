from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode
from django_htmx.http import HttpResponseClientRedirect

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
    " frame-ancestors 'none'"
)


def guard_pages(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            # The API reference styles its elements inline.
            inline = "; style-src 'self' 'unsafe-inline'" * request.path.startswith("/api/")
            forms = "; form-action 'self'" * ("leads_away" not in vars(response))
            response["Content-Security-Policy"] = POLICY + forms + inline
        htmx = getattr(request, "htmx", None)
        if htmx and response.get("Location", "").startswith(login := reverse("portal:login")):
            # The sign-in has expired. Its page must not be swapped into this one.
            back = urlencode({"next": htmx.current_url_abs_path or "/", "expired": 1})
            return HttpResponseClientRedirect(f"{login}?{back}")
        return response

    return middleware
