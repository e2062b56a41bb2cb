"""Reads what the operator set, and says in plain words what is wrong with it."""

import os
import secrets
import tempfile
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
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


def switch(name: str, *, default: bool = False) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value not in ("", "on", "1", "true", "yes", "off", "0", "false", "no"):
        raise ImproperlyConfigured(f"{name} must be on or off.")
    return value in ("on", "1", "true", "yes") if value else default


def address(name: str) -> str:
    value = os.environ.get(name, "").strip().rstrip("/")
    if value and not value.startswith(("http://", "https://")):
        raise ImproperlyConfigured(f"{name} must look like http://localhost:8080/v1.")
    return value


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        named = os.environ.get(name, "").replace(",", " ").split()
        return [ip_network(each, strict=False) for each in named]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must look like 10.1.0.0/16,192.168.0.7.") from error


def check_sign_in(issuer: str, client_id: str, *, passwords: bool) -> None:
    if not (issuer or passwords):
        raise ImproperlyConfigured("Without passwords, MEMORYPORTAL_OIDC_ISSUER must be set.")
    if issuer and not (is_protected(issuer) and client_id):
        raise ImproperlyConfigured(
            "MEMORYPORTAL_OIDC_ISSUER must be an https address, and needs"
            " MEMORYPORTAL_OIDC_CLIENT_ID."
        )


def oauth_resource(base: str, *, on: bool) -> str:
    if on and not is_protected(base):
        raise ImproperlyConfigured("MEMORYPORTAL_OAUTH needs an https MEMORYPORTAL_BASE_URL.")
    return f"{base}/mcp" * on


def is_protected(url: str) -> bool:
    """Whether nobody on the way there can read a key."""
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    return parts.scheme == "https" or is_local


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
