"""The ways in which Git can store a repository."""

import subprocess

import pytest

FORMATS = ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"]


def initialise(root, option):
    done = subprocess.run(["git", "init", "-q", option, root], capture_output=True, text=True)
    # Git's status for an option that it does not know.
    if done.returncode == 129:
        pytest.skip(f"This Git has no {option}. Put Git 2.45 or later on PATH.")
    assert done.returncode == 0, done.stderr
