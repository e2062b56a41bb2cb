"""Stands in for an OpenAI-compatible server, on a loopback port."""

import json

from tests.support.receiver import Receiver


class ChatServer(Receiver):
    def says(self, content):
        text = content if isinstance(content, str) else json.dumps(content)
        self.answer = json.dumps({"choices": [{"message": {"content": text}}]}).encode()
