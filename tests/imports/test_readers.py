"""What notes a file gives. Each must make sense without the file."""

from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryportal.client.setup import texts as installed
from memoryportal.client.setup.edits import OwnedFile, Section
from memoryportal.imports.items import Item, Skipped
from memoryportal.imports.readers import read
from tests.support.made_up import password


def found(markdown, file="AGENTS.md", *, shape=Item):
    return [each for each in read({file: dedent(markdown)}) if isinstance(each, shape)]


def texts(markdown, file="AGENTS.md"):
    """Each under its section, as a search shows it."""
    return [": ".join(filter(None, (item.section, item.text))) for item in found(markdown, file)]


CASES = {
    "wrapped lines": ("Prices are\nwhole cents.", ["Prices are whole cents."]),
    "wrapped Chinese": ("测试覆盖率\n要求很高", ["测试覆盖率要求很高"]),
    "a heading gives the subject": (
        "# Billing\n## 1. Style\n- Tabs\n## Tests\n### Unit\n- Fast",
        ["Billing › Style: Tabs", "Billing › Tests › Unit: Fast"],
    ),
    "a title that names no subject": ("# AGENTS.md\n## 📌 Rules\n- Use pnpm", ["Rules: Use pnpm"]),
    "a heading that is the rule": ("## Never push to main\n## Empty", ["Never push to main"]),
    "under Never": (
        "Never:\n\n- commit straight to the main branch\n- edit a migration once it is released",
        [
            "Never: commit straight to the main branch",
            "Never: edit a migration once it is released",
        ],
    ),
    "under a bold label": ("**Never**\n\nmock the database", ["Never: mock the database"]),
    "a lead above subsections": (
        "## Git\nNever do these:\n### Force-push\nTo any branch.\n## Other\nBe kind.",
        ["Git › Never do these › Force-push: To any branch.", "Other: Be kind."],
    ),
    "a sentence that leads nothing": ("We use Go.\n\n- Run gofmt", ["We use Go.", "Run gofmt"]),
    "an enumeration": ("Browsers:\n- Firefox\n- Safari", ["Browsers: Firefox; Safari"]),
    "nested under a label": (
        "- Tests\n  - Use the real database in each one\n  - Freeze the clock around midnight",
        ["Tests: Use the real database in each one", "Tests: Freeze the clock around midnight"],
    ),
    "nested under a rule": (
        "- Use Decimal for money.\n  - Charts may use floats, since nobody pays by them.",
        ["Use Decimal for money. Charts may use floats, since nobody pays by them."],
    ),
    "an example": (
        "- Name by type\n- e.g. `fix/a`\n- Rebase",
        ["Name by type; e.g. `fix/a`", "Rebase"],
    ),
    "steps": ("## Release\n1. Bump\n1. Tag", ["Release: 1. Bump; 2. Tag"]),
    "a reference back": (
        "Deploy on Tuesdays.\n\nOtherwise ask first.",
        ["Deploy on Tuesdays. Otherwise ask first."],
    ),
    "a table": (
        "| Service | Port |\n|-|-|\n| api | 8000 |\n| worker | |",
        ["Service: api; Port: 8000", "Service: worker"],
    ),
    "a fence": (
        "To reset, run:\n```sh\n$ make down\nmake \\\n  up\n```",
        ["To reset, run: `make down`, `make up`"],
    ),
    "commands with comments": (
        "```bash\n# Install\nuv sync\npnpm i\n\nmake lint  # Check\nmake fmt  # Format\n```",
        ["Install: `uv sync`, `pnpm i`", "Check: `make lint`", "Format: `make fmt`"],
    ),
    "a comment after the last command": (
        "Wipe:\n```sh\nmake wipe\n# never in production\n```",
        ["Wipe: ```sh\nmake wipe\n# never in production\n```"],
    ),
    "labelled lines": ("**Stack**: Go\n**Queue:** NATS", ["Stack: Go", "Queue: NATS"]),
    "what only looks like emphasis": (
        "Keep __init__.py, src/**/*.ts and lib/**/*.js **very** small, `**a**` too",
        ["Keep __init__.py, src/**/*.ts and lib/**/*.js very small, `**a**` too"],
    ),
    "HTML": (
        "<rule>\nRead the [policy][p].\n</rule>\n\n<!-- not\n\nthis -->\n\n[p]: https://example.com",
        ["Read the [policy](https://example.com)."],
    ),
    "a callout": ("> [!WARNING]\n> Staging is shared.", ["Staging is shared."]),
    "old Mac line ends": ("Use tabs.\r\rUse Go.", ["Use tabs.", "Use Go."]),
    "copied from a web page": ("-\xa0Use\xa0tabs", ["Use tabs"]),
    "typed bullets": ("• Use tabs\n• Use Go", ["Use tabs", "Use Go"]),
    "a checklist": ("## Before a PR\n- [ ] Tests pass", ["Before a PR: Tests pass"]),
    "text between rules": ("---\nUse tabs.\n\n---\nUse Go.", ["Use tabs.", "Use Go."]),
}


