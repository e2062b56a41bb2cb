"""Reads the folder to which a learned rule is limited, in English and Turkish.

A wrong folder hides a rule everywhere else, so one that says where things belong gives none.
"""

import re

from memoryportal.judge.words import fold

_ROOTS = "src|apps?|libs?|packages|services|tests?|docs|internal|pkg|cmd|frontend|backend|crates"
_NAME = r"\.?[\w-]+"
_PATH = rf"(?:\./)?(?P<path>(?:{_NAME}/)+|(?:{_ROOTS})(?:/{_NAME})+)(?:\*\*?)?"
_IN = r"\b(?:in|inside|under|within|for)(?: the)?"
_FOLDER = r"(?:folder|directory|dir)\b"
_KLASOR = r"(?:klas[oö]r[uü]|dizini)(?:nde|ndeki| i[cç]in| alt[iı]nda)"
_BY_PATH = [
    re.compile(rf"{_IN} `?{_PATH}`?(?![\w/-]|\.\w| branch)", re.I),
    re.compile(rf"(?<![\w/.-]){_PATH}`?(?:'?[dt][ae]\b| (?:alt[iı]nda|i[cç]in|{_KLASOR}))", re.I),
    re.compile(rf"^`?{_PATH}`?(?: {_FOLDER})?:", re.I),
]
_BY_NAME = [
    re.compile(
        rf"{_IN} `?(?!(?:this|that|same|a|any|each|one|root|the) )"
        rf"(?P<path>{_NAME}(?:/{_NAME})*)`? {_FOLDER}",
        re.I,
    ),
    re.compile(
        rf"(?<![\w/.-])(?!(?:bu|o|ana|k[oö]k) )(?P<path>{_NAME}(?:/{_NAME})*)`? {_KLASOR}", re.I
    ),
]
# With one of these the folder is a destination, a source or an exception.
_NOT_A_LIMIT = re.compile(
    r"\b(?:put|go(?:es)?|lives?|belongs?|place[sd]?|moved?|stored?|saved?|kept|sits?|stays?"
    r"|defined|(?:are|is|be) (?:in|under)|only|except|outside|unless|but|not (?:in|under)"
    r"|(?:use|reuse|from|through|see) (?:the|our) \w+(?: \w+)? in"
    r"|(?:keep|add|create|write) \w+(?: \w+)? (?:in|under)"
    r"|haric|disinda|sadece|yalnizca|koy\w*|dur(?:ur|uyor|sun|acak|mali)|tut\w*|bulunur|olustur\w*)\b"
)


def paths_in(words: str, *, about_code: bool) -> list[str]:
    """Outside a project "the invoices folder" is no path, and runs there name no files."""
    patterns = _BY_PATH + _BY_NAME * about_code
    found = [match for pattern in patterns for match in pattern.finditer(words)]
    folders = {match["path"].strip("/") for match in found}
    if len(folders) != 1 or len(re.findall(r"\S*\w/\S*", words)) > 1 + (found[0].start() == 0):
        return []
    # What opens the rule limits it, whatever follows.
    opens = re.fullmatch(
        r"(?:(?:only|anything|everything|code|files) )?`?", fold(words[: found[0].start()])
    )
    is_a_limit = opens or not _NOT_A_LIMIT.search(fold(words))
    return [f"**/{folders.pop()}/**"] if is_a_limit else []
