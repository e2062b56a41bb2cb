import json
from copy import deepcopy

import pytest

from tests.releases.commands import breaking_changes, current
from tests.releases.opening import COMMANDS, releases


def released(release):
    return dict(map(json.loads, (release / COMMANDS).read_text().splitlines()))


@pytest.mark.parametrize("release", releases(), ids=lambda folder: folder.name)
def test_every_released_command_flag_and_page_is_still_there(release):
    assert list(breaking_changes(released(release), current())) == []


def test_each_kind_of_break_is_named():
    old = released(releases()[0])
    new = deepcopy(old)
    del new["memoryctl project scan"], new["memoryctl vault sync"]["--as-person"]
    del new["pages"]["/w/<slug:slug>/members/"]
    new["memoryctl install"]["--tier"]["choices"].remove("full")
    new["memoryportal serve"]["--port"]["required"] = True
    assert sorted(breaking_changes(old, new)) == [
        "memoryctl install: --tier takes less",
        "memoryctl project scan is gone",
        "memoryctl vault sync: --as-person is gone",
        "memoryportal serve: --port is now required",
        "pages: /w/<slug:slug>/members/ is gone",
    ]
