from __future__ import annotations

import argparse
from pathlib import Path

from memoryportal.client import home, logins
from memoryportal.client.messages import consent
from memoryportal.client.repository import Repository
from memoryportal.client.sessions import copy, storage
from memoryportal.client.setup import machine
from memoryportal.client.setup.plan import CHECKOUTS, Plan
from memoryportal.client.terminal import confirm, say


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="memoryctl uninstall", description="Take out what install added to this repository."
    )
    parser.add_argument("--yes", action="store_true", help="remove without asking")
    options = parser.parse_args(arguments)
    repository = Repository.around(Path.cwd())
    plan = Plan(repository.root, None)
    plan.show()

    checkouts = {root: logins.key(r["url"], r["workspace"]) for root, r in _checkouts().items()}
    login = checkouts.pop(str(repository.root), None)
    # What was left alone still needs the client, for another uninstall if nothing else.
    last_use = login and login not in checkouts.values() and not plan.left_alone
    if last_use:
        say("Forget the token." if checkouts else f"Delete {home.folder()}, with the token.")
    if not plan.changes and not login:
        say("Nothing to remove.")
    elif options.yes or confirm("Make these changes?"):
        consent.withdraw(repository)
        plan.apply()
        if last_use and checkouts:
            token = home.read(logins.FILE).get(str(login))
            copy.drop(storage.name_for(str(login).partition(" ")[0], token))
            home.put(logins.FILE, str(login), None)
        elif last_use:
            machine.remove()
        say("Done. The token works until you revoke it on the portal's Tool access page.")
    else:
        say("Nothing was removed.")
        return 1
    return 1 if plan.left_alone else 0


def _checkouts() -> dict[str, dict[str, str]]:
    return {root: record for root, record in home.read(CHECKOUTS).items() if Path(root).is_dir()}
