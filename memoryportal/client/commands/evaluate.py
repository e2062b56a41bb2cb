from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from memoryportal.client import logins
from memoryportal.client.errors import Problem
from memoryportal.client.evaluation import questions
from memoryportal.client.evaluation.answers import supplier
from memoryportal.client.evaluation.model import Model, prompt
from memoryportal.client.evaluation.results import Result, scores, summary
from memoryportal.client.repository import Repository
from memoryportal.client.terminal import say
from memoryportal.client.text_files import decode


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        introduction, asked = questions.parse(decode(options.file.read_bytes(), options.encoding))
    except Problem as problem:
        raise Problem(f"{options.file}: {problem}") from None
    model = None if options.command is None else Model(options.command, seconds=options.timeout)
    # All of it first: a wrong project shows at once, and a slow model sees one state of memory.
    memories = _recall(asked, options)

    results = []
    for number, (question, memory) in enumerate(zip(asked, memories), 1):
        heading = f"{number}/{len(asked)} {question.text}"
        if options.json:
            print(heading, file=sys.stderr)
        else:
            say(heading)
            sys.stdout.flush()
        sides = {"with_memory": memory, "without_memory": ""}
        answers = {
            side: model.answer(prompt(introduction, given, question.text))
            for side, given in sides.items()
            if model
        }
        results.append(Result(question, supplier(memory, question), answers))
        if not options.json:
            say("\n".join(results[-1].lines()))

    if options.json:
        report = {"scores": scores(results), "questions": [each.as_json() for each in results]}
        print(json.dumps(report, indent=2))
    else:
        say("\n".join(["", *summary(results)]))
    return 0


def _recall(asked: list[questions.Question], options: argparse.Namespace) -> list[str]:
    link = Repository.around(Path.cwd()).link()
    portal = logins.portal_for(link, typed=True)
    project = options.project or (link.project if link else None)
    runs = (
        {"project": each.project or project, "query": each.text, "max_chars": options.max_chars}
        for each in asked
    )
    return [
        portal.call("POST", "runs/preview", run, expect={"context": str})["context"] for run in runs
    ]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memoryctl evaluate",
        description="Ask a model the same questions with memory and without. Changes no note.",
    )
    add = parser.add_argument
    add("file", type=Path, help=f"JSON or JSON Lines, each question like {questions.EXAMPLE}")
    add("--command", help="reads a prompt, prints an answer; without it, only memory is checked")
    add("--project", help="for questions that name none (default: this repository's)")
    add("--max-chars", type=int, metavar="N", help="the most memory that one prompt holds")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="for one answer (300)")
    add("--encoding", help="of a file that is not Unicode, such as windows-1254")
    add("--json", action="store_true", help="print the results as JSON")
    return parser
