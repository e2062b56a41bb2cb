"""Reads what the operator set, and says in plain words what is wrong with it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"


def folder(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().resolve() if value else None


def whole_number(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, such as {default}.")
    return int(value)


def base_url() -> str:
    url = (os.environ.get("MEMORYPORTAL_BASE_URL") or "http://127.0.0.1:8000").rstrip("/")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path:
        raise ImproperlyConfigured(
            "MEMORYPORTAL_BASE_URL must look like https://memory.example.com, with no path."
        )
    return url


def data_dir() -> Path:
    path = folder("MEMORYPORTAL_DATA_DIR") or user_data_path("memoryportal")
    try:
        path.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not any(path.iterdir()):
            path.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {path} is unusable: {error}") from error
    return path


def secret_key(directory: Path) -> str:
    if key := os.environ.get("MEMORYPORTAL_SECRET_KEY"):
        return key
    path = directory / "secret_key"
    if not path.exists():
        # Linking a finished file lets two first starts agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=directory) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def database(directory: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": SQLITE, "NAME": str(directory / "memoryportal.sqlite3")}
    if url := os.environ.get("DATABASE_URL"):
        config = environ.Env.db_url_config(url)
    if config.get("ENGINE") == SQLITE:
        config["OPTIONS"] = {
            # A deferred transaction fails at once when it meets another writer; these wait.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        }
    elif config.get("ENGINE") != POSTGRESQL:
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
