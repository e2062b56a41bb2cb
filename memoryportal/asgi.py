"""Django runs as WSGI on a few threads, which serves several times what its ASGI handler does."""

import os

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from memoryportal.serving.bodies import ReadBodyFirst

# Also the number of database connections of a web process.
THREADS = 6

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memoryportal.settings")
application = ReadBodyFirst(
    WSGIMiddleware(get_wsgi_application(), workers=THREADS),  # type: ignore[arg-type]
    limit=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
)
