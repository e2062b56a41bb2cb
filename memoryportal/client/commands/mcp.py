from __future__ import annotations

import argparse
import sys
from pathlib import Path

from memoryportal.client.bridge import Bridge


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="memoryctl mcp", description="Relay MCP between an agent and the repository's portal."
    )
    parser.add_argument("folder", nargs="?", default=".", type=Path, help="inside the repository")
    folder = parser.parse_args(arguments).folder
    Bridge(folder if folder.is_dir() else Path(), sys.stdout.buffer).serve(sys.stdin.buffer)
    return 0
