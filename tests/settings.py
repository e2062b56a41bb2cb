"""The real settings, away from any real portal's data."""

import atexit
import os
import shutil
import tempfile

MODELS_OF_THE_USER = os.environ.get("MEMORYPORTAL_MODELS_DIR")
for name in [name for name in os.environ if name.startswith("MEMORYPORTAL_")]:
    del os.environ[name]
if MODELS_OF_THE_USER:
    os.environ["MEMORYPORTAL_MODELS_DIR"] = MODELS_OF_THE_USER
os.environ["MEMORYPORTAL_DATA_DIR"] = tempfile.mkdtemp(prefix="memoryportal-tests-")
os.environ["MEMORYPORTAL_WRITE_RATE"] = "0"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["MEMORYPORTAL_DATA_DIR"], ignore_errors=True)

from memoryportal.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # saves scanning the static files for each client
