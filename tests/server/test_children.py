import os
from urllib.request import getproxies_environment

import pytest

from memoryportal.server import children


@pytest.mark.parametrize("system", [{}, {"https": "http://proxy.example:3128"}])
def test_a_forked_worker_finds_its_proxies_in_the_environment(monkeypatch, system):
    """On macOS, Python asks the system exactly when the environment names none."""
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(children, "getproxies", lambda: system)
    children.settle_proxies()
    assert getproxies_environment() == {"no": "localhost,127.0.0.1", **system}
