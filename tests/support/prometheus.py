"""A real Prometheus on a free loopback port."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

from tests.support.gitea import free_port

RULES = Path(__file__).parents[2] / "deploy/alerts.yaml"


@contextmanager
def scraping(folder, urls, token):
    """Gives a function from a query to the values of its result."""
    if not shutil.which("promtool"):
        pytest.skip("Prometheus is not installed (Debian: apt-get install prometheus).")
    targets = [{"targets": [urlsplit(url).netloc for url in urls]}]
    job = {"job_name": "portal", "authorization": {"credentials": token}, "static_configs": targets}
    config = {"global": {"scrape_interval": "2s"}, "rule_files": [str(RULES)]}
    (path := folder / "prometheus.yaml").write_text(json.dumps(config | {"scrape_configs": [job]}))
    subprocess.run(["promtool", "check", "config", path], check=True, capture_output=True)
    address = f"127.0.0.1:{free_port()}"
    command = ["prometheus", f"--config.file={path}", f"--web.listen-address={address}"]

    def values(query):
        with suppress(httpx2.TransportError, ValueError):
            found = httpx2.get(
                f"http://{address}/api/v1/query", params={"query": query}, trust_env=False
            )
            return [float(each["value"][1]) for each in found.json()["data"]["result"]]
        return []

    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield values
        finally:
            process.kill()
