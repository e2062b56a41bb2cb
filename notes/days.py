"""The ways in which English and Turkish name a day, as patterns over folded text."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import SU, relativedelta

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|ocak|subat|mart|nisan|mayis|haziran|temmuz|agustos|eylul|ekim|kasim|aralik)"
)
WEEKDAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs)?|fri"
    r"|pazartesi|sali|carsamba|persembe|cumartesi|cuma|pazar)"
)
_UNITS = {"gun": "day", "hafta": "week", "ay": "month", "ceyrek": "quarter", "saat": "hour"}
_UNITS |= {"yil": "year", "sene": "year", "weekend": "week", "mesai": "day"}
_UNITS |= {"eod": "day", "eow": "week", "eom": "month", "eoq": "quarter", "eoy": "year"}
PERIOD = r"(?P<period>hour|day|weekend|week|month|quarter|year|saat|gun|hafta|ay|ceyrek|yil|sene)"
_COUNTS = (
    "one two three four five six seven eight nine ten bir iki uc dort bes alti yedi sekiz dokuz on"
)
COUNT = rf"(?P<count>\d\d?|{'|'.join(_COUNTS.split())})"
CLOCK = r"\d\d?[:.]\d\d(?!\.?\d)(?: ?[ap]m)?|\d\d? ?[ap]m|noon|midnight"
NUMBER = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:,? 20\d\d)?"
DATE = (
    rf"(?:{NUMBER} (?:of )?{MONTH}{_YEAR}|{MONTH}\.? (?:the )?{NUMBER}(?!\d){_YEAR}"
    r"|20\d\d-\d\d-\d\d|\d\d?[./]\d\d?[./]20\d\d|(?:1[0-2]|0?[1-9])/(?:1[3-9]|2\d|3[01])\b)"
)
_FEASTS = {"new year": "1 jan", "yilbasi": "31 dec", "christmas": "25 dec", "yeni yil": "1 jan"}
WHEN = (
    rf"(?:(?:{WEEKDAY},? (?:the )?)?(?P<date>{DATE})"
    r"|(?P<near>tomorrow|today|tonight|yarin|bugun|bu (?:aksam|gece))"
    rf"|(?:(?P<next>next|gelecek|haftaya) |this |bu |onumuzdeki )?(?P<weekday>{WEEKDAY})"
    rf"|(?P<feast>{'|'.join(_FEASTS)})(?:'s(?: day| eve)?)?"
    r"|(?P<ordinal>[0-3]?\d(?:st|nd|rd|th)(?![ ]\w)|(?<=ayin )[0-3]?\d)"
    r"|(?P<quarter>(?:20\d\d )?q[1-4](?: 20\d\d)?)|(?P<short>eo[dwmqy]|mesai)"
    rf"|(?P<month>{MONTH}{_YEAR})"
    r"|(?:(?<=through )|(?<=end of )|(?=20\d\d (?:yil|son)))(?P<year>20\d\d))"
)
# The library does not know these.
_SHORTER = {"tues": "tue", "thurs": "thu"}
_TURKISH = r"oca|sub|mart|nis|mayi|haz|tem(?!b)|agu|eyl|eki|kas|ara|paz|sal|car|per|cum"


def last_moment(parts: Mapping[str, str], now: datetime) -> datetime | None:
    """From the named groups of these patterns. A day that is named is included."""
    if _UNITS.get(parts.get("period", ""), parts.get("period")) == "hour":
        return now + timedelta(hours=_count(parts["count"])) if "count" in parts else None
    day, clock = _last_day(parts, now.date()), parts.get("clock") or parts.get("clock_after")
    if day and clock and clock != "midnight":
        at = _parse(clock.replace(".", ":"), day)
        return at and datetime.combine(day, at.time(), now.tzinfo)
    return datetime.combine(day, time(23, 59, 59), now.tzinfo) if day else None


def _last_day(parts: Mapping[str, str], today: date) -> date | None:
    if "near" in parts:
        return today + timedelta(days=parts["near"] in ("tomorrow", "yarin"))
    if period := parts.get("period") or parts.get("only") or parts.get("short"):
        return _end_of(_UNITS.get(period, period), parts, today)
    if "weekday" in parts:
        day = _date_of(_SHORTER.get(parts["weekday"], parts["weekday"]), today)
        # "Next Friday" is that of next week. Where it could be this week's, late does less harm.
        is_this_week = day and day <= today + relativedelta(weekday=SU)
        return day and day + timedelta(weeks=bool("next" in parts and is_this_week))
    if words := parts.get("date") or _FEASTS.get(parts.get("feast", "")):
        return _date_of(words, today)
    if "ordinal" in parts:
        number = int(parts["ordinal"].rstrip("stndrh"))
        return today + relativedelta(months=number < today.day, day=number)
    if "year" in parts:
        return date(int(parts["year"]), 12, 31)
    is_whole = "whole" in parts or parts.get("cue") in ("through", "thru")
    if "quarter" in parts:
        year, month = (
            re.search(r"20\d\d|$", parts["quarter"]),
            3 * int(parts["quarter"].partition("q")[2][0]),
        )
        last = date(
            int(year[0]) if year and year[0] else today.year + (month < today.month), month, 1
        )
        return last + relativedelta(months=0 if is_whole else -3, day=31)
    if not (first := _date_of(f"1 {parts['month']}", today.replace(day=1))):
        return None
    if "middle" in parts:
        return first.replace(day=15)
    return first + relativedelta(day=31) if is_whole else first - timedelta(days=1)


def _count(word: str) -> int:
    if word == "another":
        return 1
    return int(word) if word.isdigit() else _COUNTS.split().index(word) % 10 + 1


def _end_of(unit: str, parts: Mapping[str, str], today: date) -> date:
    step = {
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "quarter": relativedelta(months=3),
        "year": relativedelta(years=1),
    }[unit]
    if "count" in parts:
        return today + step * _count(parts["count"])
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
        "DATE_ORDER": "YMD" if "-" in words else "MDY" if words.count("/") == 1 else "DMY",
        "PARSERS": ["absolute-time"],
    }
    at: datetime | None = dateparser.parse(spelled, languages=[language], settings=options)
    return at
