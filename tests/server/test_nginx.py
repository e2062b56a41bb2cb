"""The sample site, in a real nginx."""

import http.client
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.made_up import made_up
from tests.support.portal import wait_until

SAMPLE = Path(__file__).parents[2] / "deploy/nginx.conf"


def test_the_key_of_a_one_time_link_is_in_no_log_when_the_portal_is_down(tmp_path):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("nginx is not installed.")
    with socket.socket() as closed, socket.socket() as free:
        closed.bind(("127.0.0.1", 0))
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        site = re.sub(r".*(443|ssl_).*\n", "", SAMPLE.read_text())
        site = site.replace("listen 80", f"listen 127.0.0.1:{port}")
        site = site.replace(":8000", f":{closed.getsockname()[1]}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        main = f"daemon off; pid pid; error_log error.log; events {{}} http {{{temporary}\n{site}}}"
        (tmp_path / "nginx.conf").write_text(main)
        server = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"])
        try:
            wait_until((tmp_path / "pid").exists, "nginx listens", seconds=30)
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("GET", f"/setup/{made_up(32)}/")
            assert connection.getresponse().status == 502
        finally:
            server.terminate()
            server.wait()
    assert made_up(32) not in (tmp_path / "error.log").read_text()
