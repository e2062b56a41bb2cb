"""The network between a laptop and a real portal, which a test can cut, slow down and overhear."""

import socket
import socketserver
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit


class Line(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, rest):
        super().__init__(("127.0.0.1", 0), Connection)
        self.target = (urlsplit(rest.url).hostname, urlsplit(rest.url).port)
        # So that it can stand where a `Rest` does in `Laptop.install`.
        self.url, self.token = f"http://127.0.0.1:{self.server_address[1]}", rest.token
        self.is_up, self.delay, self.overheard = True, 0, b""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def cut(self):
        self.is_up = False

    def mend(self):
        self.is_up = True


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        if not self.server.is_up:
            return
        time.sleep(self.server.delay)
        with socket.create_connection(self.server.target) as portal, suppress(OSError):
            threading.Thread(target=self.send_up, args=[portal], daemon=True).start()
            while chunk := portal.recv(65_536):
                self.request.sendall(chunk)

    def send_up(self, portal):
        with suppress(OSError):
            while chunk := self.request.recv(65_536):
                self.server.overheard += chunk
                portal.sendall(chunk)
            portal.shutdown(socket.SHUT_WR)
