import os

import pytest

from memoryportal.client.commands import project
from tests.client.laptop import Laptop


class Desk(Laptop):
    """A laptop whose `memoryctl project` runs in this process, which is much quicker."""

    def __init__(self, folder, monkeypatch, capsys):
        super().__init__(folder)
        self.monkeypatch, self.capsys = monkeypatch, capsys
        (self.home / ".gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.com\n")
        for name in [name for name in os.environ if name.startswith(("GIT_", "MEMORYPORTAL_"))]:
            monkeypatch.delenv(name)
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)

    def project(self, *arguments, cwd=None, status=0):
        self.monkeypatch.chdir(cwd or self.repository)
        returned, said = project.run(list(map(str, arguments))), self.capsys.readouterr().out
        assert returned == status, said
        return said

    def close(self, *arguments, **options):
        return self.project("close", "-m", "Add the parser", *arguments, **options)

    def committed(self, cwd=None):
        """What the last commit changed, besides the files that are the close's own."""
        show = ("show", "--format=", "--name-only", "--no-renames", "-z")
        names = set(self.git(*show, cwd=cwd).split("\0")[:-1])
        own = {"docs/CURRENT_STATE.md", "docs/WORKLOG.md"}
        assert names >= own
        return names - own - {"docs/.gitattributes"}

    def hook_script(self, name, script):
        self.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
        (self.repository / ".git/hooks" / name).chmod(0o755)


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys):
    return Desk(tmp_path / "ada", monkeypatch, capsys)
