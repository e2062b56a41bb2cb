"""What a word beside "password" or "key" looks like: a stand-in, a name, or the thing itself."""

import re

_PLACEHOLDER = re.compile(
    r"""[<{%\[(].* | \$[{(].* | (?-i:\$[A-Z_][A-Z0-9_]*|\$[a-z_]+) | [*x.…_-]+
    | (?:your|example)[_-].* | pass(?:word|wd)? | secret | none | null | true | false | \w+\(.*
    | (?:os|process|env|settings|config|secrets|self)[.(\[].*
    | (?-i:[A-Z]+(?:_[A-Z][A-Z0-9]*)+|[a-z]+(?:_[a-z]+)+)""",
    re.IGNORECASE | re.VERBOSE,
)
_TECHNICAL = re.compile(
    r"""(?:1password|argon2|sha-?\d|md5|aes-?\d|pbkdf2|oauth2|base64|utf-?8|[hre]s256|ed25519
    |auth0|fido2|iso-?\d|rfc-?\d|soc-?2|k8s|postgres\d|python\d|ubuntu\d|node\d|java\d).*
    | v?\d+(?:[.:/-]\d+)+
    | \d+[+-]?(?:s|ms|sec|min|h|d|dk|sn|bit|byte|char|digit|second|minute|hour|day|month
               |gün|ay|saat|hane|karakter)(?:s|acters?|[dt][ae]|l[ıiuü]k?)?
    | (?-i:[A-Z][A-Z0-9]{1,5}-\d+[A-Z]?) | \S+://\S+ | [~.]*/\S+ | (?-i:[a-z0-9_.-]+(?:/[\w.-]+)+)
    | (?-i:\#[a-z0-9_-]+) | @\w+ | [\w.+-]+@[a-z-]+\.[a-z.]+ | [a-z_-]+\.[a-z]{2,4}
    | \w{8}(?:-\w{4}){3}-\w{12} | \w+=\d+""",
    re.IGNORECASE | re.VERBOSE,
)
# Words that describe a password, as in "the password is required".
_DESCRIPTION = re.compile(
    r"""\w+(?:ed|ing|ory|ble|ive|al|ly|less|where|ous|ic|ete|[ıiuü]r|yor|m[ae]z|l[ıiuü]|s[ıiuü]z
    |[dt][ae]|[dt]an|lich|ig|ert|ad[ao]|id[ao]|ori[ao]|oire|ée?|iel)
    | private|unique|empty|blank|wrong|weak|strong|short|long|hidden|unknown|incorrect|invalid
    |valid|correct|random|temporary|necessary|enough|unset|lost|stolen|forgotten|public|safe|reset
    |insecure|secure|different|vault|bitwarden|keychain|lastpass|keepass|bcrypt|scrypt|never|there
    |irrelevant|redundant|identical|missing|absent|present|important|gone|yours|theirs
    |plaintext|geheim|falsch|verplicht|yasak""",
    re.IGNORECASE | re.VERBOSE,
)


def is_literal(value: str) -> bool:
    """Not a variable, a call or a stand-in."""
    return len(value) >= 3 and not _PLACEHOLDER.fullmatch(value)


def could_be_password(value: str) -> bool:
    return is_literal(value) and not _TECHNICAL.fullmatch(value)


def is_mixed(value: str) -> bool:
    """Letters with digits or symbols. In Chinese or Japanese that would be a whole clause."""
    has_both = re.search(r"[^\W\d_]", value) and re.search(r"[0-9!@#$%^&*]", value)
    return len(value) >= 6 and bool(has_both) and not re.search("[ぁ-鿿가-힣]", value)


def is_odd_word(value: str) -> bool:
    """A plain word that is no name and describes nothing."""
    return value.isalpha() and value.islower() and not _DESCRIPTION.fullmatch(value)


def is_unmistakable(value: str) -> bool:
    """A password wherever it stands. A capitalised word with a number is a product's name."""
    if not (could_be_password(value) and is_mixed(value)):
        return False
    word_and_number = re.fullmatch(r"[^\W\d_]{4,}\d{2,}[^\W\d_]?!?", value) and value.islower()
    with_symbol = re.search(r"\d", value) and re.search(r"[!@#$%^&*]", value)
    scrambled = len(re.findall(r"[a-z]\d|\d[a-z]", value)) >= 3 and not value.islower()
    return bool(word_and_number or with_symbol or scrambled)


def is_key(value: str) -> bool:
    if re.fullmatch(r"[0-9a-fA-F]{24,}", value):
        return True
    longest_piece = max(re.split("[-_./:{}<>|]", value), key=len)
    changes = len(re.findall(r"\d+", longest_piece))
    is_name = changes < 2 and not re.fullmatch(r"[a-z]+\d{2,}[a-z]?", value)
    return len(value) >= 8 and could_be_password(value) and is_mixed(longest_piece) and not is_name
