import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryportal.client.errors import Problem
from memoryportal.client.setup import jsontext
from memoryportal.client.setup.edits import Section
from memoryportal.client.setup.toml_edits import McpTable, looks_like_toml

examples = settings(max_examples=60, deadline=None, database=None)
words = st.text('a ,:"\\{]ş', max_size=4)
values = st.recursive(
    st.none() | st.integers() | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=5,
)
TABLE = McpTable({"command": "sh"})


@examples
@given(st.dictionaries(words, values, min_size=1, max_size=3), st.sampled_from([None, 0, 4, "\t"]))
def test_deleting_an_added_json_member_gives_the_same_text_back(document, indent):
    text = json.dumps({"inner": document}, indent=indent, ensure_ascii=False)
    added = jsontext.append(text, ["inner"], {"x": [1]}, "ours")
    assert json.loads(added) == {"inner": {**document, "ours": {"x": [1]}}}
    assert jsontext.delete(added, ["inner", "ours"]) == text


@examples
@given(st.lists(st.sampled_from(["a", "\r", "\n", "\r\n", "x" * 9000]), min_size=1).map("".join))
def test_removing_an_added_section_gives_the_same_text_back(text):
    section = Section("Ours.\n")
    added = section.add(text)
    assert section.add(added) == added
    assert section.remove(added) == text


def test_a_section_goes_first_in_a_file_too_long_for_codex_to_finish():
    assert Section("Ours.\n").add("A rule.\n" * 5000).index("Ours.") < 100


def test_a_section_with_one_marker_is_refused():
    with pytest.raises(Problem, match="one pair"):
        Section("Ours.\n").add("<!-- memoryportal:begin -->\nTheirs.\n")


def test_the_toml_table_takes_over_no_key_of_a_long_file():
    text = "# A comment.\n" * 2000 + 'model = "o"'
    assert tomllib.loads(TABLE.add(text))["model"] == "o"


def test_a_table_that_codex_put_between_the_markers_is_not_removed():
    text = TABLE.add(None).replace("# memoryportal:end", "[features]\na = 1\n# memoryportal:end")
    with pytest.raises(Problem, match="another table"):
        TABLE.remove(text)


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ('a = "#[" # "\r\n[b."c d"]\r\ne = [\n 1, # ]\n {f = \'\\\'},\n]\n[[g]]\n', True),
        ('a = """\n[x\n"""\nb = 1979-05-27 07:32:00Z\nc = -1.5e3\n', True),
        ("[a\nb = 1", False),
        ('a = "b\n', False),
        ("a = [1,\n", False),
        ("a =\n", False),
        ("<<<<<<< HEAD\n", False),
    ],
)
def test_toml_is_checked_without_a_parser(text, valid):
    assert looks_like_toml(text) is valid
