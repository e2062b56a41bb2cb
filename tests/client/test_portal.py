import shutil
import ssl
import subprocess

import pytest

from memoryportal.client.errors import Problem, Unreachable
from memoryportal.client.portal import Portal, clean_url
from tests.client.recorder import Recorder


def answer_with(portal, raw):
    portal.scripts["me"] = lambda handler: handler.wfile.write(raw)
    return Portal(portal.url, portal.token).call("GET", "me")


@pytest.mark.parametrize(
    "raw",
    [
        b'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n{"a\r\n4\r\n":1}\r\n0\r\n\r\n',
        b'HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200\r\ncontent-length: 7\r\n\r\n{"a":1}',
        b'HTTP/1.0 200 OK\r\n\r\n{"a":1}',
    ],
    ids=["in chunks", "after an interim answer", "until the end"],
)
def test_a_body_is_read(raw, portal):
    assert answer_with(portal, raw) == {"a": 1}


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (b"SSH-2.0\r\n", "not HTTP"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}", "cut short"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n", "too large"),
    ],
)
def test_a_broken_answer_is_named(portal, raw, reason):
    with pytest.raises(Unreachable, match=reason):
        answer_with(portal, raw)


def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed.")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    server = Recorder()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        portal = Portal(server.url.replace("http", "https"), server.token)
        with pytest.raises(Unreachable, match="certificate"):
            portal.me()
        assert server.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
        assert portal.me().member == "ada"


def test_a_url_has_one_spelling():
    assert clean_url(" HTTPS://Memory.Example:443/team/ ") == "https://memory.example/team"


@pytest.mark.parametrize(
    "url", ["memory.example", "file:///x", "https://a@b", "https://a:x", "https://a/b c", "http://"]
)
def test_an_unusable_url_is_refused(url):
    with pytest.raises(Problem, match="must look like"):
        clean_url(url)


def test_a_token_that_would_break_a_header_is_refused():
    with pytest.raises(Problem, match="Copy it again"):
        Portal("https://memory.example", "a\r\nb")
