"""Several nodes, killed processes, a crashed database, a full disk and generated requests.

Everything runs on loopback in temporary folders. It exits with 1 if a promise was broken.
"""

import argparse
import os
import random
import subprocess
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.faults import disk, processes
from tests.support import postgres

ROOT = Path(__file__).parents[3]
GENERATED = ["tests/conflicts/test_any_order.py", "tests/api/test_generated_requests.py"]


def generated(folder, options):
    effort = {"TEST_EFFORT": str(options.effort), "TEST_SEED": str(options.seed)}
    with postgres.Server() as server:
        environment = os.environ | effort | {"TEST_DATABASE_URL": server.new_database()}
        for test in GENERATED:
            command = [sys.executable, "-m", "pytest", "-q", "--tb=short", test]
            done = subprocess.run(
                command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=1_800
            )
            assert done.returncode == 0, f"With --seed {options.seed}:\n{done.stdout}{done.stderr}"
            yield f"{test} on PostgreSQL, at {options.effort} times its effort, seed {options.seed}"


PARTS = {"nodes": processes.check, "disk": disk.check, "generated": generated}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.faults", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="may be repeated")
    parser.add_argument("--effort", type=int, default=10, help="for the generated part")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    if not postgres.find_binaries():
        sys.exit("PostgreSQL is not installed (Debian: apt-get install postgresql).")

    failed = []
    for name in options.only or PARTS:
        print(f"{name}:", flush=True)
        start = time.monotonic()
        with TemporaryDirectory() as folder:
            try:
                for checked in PARTS[name](Path(folder), options):
                    print(f"  ok {time.monotonic() - start:4.0f} s  {checked}", flush=True)
            except Exception:
                failed.append(name)
                traceback.print_exc()
                for log in sorted(Path(folder).glob("**/log")):
                    print(f"--- {log.relative_to(folder)}\n{log.read_text()[-3_000:]}")
    sys.exit(f"Failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
