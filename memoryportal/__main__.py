import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

USAGE = """\
Usage: memoryportal COMMAND [--help]

  serve            Start the portal: web and worker.
  demo             Fill a sample workspace to look at.
  adduser          Add a person to a workspace, creating either if new.
  removeuser       Take a person out of a workspace and end their tokens.
  signinlink       Print a link that signs a person in without a password.
  addproject       Add a project to a workspace.
  addtoken         Make a token and print it.
  restrictproject  Say which members see a project.
  configure        Show or change a workspace's settings.
  fetchmodels      Download the models now, or for a server without internet.
  backup           Write all data to one file, while the portal runs.
  restore          Replace all data with a backup's.

Django's own commands work too, such as changepassword; `memoryportal help` lists them."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memoryportal.settings")
    match sys.argv[1:]:
        case [] | ["-h" | "--help"]:
            print(USAGE)
        case ["--version"]:
            print(version("memoryportal"))
        case arguments:
            _load_settings()
            execute_from_command_line(["memoryportal", *arguments])


def _load_settings() -> None:
    """Django would hide a bad setting behind "Unknown command"."""
    from django.conf import settings

    try:
        settings.INSTALLED_APPS  # noqa: B018
    except ImproperlyConfigured as error:
        sys.exit(f"memoryportal: {error}")


if __name__ == "__main__":
    main()
