"""A stand-in for an OpenID Connect provider, for what a real one will not do."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from joserfc import jwt
from joserfc.jwk import ECKey


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.claims = f"http://127.0.0.1:{self.server_port}/{time.time_ns()}", {}
        self.key = ECKey.generate_key("P-256", {"kid": "1"})

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def answer(self, path):
        if path.endswith("/keys"):
            return {"keys": [self.key.as_dict(private=False)]}
        if path.endswith("/token"):
            now = int(time.time())
            claims = {"iss": self.url, "aud": "portal", "iat": now, "exp": now + 60} | self.claims
            key = ECKey.generate_key("P-256") if "forged" in claims else self.key
            token = jwt.encode({"alg": "ES256", "kid": "1"}, claims, key)
            return {"access_token": "a", "token_type": "Bearer", "id_token": token}
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.dumps(self.server.answer(self.path)).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