@pytest.mark.parametrize(("markdown", "expected"), CASES.values(), ids=CASES)
def test_a_note_makes_sense_alone(markdown, expected):
    assert texts(markdown) == expected


def test_steps_that_are_too_long_together_keep_their_numbers():
    step = "wait " * 60 + "here"
    assert texts(f"Release:\n1. {step}\n2. {step}") == [f"Release: {n}. {step}" for n in (1, 2)]


def test_only_the_end_of_a_long_introduction_is_repeated():
    story = "We once lost data. " * 10
    assert texts(f"{story}So never:\n- drop a table without a backup") == [
        story.strip(),
        "So never: drop a table without a backup",
    ]


def test_many_rules_on_consecutive_lines_are_many_notes():
    rules = [f"Rule number {number} holds in every module." for number in range(20)]
    assert texts("\n".join(rules), ".cursorrules") == rules


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ndescription:\nglobs: **/*.{ts,tsx},docs/*\nalwaysApply: false\n---\n",
        '---\nglobs: ["**/*.{ts,tsx}", "docs/*"]\n---\n',
        "---\nglobs: [**/*.{ts,tsx}, docs/*]\n---\n",
        "---\nglobs:\n  - **/*.{ts,tsx}\n  - docs/*\n---\n",
        "\ufeff---\r\nglobs: **/*.{ts,tsx}, docs/*\r\n---\r\n",
        "---\nglobs: **/*.{ts,tsx}, docs/*\n\n",
    ],
)
def test_a_cursor_rule_keeps_its_globs_however_they_are_written(front_matter):
    [item] = found(f"{front_matter}# Tests\n- Use vitest", ".cursor/rules/tests.mdc")
    assert (item.section, item.text) == ("Tests", "Use vitest")
    assert item.paths == ["**/*.ts", "**/*.tsx", "docs/*"]
    assert item.line == front_matter.count("\n") + 2


@pytest.mark.parametrize(
    ("file", "front_matter", "paths"),
    [
        ("apps/api/AGENTS.md", "", ["apps/api/**"]),
        ("app/[id]/CLAUDE.md", "", [r"app/\[id\]/**"]),
        (".claude/CLAUDE.md", "", []),
        (".claude/rules/go.md", "paths:\n  - 'cmd/**/*.go'", ["cmd/**/*.go"]),
        (
            ".github/instructions/a.instructions.md",
            'applyTo: "**/*.go,*.mod"',
            ["**/*.go", "*.mod"],
        ),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', []),
        (".cursor/rules/a.mdc", "globs: *.go\nalwaysApply: true", []),
        ("web/.cursor/rules/a.mdc", "globs: *.ts, src/*.js", ["web/**/*.ts", "web/src/*.js"]),
        (".windsurf/rules/a.md", "trigger: glob\nglobs: *.go", ["*.go"]),
        ("Clients/Acme.md", "", []),
    ],
)
def test_a_rule_applies_where_its_file_did(file, front_matter, paths):
    [item] = found(f"---\n{front_matter}\n---\n- Use Go", file)
    assert (item.text, item.paths) == ("Use Go", paths)


def test_a_file_that_another_brings_in_applies_where_that_one_does():
    files = {
        "web/CLAUDE.md": "@../docs/web rules.md",
        "docs/web rules.md": "Use pnpm.\n\n@deeper.md",
        "docs/deeper.md": "Use Vite.",
        "AGENTS.md": "@api/AGENTS.md",
        "api/AGENTS.md": "Use Go.",
    }
    items = [each for each in read(files) if isinstance(each, Item)]
    assert {item.text: item.paths for item in items} == {
        "Use pnpm.": ["web/**"],
        "Use Vite.": ["web/**"],
        "Use Go.": [],
    }
    assert all(item.placement.instructs for item in items)


def test_a_long_paragraph_is_cut_at_sentences_and_travels_together():
    sentences = [f"Sentence {n} says `a. B` about one more thing, e.g. this." for n in range(30)]
    items = found(" ".join(sentences))
    assert " ".join(item.text for item in items) == " ".join(sentences)
    assert all(item.text.startswith("Sentence") and item.text.endswith("this.") for item in items)
    assert [item.placement.joint for item in items] == ["", "text", "text", "text"]


