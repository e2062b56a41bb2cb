"""Reads when a note stops holding from its own words, in English and Turkish.

A wrong end takes a rule away unseen, so whatever is doubtful gives none.
"""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil.relativedelta import SU, relativedelta
from django.utils import timezone

from memoryportal.judge.words import fold
from memoryportal.workspaces.models import Workspace

FURTHEST = timedelta(days=5 * 366)

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|ocak|subat|mart|nisan|mayis|haziran|temmuz|agustos|eylul|ekim|kasim|aralik)"
)
_WEEKDAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|pazartesi|sali|carsamba|persembe|cumartesi|cuma|pazar)"
)
_TURKISH = r"oca|sub|mart|nis|mayi|haz|tem(?!b)|agu|eyl|eki|kas|ara|paz|sal|car|per|cum"
_NUMBER = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:,? 20\d\d)?"
_DATE = (
    rf"(?:{_NUMBER} (?:of )?{_MONTH}{_YEAR}|{_MONTH}\.? {_NUMBER}(?!\d){_YEAR}"
    r"|20\d\d-\d\d-\d\d|\d\d?[./]\d\d?[./]20\d\d)"
)
_WHEN = (
    rf"(?:(?:{_WEEKDAY},? (?:the )?)?(?P<date>{_DATE})"
    r"|(?P<near>tomorrow|today|tonight|yarin|bugun|bu (?:aksam|gece))"
    rf"|(?:(?P<next>next|gelecek|haftaya) |this |bu |onumuzdeki )?(?P<weekday>{_WEEKDAY})"
    rf"|(?P<month>{_MONTH}{_YEAR}))"
)
_PERIOD = r"(?P<period>day|week|month|quarter|year|gun|hafta|ay|ceyrek|yil|sene)"
_COUNTS = (
    "one two three four five six seven eight nine ten bir iki uc dort bes alti yedi sekiz dokuz on"
)
_COUNT = rf"(?P<count>\d\d?|{'|'.join(_COUNTS.split())})"
_CLOCK = r"(?P<clock>\d\d?:\d\d(?: ?[ap]m)?|\d\d? ?[ap]m|noon)"
_UNTIL = r"\b(?P<cue>until|till|til|through|thru|(?:expires|lapses)(?: on)?|(?:valid|up) to)"
_KADAR = r"'?[yn]?[ae] (?:kadar|dek|degin)\b"
_ENDINGS = [
    re.compile(pattern)
    for pattern in (
        rf"{_UNTIL} (?:and including )?(?:{_CLOCK} (?:on )?)?(?:the )?(?P<whole>end of )?{_WHEN}"
        rf"(?:,? (?:at )?{_CLOCK.replace('clock', 'clock_after')})?(?![\w'/-])",
        rf"{_UNTIL} (?:the )?end of (?:the |this |(?P<next>next) )?{_PERIOD}\b",
        rf"\b(?:from|between) {_NUMBER}(?: {_MONTH})? (?:to|and) (?P<date>{_DATE})(?<=20\d\d)",
        rf"\bfor the rest of (?:the|this) {_PERIOD}\b",
        rf"\b(?:(?:just|only) (?:for )?this|for this|this(?= \w+ only)) {_PERIOD}\b(?!')",
        r"\b(?:(?:just |only )?for |only )(?=to(?:day|night))(?P<near>today|tonight)\b(?!')",
        rf"\bfor the next {_COUNT} {_PERIOD}s?\b",
        rf"\b{_WHEN}(?:'?n?[iu]n)?(?: (?P<whole>(?:ayinin |ayi )?sonu)"
        r"| (?:gunu|aksami|sabahi|gecesi|tarihi|ayi|basi))?"
        rf"(?: (?:saat )?{_CLOCK})?{_KADAR}",
        rf"\b(?:(?P<next>gelecek) )?{_PERIOD}(?:n?[iu]n)? ?sonu{_KADAR}",
        rf"\b(?:bu {_PERIOD} boyunca"
        r"|(?:sadece|yalnizca) (?P<near>bugun)|bu (?P<only>hafta|ay)lik)\b",
        rf"\b(?:onumuzdeki|gelecek) {_COUNT} {_PERIOD}\b",
    )
]
# It is over, is a deadline, is a season, or goes on to say what holds afterwards.
_NO_END = re.compile(
    r"\b(?:(?:was|were|had|used to)\b[^,;.:]* (?:until|till|through)|we used"
    r"|then|after (?:that|which|this date)|afterwards|thereafter"
    r"|(?:ondan|tarihten|daha) sonra|sonrasinda|ardindan|teslim|en gec|yeterli|vakti)\b"
    r"|, sonra\b"
    rf"|\b(?:{_WEEKDAY}(?: \S+)?|from {_MONTH}) (?:until|till|through|thru) (?:{_WEEKDAY}|{_MONTH})"
    rf"|(?<!\d )\b(?:{_WEEKDAY}|{_MONTH})'?[dt][ae]n "
    r"|kadar .*(?:yordu|misti|mustu|[^\W\d]{2}[dt][iu]k?)[.!]?$"
)
# With these, a weekday or the end of a month comes round again. A date does not.
_HABIT = re.compile(
    rf"\b(?:(?:every|each|her) (?:{_PERIOD}|{_WEEKDAY}|sprint)|daily|weekly|monthly|yearly"
    r"|annual(?:ly)?|usually|typically|normally|haftalik|aylik|yillik|genellikle|genelde)\b"
    r"|kadar (?:[^,]* )?\w+(?:[iu][ln][iu](?:r|yor)|(?<!m[ae])m[ae]li)(?:,|[.!]?$)"
)
# A later sentence that opens so speaks of the whole note.
_OF_THE_WHOLE = re.compile(
    r"(?:this|that|it|the (?:rule|freeze|exception)|valid|applies|holds|in (?:force|effect)|only"
    r"|just|temporar|expires|until|bu |gecici|sadece|yalnizca)|.* kadar gecerli"
)
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|\"[^\"]*\"|“[^”]*”", re.S)
_SENTENCE_END = re.compile(r"(?<=[a-zçğıöşü)]{4})[.!?]\s+(?=[A-ZÇĞİÖŞÜ])|\n")
_UNITS = {"gun": "day", "hafta": "week", "ay": "month", "ceyrek": "quarter"}
_UNITS |= {"yil": "year", "sene": "year"}
_NEAR = {"tomorrow": 1, "yarin": 1}


