"""A real SMTP server on loopback that insists on TLS and a login."""

import json
import socket
import subprocess
from secrets import token_hex
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

from tests.support.portal import wait_until


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Mailpit:
    def __init__(self, folder):
        self.folder, self.password = folder, token_hex(8)
        self.smtp_port, self.api_port = _free_port(), _free_port()
        self.certificate = folder / "certificate.pem"

    def __enter__(self):
        key, logins = self.folder / "key.pem", self.folder / "logins"
        logins.write_text(f"portal:{self.password}\n")
        request = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-days",
            "1",
            "-subj",
            "/CN=localhost",
        ]
        request += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key]
        subprocess.run([*request, "-out", self.certificate], check=True, capture_output=True)
        self.process = subprocess.Popen(
            [
                *("mailpit", "--quiet", "--disable-version-check", "--smtp-disable-rdns"),
                *(
                    "--listen",
                    f"127.0.0.1:{self.api_port}",
                    "--smtp",
                    f"127.0.0.1:{self.smtp_port}",
                ),
                *("--smtp-tls-cert", self.certificate, "--smtp-tls-key", key),
                *("--smtp-require-starttls", "--smtp-auth-file", logins),
                *("--database", self.folder / "mail.db"),
            ]
        )
        wait_until(self._answers, "Mailpit answers")
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(30)

    def settings(self, password=None):
        return {
            "MEMORYPORTAL_EMAIL_URL": (
                f"smtp+tls://portal:{password or self.password}@127.0.0.1:{self.smtp_port}"
            ),
            "SSL_CERT_FILE": str(self.certificate),
        }

    def received(self, address):
        """The newest first."""
        found = self._get(f"search?query=to:{address}")["messages"]
        return [self._get(f"message/{message['ID']}") for message in found]

    def wait_for(self, address):
        return wait_until(lambda: self.received(address), f"mail for {address} has come")[0]

    def _get(self, path):
        url = f"http://127.0.0.1:{self.api_port}/api/v1/{path}"
        with build_opener(ProxyHandler({})).open(url) as answer:
            return json.load(answer)

    def _answers(self):
        try:
            return self._get("messages")
        except URLError:
            return None
