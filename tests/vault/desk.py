"""A vault in a real Git repository, synced by the real client with the portal in this process."""

import re
import subprocess

from memoryportal.client import transport
from memoryportal.client.portal import Portal
from memoryportal.client.vault.remote import Remote
from memoryportal.client.vault.sync import Sync


class InProcess(Portal):
    def __init__(self, api):
        super().__init__("http://testserver", api.token)
        self.api, self.requests = api, []

    def request(self, method, path, body, headers=None, *, seconds=0):
        self.requests.append((path, body))
        response = self.api.send(method, path.removeprefix("/api/v1/"), body)
        return transport.Response(response.status_code, {}, response.content)


class Desk:
    def __init__(self, root, person):
        self.root, self.person = root, person

    def sync(self, *, as_person=False, personal=None, yes=False, portal=None):
        """Returns how many files were refused."""
        self.portal = portal or InProcess(self.person.by_hand if as_person else self.person.agent)
        remote = Remote(self.portal, as_person=as_person)
        return Sync(self.root, remote, personal=personal, yes=yes or as_person).run()

    def git(self, *arguments):
        identity = ("-c", "user.name=Ada", "-c", "user.email=ada@example.com")
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def clone(self, person=None):
        self.git("clone", "-q", ".", "../clone")
        return Desk(self.root.with_name("clone"), person or self.person)

    def revert(self, commit="HEAD"):
        self.git("revert", "--no-edit", commit)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD").strip()

    @property
    def uncommitted(self):
        return self.git("status", "--porcelain").splitlines()

    @property
    def history(self):
        return self.git("log", "--all", "-p")

    def names(self, folder="notes"):
        return sorted(path.stem for path in self.root.glob(f"{folder}/*.md"))

    def path_of(self, note_id):
        files = [*self.root.glob("notes/*.md"), *self.root.glob("archive/*.md")]
        ours = re.compile(rb"^id: %d$" % note_id, re.M)
        [path] = (path for path in files if ours.search(path.read_bytes()))
        return path

    def read(self, path):
        return (self.root / path).read_text()

    def write(self, path, content):
        (path := self.root / path).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def add(self, name, text, properties="scope: workspace\nkind: fact"):
        return self.write(f"notes/{name}.md", f"---\n{properties}\n---\n{text}\n")

    def edit(self, note_id, old, new):
        path = self.path_of(note_id)
        assert old in path.read_text()
        return self.write(path, path.read_text().replace(old, new))
