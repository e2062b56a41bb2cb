"""Runs `memoryctl evaluate` on a fresh demo workspace. Arguments are passed on to it."""

import shlex
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.common import fresh_portal
from tests.support.portal import Rest

HERE = Path(__file__).parent
# With the introduction and the question, this stays within the model's 512 tokens.
MAX_CHARS = 1_250


def main():
    with fresh_portal(models=True) as portal:
        portal.command("demo")
        token = portal.command("addtoken", "demo-member", "--workspace", "demo").strip()
        Rest(portal.url, token).wait_until_idle()
        login = {"MEMORYPORTAL_URL": portal.url, "MEMORYPORTAL_TOKEN": token}
        # A home of its own, so that no login of this machine is used.
        environment = portal.environment | login | {"HOME": str(portal.folder)}
        answer = ["env", f"HOME={Path.home()}", sys.executable, str(HERE / "answer.py")]
        evaluate = [
            sys.executable,
            "-m",
            "memoryportal.client",
            "evaluate",
            HERE / "questions.json",
        ]
        options = ["--command", shlex.join(answer), "--max-chars", str(MAX_CHARS), *sys.argv[1:]]
        return subprocess.run([*evaluate, *options], cwd=portal.folder, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
