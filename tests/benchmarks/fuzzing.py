"""The generated tests, for far longer than in CI: python -m tests.benchmarks.fuzzing [EFFORT]"""

import os
import random
import subprocess
import sys

TESTS = ["tests/test_parsers.py", "tests/judge/test_differences.py"]

if __name__ == "__main__":
    effort = sys.argv[1] if sys.argv[1:] else "100"
    seed = os.environ.get("TEST_SEED") or str(random.randrange(10**6))
    print(f"To repeat this run, set TEST_SEED={seed}", flush=True)
    environment = os.environ | {"TEST_EFFORT": effort, "TEST_SEED": seed}
    sys.exit(
        subprocess.run([sys.executable, "-m", "pytest", "-q", *TESTS], env=environment).returncode
    )
