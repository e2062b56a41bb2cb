"""Finds credentials that only the words around them give away.

The surer the wording, the less a value has to look like a password: after `PASSWORD=` anything
counts, after "the password is" an odd word does, and elsewhere in the sentence only a clear one.
"""

import re

from memoryportal.core import values

# How many characters away from the word "password" its value is looked for.
REACH = 300

_PASSWORD = (
    r"(?:pass(?:words?|wd|phrase|code|wort)|kennwort|wachtwoord|contrase[nñ]a|mot de passe|senha"
    r"|has[lł]o|l[oö]senord(?:et)?|[şs]ifre[a-zçğıöşü]*|parola[a-zçğıöşü]*|пароль"
    r"|パスワード|密码|密碼|비밀번호|كلمة المرور)"
)
_SHORT_FOR_PASSWORD = r"(?<![a-z])(?:pwd?|pass|mdp|clave|login|(?-i:PIN))"
_KEY = r"(?:secret|token|bearer|credentials?|(?<![a-z])key|apikey|anahtar[a-zçğıöşü]*|[?&]sig)"
_STATES = r"\s*(?:[:=]|->|→|—)|\s(?:is|lautet)\b:?"
_IS = rf"(?:{_STATES}|は|是|为|는|\s(?:are|was|ist|est?|è|é|är|هي|now|şu|ise|de|da|artık)\b:?)"
_VALUE = r"""(?P<value>"[^"]+"|'[^']+'|`[^`]+`|“[^”]+”|[^\s、。，]+)"""
_FOR = r"(?:for|of|on|to|für|de|del|du|da|do|для|от)"
_OF_WHAT = rf"\s{_FOR}\s(?:\S{{1,60}}+\s){{0,12}}?\S{{1,60}}?(?={_IS})"

_ASSIGNMENTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"://[^\s/:@]*+:(?P<value>[^\s/]+)@",
        r"\bcurl\b.{0,300}\s(?:-u|--user)\s*[^\s:]+:(?P<value>\S+)",
        r"\bmysql\w*(?:\s-\S+(?:\s\w+)?){0,9}\s(?-i:-p)(?P<value>\S+)",
        rf"(?:\bsshpass\s-p|\bredis-cli\b.{{0,100}}\s-a|\bidentified by)\s*{_VALUE}",
        rf"(?:{_PASSWORD}|(?-i:PASS|PWD?|_SECRET|(?:API|SECRET)_KEY))[\"']?\s*=\s*{_VALUE}",
    )
]
_KEY_STATED = re.compile(rf"{_KEY}[\"']?(?:{_OF_WHAT})?{_IS}*\s*{_VALUE}", re.IGNORECASE)
_ACCOUNT = r"(?:admin\w{0,8}|root|user|guest|postgres|sa|test|demo|yönetici|kullanıcı)"
_LOGIN = r"(?:creds?|credentials?|log-?ins?|giriş bilgi\w{1,8}|kimlik bilgi\w{1,8}|zugangsdaten)"
# A name and its password, with nothing between them but a slash or a colon.
_PAIR = re.compile(
    rf"(?:\b(?P<login>{_LOGIN})(?:[^\n:/]{{0,60}}?(?::|\s(?:are|is|with)))?\s++[`\"']?[\w.@-]{{1,60}}+"
    rf"|(?<![\w/.:-]){_ACCOUNT})"
    rf"[`\"']?(?P<joint>\s/\s|:|/)(?P<value>[^\s/:]{{6,60}}+)(?![/:])",
    re.IGNORECASE,
)
_TOKEN_IN_URL = re.compile(r"://[0-9A-Za-z]{24,}@")
_MENTION = re.compile(
    rf"(?:{_PASSWORD}|(?P<short>{_SHORT_FOR_PASSWORD}))(?![a-zçğıöşü@])", re.IGNORECASE
)
# What follows the mention: "… is X", "… for the staging database is X", or in Turkish just "… X".
_STATED = re.compile(
    rf"[\"']?(?:{_OF_WHAT})?(?P<link>(?:\s(?:has been|was|is))?\s(?:set|changed|reset) to|{_IS}*)"
    rf"\s*{_VALUE}(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)


def states_credential(text: str) -> bool:
    assigned = (match["value"] for pattern in _ASSIGNMENTS for match in pattern.finditer(text))
    return (
        any(values.is_literal(_bare(value)) for value in assigned)
        or any(values.is_key(_bare(match["value"])) for match in _KEY_STATED.finditer(text))
        or any(map(_is_a_login, _PAIR.finditer(text)))
        or bool(_TOKEN_IN_URL.search(text))
        or any(_gives_password(text, mention) for mention in _MENTION.finditer(text))
    )


def _is_a_login(pair: re.Match[str]) -> bool:
    value = _bare(pair["value"])
    if not values.could_be_password(value):
        return False
    if pair["joint"] == " / " or (pair["login"] and pair["joint"] == ":"):
        is_word = len(value) >= 13 and values.is_odd_word(value)
        return values.is_mixed(value) or is_word or bool(pair["login"] and value.isdecimal())
    # Without spaces it may be a path or a cache key.
    return bool(pair["login"] or pair["joint"] == ":") and values.is_unmistakable(value)


def _gives_password(text: str, mention: re.Match[str]) -> bool:
    before = text[max(0, mention.start() - REACH) : mention.start()]
    after = text[mention.end() : mention.end() + REACH]
    if (stated := _STATED.match(after)) and _is_stated(stated, plainly=not mention["short"]):
        return True
    nearby = before.split()[-4:] + after.split()[:8]
    if mention["short"]:  # these words mean other things too
        nearby = after.split()[: 4 if after.startswith(":") else 1]
    return any(values.is_unmistakable(_bare(word)) for word in nearby)


def _is_stated(stated: re.Match[str], *, plainly: bool) -> bool:
    value, link = _bare(stated["value"]), stated["link"]
    if not values.could_be_password(value):
        return False
    if value.isdecimal():
        is_year = not link and re.fullmatch(r"(19|20)\d\d", value)
        return len(value) >= 4 and not is_year and bool(link or plainly)
    if values.is_mixed(value):
        return bool(link or plainly)
    if not (link and plainly):
        return False
    if stated["value"][0] in "\"'`“":
        return True
    ends_clause = not stated["rest"].strip() or stated["value"].endswith((".", ","))
    # After other languages' "is" stands an adjective, as a rule, and we know few of them.
    least = 5 if re.match(_STATES, link, re.IGNORECASE) or link.endswith(" to") else 13
    return ends_clause and len(value) >= least and values.is_odd_word(value)


def _bare(value: str) -> str:
    value = value.rstrip(".,;:)").strip("\"'`“”")
    # A Turkish suffix, or the Japanese or Korean copula.
    return re.sub(r"['’][a-zçğıöşü]{1,5}$|です$|입니다$", "", value)
