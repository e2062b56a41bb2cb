"""How hard the generated tests search. `tests.benchmarks.faults` raises it, with a new seed."""

import os

EFFORT = int(os.environ.get("TEST_EFFORT", "1"))
SEED = int(os.environ.get("TEST_SEED", "1"))
