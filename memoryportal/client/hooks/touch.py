"""Gives a session the notes for a file that it reads or changes. It asks the portal nothing."""

from __future__ import annotations

from memoryportal.client.hooks.event import Event
from memoryportal.client.recall import globs
from memoryportal.client.sessions import touches
from memoryportal.client.sessions.state import Locked, State

FILE_TOOLS = ("Read", "Edit", "Write")


def run(event: Event) -> None:
    with Locked(event.session, event.text("agent_id")) as state:
        if not state.login:
            return
        cwd = event.text("cwd") or state.root
        paths = touches.by_tool(event.fields.get("tool_input"), state.root, cwd)
        state.note_touched(paths)
        if _brings_notes(state, paths):
            _give(event, state, paths)
        if state.pages:
            from memoryportal.client.sessions import reports

            event.answer("PreToolUse", reports.hand_out(state))


def _brings_notes(state: State, paths: list[str]) -> bool:
    joined = "\n".join(paths)
    likely = {each for needle, each in state.globs if needle in joined}
    named = not state.names.isdisjoint(globs.names_in(paths))
    return named or any(globs.match_any(each, paths) for each in likely)


def _give(event: Event, state: State, paths: list[str]) -> None:
    from memoryportal.client.sessions import loaded, pages
    from memoryportal.client.sessions.copy import Copy

    if not (copy := Copy(state.login, state.project)).content:
        return
    if event.client == "claude":
        tool = event.text("tool_name")
        if tool == "Read" and not state.is_bare:
            state.loaded |= loaded.on_reading(state.root, state.folder, paths)
        if tool in FILE_TOOLS or str(event.fields["tool_input"].get("command")).startswith("cat "):
            in_rules = loaded.rule_files(state.root, paths)
            for entry in copy.entries():
                if in_rules.issuperset(entry.marks.split()) and globs.match_any(entry.paths, paths):
                    state.loaded.update(entry.marks.split())
    pages.go_on(state, copy, paths=paths)
