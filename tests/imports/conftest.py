import pytest


class Importer:
    """The REST calls of one import."""

    def __init__(self, api):
        self.api = api

    def preview(self, files, **options):
        files = {"AGENTS.md": files} if isinstance(files, str) else files
        listed = [{"path": path, "text": text} for path, text in files.items()]
        response = self.api.post("imports/preview", files=listed, **options)
        assert response.status_code == 200, response.content
        return response.json()

    def store(self, notes):
        response = self.api.post("imports/notes", notes=notes)
        assert response.status_code == 200, response.content
        return response.json()["results"]

    def run(self, files, **options):
        plan = self.preview(files, **options)
        return self.store(plan["new"] + plan["to_pin"] + plan["known"])

    def follow(self, files, *, status=200, **options):
        files = {"AGENTS.md": files} if isinstance(files, str) else files
        listed = [{"path": path, "text": text} for path, text in files.items()]
        response = self.api.post("imports/follow", files=listed, **options)
        assert response.status_code == status, response.content
        return response.json()


@pytest.fixture
def agent(cast):
    return Importer(cast.agent)


@pytest.fixture
def member(cast):
    return Importer(cast.owner.by_hand)


@pytest.fixture
def admin(cast):
    return Importer(cast.admin.by_hand)
