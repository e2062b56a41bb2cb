"""Installs the project alone into a fresh environment, which borrows this one's dependencies."""

import re
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import pytest

from tests.support.portal import Portal

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.live


def build_wheel(folder):
    pip = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_address(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("This is no Git checkout.")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [build_wheel, git_address])
def test_an_installed_portal_serves_pages_files_and_the_api(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    [packages] = (tmp_path / "venv/lib").glob("*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([python, "-m", "pip", *install, source(tmp_path)], check=True, cwd=tmp_path)

    with Portal(tmp_path, python=python, first_start=True) as portal:
        where = portal.run_python("-c", "import notes; print(notes.__file__)").stdout
        assert where.startswith(str(packages))
        request = urllib.request.Request(f"{portal.url}/login/", headers={"Accept-Language": "tr"})
        page = urllib.request.urlopen(request).read().decode()
        assert "Giriş yap" in page
        files = re.findall(r'"(/static/[^"]+)"', page)
        assert len(files) >= 4
        for path in (*files, "/api/v1/docs", "/healthz"):
            assert urllib.request.urlopen(portal.url + path).status == 200
        agent = portal.new_team().agent
        agent.add("From a wheel")
        assert "From a wheel" in agent.post("runs")["context"]
    assert (tmp_path / "venv/bin/memoryportal").exists()
    assert list(packages.glob("memoryportal/judge/weights/*"))
