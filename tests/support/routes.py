"""Every registered URL, so that a test of all routes covers new ones unasked."""

import re
from itertools import product

from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern

from memoryportal.api.views.base import Endpoint

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


def patterns(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        assert isinstance(entry.pattern, RoutePattern), f"Cannot fill in {entry.pattern}"
        if isinstance(entry, URLResolver):
            yield from patterns(entry, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.callback


def fill(route, values_by_converter):
    """The route with each combination of values."""
    options = [values_by_converter[converter or "str"] for converter, _ in PARAMETER.findall(route)]
    for values in product(*options):
        yield PARAMETER.sub("{}", route).format(*values)


def api_routes(*, id, key):
    """Each method and path that takes a token, relative to the API's root."""
    for route, view in patterns():
        view_class = getattr(view, "cls", object)
        if issubclass(view_class, Endpoint) and not route.endswith("/"):
            [path] = fill(
                route.removeprefix("/api/v1/"), {"int": [id], "path": [key], "str": [key]}
            )
            methods = set(view_class().allowed_methods) - {"OPTIONS", "HEAD"}
            yield from ((method, path) for method in sorted(methods))