def test_a_short_rule_and_its_long_example_are_both_kept():
    code = [f"    step_{number}(account, amount)" for number in range(40)]
    items = found("Write transfers so:\n\n```python\n" + "\n".join(code) + "\n```")
    assert items[0].text == "Write transfers so:" and len(items) > 3
    assert all(i.text.startswith("```python\n") and i.text.endswith("\n```") for i in items[1:])
    assert [line for item in items[1:] for line in item.text.split("\n")[1:-1]] == code


def test_code_that_fits_a_note_is_not_cut_for_its_introduction():
    code = "```js\n" + "run(1). Then();\n" * 28 + "```"
    lead = "Start each worker of the pool in this way, and in no other that you may know:"
    assert [item.text for item in found(f"{lead}\n{code}")] == [lead, code]


def test_an_instruction_file_keeps_its_tree_and_its_pointers():
    tree = "```\nsrc\n└── api\n```"
    pointer = "[Testing](docs/testing.md) — read before adding a test"
    assert texts(f"{tree}\n\n- {pointer}") == [tree, pointer]


def test_a_secret_is_seen_across_a_cut_and_what_stands_before_it_is_kept():
    start = "Nothing here is of any concern. " * 15
    markdown = f"{start}{'And so on ' * 48}the password is {password()} {'and on ' * 50}"
    assert next(item.text for item in found(markdown)) == start.strip()
    assert not any(password() in item.text for item in found(markdown))
    assert "password, key" in found(markdown, shape=Skipped)[0].reason


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["word ", "End. ", "`a b` ", "x" * 90, "一二三。", "; "]), max_size=900
    )
)
def test_no_part_is_too_long_and_no_letter_is_lost(pieces):
    text = "Start " + "".join(pieces)
    items = found(text)
    assert all(0 < len(item.text) <= 500 for item in items)
    assert "".join("".join(item.text for item in items).split()) == "".join(text.split())


@pytest.mark.parametrize("kind", ["type: feedback", "metadata:\n  type: feedback"])
def test_a_memory_of_claude_code_keeps_its_reason(kind):
    body = "Use a real database.\n\n**Why:** mocks hid a bug.\n**How to apply:** take `db`."
    [item] = found(f"---\nname: No mocks\n{kind}\n---\n{body}", "feedback_mocks.md")
    assert (item.section, item.text) == (
        "No mocks",
        "Use a real database. How to apply: take `db`.",
    )
    assert (item.kind, item.rationale) == ("rule", "mocks hid a bug.")


def test_a_vault_page_is_about_its_name():
    page = "---\ntags: [a\n---\nAsk [[People/Finance|finance]] first."
    assert texts(page, "Clients/Acme Ltd.md") == ["Acme Ltd: Ask finance first."]


def test_what_memoryctl_installed_is_left_out():
    own = Section(installed.INSTRUCTIONS).add("- Use tabs\n") + "\n- Use Go\n"
    assert [(item.text, item.line) for item in found(own)] == [
        ("Use tabs", 1),
        ("Use Go", own.count("\n")),
    ]
    assert texts(OwnedFile(installed.SKILLS[0].text).add(None), "SKILL.md") == []


@pytest.mark.parametrize(
    ("file", "markdown", "line", "reason"),
    [
        ("CLAUDE.md", "\n@AGENTS.md", 2, "only points"),
        ("MEMORY.md", "- [No mocks](mocks.md) — use a database", 1, "only points"),
        ("page.md", "## Layout\n```\nsrc\n└── api\n```", 2, "diagram"),
        ("notes.md", "```js\nx = 1\n```", 1, "Nothing says"),
        ("AGENTS.md", "- [Tests](#tests)", 1, "only points"),
        ("AGENTS.md", "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x", 2, "conflict markers"),
        (".cursor/rules/a.mdc", "---\nglobs: src/[a\n---\nText", None, "malformed glob"),
        ("AGENTS.md", "## Later", 1, "nothing under it"),
        ("AGENTS.md", ">" * 100 + " deep", 1, "too deeply"),
        ("AGENTS.md", " \n", None, "no text"),
        ("page.md", "- [ ] Call the bank", 1, "to-do"),
        ("page.md", "---\ncreated: {{date}}\n---\nText", None, "template"),
        ("page.md", "---\nstatus: reversed\n---\nText", None, "no longer"),
        ("logs/2026-01-01.md", "Did things", None, "logs"),
    ],
)
def test_what_is_skipped_has_its_reason(file, markdown, line, reason):
    [skipped] = read({file: markdown})
    assert isinstance(skipped, Skipped) and skipped.line == line and reason in skipped.reason