def stated_end(workspace: Workspace, text: str, at: datetime | None = None) -> datetime | None:
    return end_in(text, now=at or timezone.now(), zone=ZoneInfo(workspace.time_zone))


def end_in(text: str, *, now: datetime, zone: ZoneInfo) -> datetime | None:
    """A day that is named is the note's last."""
    sentences = [_plain(each) for each in _SENTENCE_END.split(_NOT_PROSE.sub("…", text))]
    said = ". ".join([sentences[0], *filter(_OF_THE_WHOLE.match, sentences[1:])])
    found = [match for pattern in _ENDINGS for match in pattern.finditer(said)]
    if not found or any(map(_NO_END.search, sentences)):
        return None
    names_a_day = all(match.groupdict().get("date") for match in found)
    if not names_a_day and any(map(_HABIT.search, sentences)):
        return None
    ends = set(_ends(found, now.astimezone(zone)))
    end = ends.pop() if len(ends) == 1 else None
    return end if end and now < end < now + FURTHEST else None


def _plain(sentence: str) -> str:
    words = " ".join(fold(sentence).replace("’", "'").split())
    # Turkish softens a last k before a suffix.
    return re.sub(r"\b(oca|arali|ceyre)g", r"\1k", words)


def _ends(found: list[re.Match[str]], now: datetime) -> Iterator[datetime | None]:
    for match in found:
        parts = {name: value for name, value in match.groupdict().items() if value}
        day, clock = _last_day(parts, now.date()), parts.get("clock") or parts.get("clock_after")
        if day and clock:
            at = _parse(clock, day)
            yield at and datetime.combine(day, at.time(), now.tzinfo)
        else:
            yield datetime.combine(day, time(23, 59, 59), now.tzinfo) if day else None


def _last_day(parts: dict[str, str], today: date) -> date | None:
    if "near" in parts:
        return today + timedelta(days=_NEAR.get(parts["near"], 0))
    if period := parts.get("period") or parts.get("only"):
        return _end_of(_UNITS.get(period, period), parts, today)
    if "weekday" in parts:
        day = _date_of(parts["weekday"], today)
        # "Next Friday" is that of next week. Where it could be this week's, late does less harm.
        is_this_week = day and day <= today + relativedelta(weekday=SU)
        return day and day + timedelta(weeks=bool("next" in parts and is_this_week))
    if "date" in parts:
        return _date_of(parts["date"], today)
    if not (first := _date_of(f"1 {parts['month']}", today.replace(day=1))):
        return None
    is_included = "whole" in parts or parts.get("cue") in ("through", "thru")
    return first + relativedelta(day=31) if is_included else first - timedelta(days=1)


def _end_of(unit: str, parts: dict[str, str], today: date) -> date:
    step = {
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "quarter": relativedelta(months=3),
        "year": relativedelta(years=1),
    }[unit]
    if count := parts.get("count"):
        return today + step * (
            int(count) if count.isdigit() else _COUNTS.split().index(count) % 10 + 1
        )
    day = today + step * ("next" in parts)
    last_month = {"month": day.month, "quarter": (day.month + 2) // 3 * 3, "year": 12}
    if unit in last_month:
        return day + relativedelta(month=last_month[unit], day=31)
    return day + relativedelta(weekday=SU) if unit == "week" else day


def _date_of(words: str, today: date) -> date | None:
    """The next such day, today included."""
    if (slashes := re.fullmatch(r"(\d+)/(\d+)/\d+", words)) and max(
        map(int, slashes.groups())
    ) <= 12:
        return None  # day and month could be either way round
    if not (at := _parse(words, today - timedelta(days=1))):
        return None
    # Without a year, a day that is just over is not that of next year.
    is_just_over = not re.search(r"20\d\d", words) and at.date() - today > timedelta(days=335)
    return None if is_just_over else at.date()


def _parse(words: str, after: date) -> datetime | None:
    # Not at the top: it takes half a second, and few notes name an end.
    import dateparser

    spelled = re.sub(r"sali|mayis|kasim|aralik", lambda name: name[0].replace("i", "ı"), words)
    language = "tr" if re.search(_TURKISH, words) else "en"
    options = {
        "PREFER_DATES_FROM": "future",
        "RELATIVE_BASE": datetime.combine(after, time(23, 59)),
        "DATE_ORDER": "YMD" if "-" in words else "DMY",
        "PARSERS": ["absolute-time"],
    }
    at: datetime | None = dateparser.parse(spelled, languages=[language], settings=options)
    return at
