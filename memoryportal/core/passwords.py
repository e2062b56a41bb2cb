"""Finds credentials that only the words around them give away."""

import re

# How many characters away from the word "password" its value is looked for.
REACH = 300

_PASSWORD = (
    r"(?:pass(?:word|wd|phrase|code|wort)|pwd|kennwort|wachtwoord|contrase[nñ]a|mot de passe"
    r"|senha|[şs]ifre(?:si|m|miz|niz)?|parola(?:s[ıi]|m|m[ıi]z|n[ıi]z)?|пароль"
    r"|パスワード|密码|密碼|비밀번호|كلمة المرور)"
)
_KEY = r"(?:secret|token|bearer|credentials?|(?:api|access|secret|private)[ _-]?key|anahtar[ıi]?)"
_ENDS = r"(?![a-zçğıöşü@])"
_IS = r"(?:\s*(?:[:=]|->|→|は|是|는)|\s(?:is|was|ist|lautet|es|est|è|é|to|now|şu|artık)\b:?)"
_VALUE = r"""(?P<value>"[^"]+"|'[^']+'|`[^`]+`|“[^”]+”|[^\s、。，]+)"""

_IN_URL = re.compile(r"://[^\s/:@]*:(?P<value>[^\s/]+)@")
_IN_COMMAND = re.compile(
    r"(?:\bcurl\b.{0,300}\s(?:-u|--user)\s*[^\s:]+:|\bmysql\w*\b.{0,300}\s-p|--password[= ])"
    r"(?P<value>\S+)"
)
_ASSIGNED = re.compile(rf"(?:{_PASSWORD}|_pass|_pw|_secret)[\"']?\s*=\s*{_VALUE}", re.IGNORECASE)
_KEY_STATED = re.compile(rf"(?:{_KEY}|[?&]key|[?&]sig)[\"']?{_IS}*\s*{_VALUE}", re.IGNORECASE)
_MENTION = re.compile(_PASSWORD + _ENDS, re.IGNORECASE)
# What follows the mention: "… is X", "… for the staging database is X", or in Turkish just "… X".
_STATED = re.compile(
    rf"[\"']?(?:\s(?:for|of|on|to|für|de|del|du|da|do|для|от)\s(?:\S+\s){{0,4}}?\S+?(?={_IS})"
    rf"|\s(?:has been |was |is )?(?:set|changed|reset))?(?P<is>{_IS}*)\s*{_VALUE}(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)

_PLACEHOLDER = re.compile(
    rf"""[$<{{%\[(].* | [*x.…_-]+ | (?:your|my|example)[_-].* | {_PASSWORD} | pass | secret
    | none | null | true | false | (?:os|process|env|settings|config|secrets|self)[.(\[].*
    | \w+\(.* | (?-i:[A-Z]+(?:_[A-Z0-9]+)+)""",
    re.IGNORECASE | re.VERBOSE,
)
_TECHNICAL = re.compile(
    r"""(?:1password|argon2|sha-?\d|md5|aes-?\d|pbkdf2|oauth2|base64|utf-?8|[hre]s256|ed25519
    |auth0|fido2|iso-?\d|rfc-?\d|soc-?2).* | v?\d+(?:[.:/-]\d+)+ | \d+[+-]?[a-z]+(?:-[a-z]+)?
    | (?-i:[A-Z]{2,6}-\d+) | \S+://\S+ | [~.]*/\S+ | [\w.-]+(?:/[\w.-]+)+ | \#\S+
    | [\w.+-]+@[\w-]+\.[a-z.]+ | [\w-]+\.[a-z]{2,4} | \w{8}(?:-\w{4}){3}-\w{12}""",
    re.IGNORECASE | re.VERBOSE,
)
# Words that describe a password, as in "the password is required".
_DESCRIPTION = re.compile(
    r"""\w+(?:ed|ing|ory|ble|ive|al|ly|less|where|[ıiuü]r|m[ae]z|l[ıiuü]|[dt][ae]|lich|ig|ert
    |ad[ao]|id[ao]|ori[ao]|oire|ée?|iel)
    | private|unique|empty|blank|wrong|weak|strong|short|long|hidden|unknown|incorrect|invalid
    |valid|correct|random|temporary|necessary|enough|unset|lost|stolen|forgotten|public|safe
    |insecure|secure|different|vault|bitwarden|keychain|lastpass|keepass|bcrypt|scrypt|never
    |geheim|falsch|secreta|requis|zorunlu|gizli|yasak""",
    re.IGNORECASE | re.VERBOSE,
)


def states_credential(text: str) -> bool:
    for pattern in (_IN_URL, _IN_COMMAND, _ASSIGNED):
        if any(_is_literal(_bare(match["value"])) for match in pattern.finditer(text)):
            return True
    if any(_is_key(_bare(match["value"])) for match in _KEY_STATED.finditer(text)):
        return True
    return any(_gives_password(text, mention) for mention in _MENTION.finditer(text))


def _gives_password(text: str, mention: re.Match[str]) -> bool:
    before = text[max(0, mention.start() - REACH) : mention.start()]
    after = text[mention.end() : mention.end() + REACH]
    if (stated := _STATED.match(after)) and _is_candidate(value := _bare(stated["value"])):
        if _is_mixed(value) or (value.isdecimal() and len(value) >= 4):
            return True
        quoted = stated["value"][0] in "\"'`“"
        ends_sentence = not stated["rest"].strip() or stated["value"].endswith(".")
        plain_word = len(value) >= 6 and value.isascii() and not _DESCRIPTION.fullmatch(value)
        if stated["is"] and plain_word and (quoted or ends_sentence):
            return True
    nearby = before.split()[-4:] + after.split()[:8]
    return any(_is_candidate(word) and _is_strong(word) for word in map(_bare, nearby))


def _bare(value: str) -> str:
    value = value.rstrip(".,;:)").strip("\"'`“”")
    # A Turkish suffix, or the Japanese copula.
    return re.sub(r"['’][a-zçğıöşü]{1,5}$|です$", "", value)


def _is_literal(value: str) -> bool:
    return len(value) >= 3 and not _PLACEHOLDER.fullmatch(value)


def _is_candidate(value: str) -> bool:
    return _is_literal(value) and not _TECHNICAL.fullmatch(value)


def _is_mixed(value: str) -> bool:
    has_letter = re.search(r"[A-Za-z]", value)
    has_more = re.search(r"[0-9!@#$%^&*]", value)
    return len(value) >= 6 and bool(has_letter and has_more) and not re.search("[ぁ-鿿]", value)


def _is_strong(value: str) -> bool:
    classes = sum(bool(re.search(c, value)) for c in ("[a-z]", "[A-Z]", "[0-9]", "[!@#$%^&*]"))
    return len(value) >= 8 and classes >= 3 and _is_mixed(value)


def _is_key(value: str) -> bool:
    if re.fullmatch(r"[0-9a-fA-F-]{24,}", value):
        return True
    longest_piece = max(re.split("[-_./]", value), key=len)
    return len(value) >= 12 and _is_candidate(value) and _is_mixed(longest_piece)
