"""Each parser that we wrote, as a function of one text, for property tests and benchmarks."""

import json
import random
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from memoryportal.client.imports import references
from memoryportal.client.transcripts import claude, codex
from memoryportal.core.errors import Refusal
from memoryportal.core.secrets import holds_secret
from memoryportal.imports import readers
from memoryportal.judge import prose
from memoryportal.learning import texts
from memoryportal.vault import markup, note_file
from tests.client import lines

# What the parsers treat specially. Rows of these make better inputs than random letters do.
PIECES = [
    *" \n\t\r-*+#>|`~[](){}<>!:=.,/\\@%&_\"'?a1Aş中\u0301\u0323\u200b",
    *("\n\n", "- ", "  - ", "1. ", "# ", "## a\n", "> ", "```", "```sh\n", "\n```\n", "**", "a-"),
    *("| a ", "|---", "|\n", "---\n", "a: b\n", "paths: ", "<!--", "-->", "%%", "[[", "]]", "]("),
    *("<div>", "</CodeGroup>", "<Note>", "<<<<<<< ", "@a.md ", "a:\n", "This ", "Why: ", "It. "),
    *("password ", "password is ", "key ", "for ", "creds: ", "admin / ", "://", "curl ", "sk-"),
    *("eyJ", "mysql -a ", "BEGIN ", "aws", "4444 ", "<memory>", "[#1 ", "<ide_a>", "<ide_a b>"),
]


def markdown(text):
    with suppress(Refusal):
        return list(readers.read({"AGENTS.md": text}))
    return []


def front_matter(text):
    with suppress(Refusal):
        markup.conflict_line(text)
        return markup.without_markup(note_file.parse(text).text)
    return None


def transcripts(text):
    said = {"type": "event_msg", "payload": {"type": "user_message", "message": text}}
    with TemporaryDirectory() as folder:
        path = Path(folder, "session.jsonl")
        content = "\n".join([json.dumps(lines.user(text)), json.dumps(said), text])
        path.write_text(content, errors="replace")
        return claude.read(path).messages + codex.read(path).messages


def message(text):
    return prose.typed(texts.own_words(text))


PARSERS = {
    "Markdown": markdown,
    "Front matter": front_matter,
    "Transcripts": transcripts,
    "Secrets": holds_secret,
    "Messages": message,
    "References": references.names_in,
}


def repetitions(seed, count):
    """Each piece alone, and then rows of them: what opens a text, and what it then repeats."""
    dice = random.Random(seed)
    yield from (("", piece) for piece in PIECES)
    for _row in range(count):
        opening = dice.choice(
            ["", "", "---\n", "---\na: ", "| a |\n|---|\n| ", "- ", "# ", "```\n"]
        )
        yield opening, "".join(dice.choices(PIECES, k=dice.randint(1, 3)))
