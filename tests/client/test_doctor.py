import pytest

from tests.client.recorder import Recorder


def problems(laptop):
    done = laptop.memoryctl("doctor")
    found = [line for line in done.stdout.splitlines() if line.startswith("PROBLEM")]
    assert done.returncode == bool(found)
    return "\n".join(found)


def test_a_sound_set_up_has_no_problem(laptop, portal):
    portal.switch = False
    laptop.install(portal)
    assert problems(laptop) == ""


def test_a_repository_that_is_not_set_up_is_told_to_install(laptop):
    assert problems(laptop).count("Run memoryctl install") == 1


def test_a_portal_that_is_gone_is_named(laptop):
    with Recorder() as portal:
        laptop.install(portal)
    assert f"Cannot reach {portal.url}" in problems(laptop)


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda _, portal: portal.fail("me"), "Check the URL"),
        (lambda _, portal: setattr(portal, "token", "another"), "wrong, expired or revoked"),
        (lambda _, portal: setattr(portal, "switch", False), "/w/acme/profile/"),
        (lambda laptop, _: laptop.write({".codex/hooks.json": "{}"}), "hooks.json: hook missing"),
        (lambda laptop, _: laptop.write({".mcp.json": "{"}), "not valid JSON"),
        (lambda laptop, _: laptop.write({".memoryportal.json": "{"}), "is damaged"),
        (lambda laptop, _: laptop.edit_link(project="a&b=c"), "check its project"),
        (lambda laptop, _: laptop.edit_link(project="gone"), "no project gone"),
        (lambda laptop, _: (laptop.own / "memoryctl").unlink(), "does not start"),
        (lambda laptop, _: (laptop.own / "credentials.json").unlink(), "no token"),
        (lambda laptop, _: (laptop.own / "credentials.json").chmod(0o644), "chmod 600"),
    ],
)
def test_doctor_names_what_is_wrong(laptop, portal, harm, words):
    laptop.install(portal, "--tier", "full", "--send-messages")
    harm(laptop, portal)
    assert words in problems(laptop)
