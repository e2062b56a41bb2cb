"""Reads when a note stops holding from its own words, in English and Turkish.

A wrong end takes a rule away unseen, so whatever is doubtful gives none.
"""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from memoryportal.judge.words import fold
from memoryportal.workspaces.models import Workspace
from notes.days import CLOCK, COUNT, DATE, MONTH, NUMBER, PERIOD, WEEKDAY, WHEN, last_moment

FURTHEST = timedelta(days=5 * 366)

_AT = (
    rf"(?:and including |after )?(?:(?P<clock>{CLOCK})(?: utc| cet)? (?:on )?|eod (?=\w))?(?:the )?"
    rf"(?:(?P<whole>end of )|(?P<middle>mid[- ]|middle of |early |first week of ))?{WHEN}"
    rf"(?:(?:,? (?:at )?|(?<=\d)t)(?P<clock_after>{CLOCK}))?(?![\w'/-])"
)
_AT_IN_TURKISH = (
    rf"\b{WHEN}(?:'?n?[iu]n)?(?: (?P<whole>(?:ayinin |ayi |yili )?(?:sonu|bitimi))"
    r"| (?P<middle>ortasi|ilk haftasi)| (?:gunu|aksami|sabahi|ogle[ni]?|gecesi|tarihi|ayi|basi))?"
    rf"(?: (?:saat )?(?P<clock>{CLOCK}))?"
)
_UNTIL = (
    r"\b(?P<cue>untill?|till?|through|thru|(?:valid|up|runs|lasts|extended) to"
    r"|(?:^|(?<=[(,;.] )|(?<=\()|(?<=this )|(?<=note )|(?<=rule ))"
    r"(?:expires|exp\.|lapses):?(?: on)?)"
)
_KADAR = r"(?:'?s?[iu])?'?[yn]?[ae] (?:kadar|kdr|dek|degin)\b"
_DASH = r"(?: ?[-–] ?| (?:to|and|ile) )"
_ENDINGS = [
    rf"{_UNTIL} {_AT}",
    rf"\buntill? (?:\w+ ){{1,4}}on (?:{WEEKDAY},? )?(?P<date>{DATE})",
    rf"{_UNTIL} (?:the )?(?:end of (?:the |this |(?P<next>next) )?|(?=weekend)){PERIOD}\b",
    rf"\b(?:from|between) (?:{DATE}|{NUMBER}){_DASH}(?P<date>{DATE})(?<=20\d\d)",
    rf"\b(?:from|between) (?:now|today) (?:to|and) {_AT}",
    rf"\b(?:ignore|delete|drop|remove) this(?: \w+)? after {_AT}",
    rf"\b(?:no longer (?:applies|holds|valid)|stops applying) (?:after|from|on) {_AT}",
    rf"\b(?:don'?t|do not|no) (?:[^,;.]|\.\w){{1,80}} before (?P<date>{DATE})",
    rf"\b(?P<date>{DATE})'?[dt][ae]n once [^,;]{{0,80}}m[ae](?:yin|yiniz)?\b",
    rf"\bfor the (?:rest|remainder) of (?:the|this) {PERIOD}\b",
    rf"\b(?:(?:just|only) (?:for )?this|for this|this(?= \w+ only)|^this(?= \w+[,:]))"
    rf" {PERIOD}\b(?!')",
    r"\b(?:(?:just |only )?for |only |(?=\w+ only))(?P<near>today|tonight|tomorrow)\b(?!')",
    rf"\b(?:for|over) (?:the next |another |(?=\w+ more )){COUNT} (?:more )?{PERIOD}s?\b",
    rf"\bfor (?P<count>another) (?!day){PERIOD}\b",
    rf"\b(?:ignore|disregard|delete|drop|remove) this(?: \w+)? in {COUNT} {PERIOD}s?\b",
    rf"{_AT_IN_TURKISH}{_KADAR}",
    rf"{_AT_IN_TURKISH}'?[dt][ae]n (?:sonra|itibaren) (?:gecersiz|gecerli degil)",
    rf"\b(?:bitis|son gun|son gecerlilik)(?: tarihi)?: (?P<date>{DATE})",
    rf"\b(?:(?P<next>gelecek) |(?<!ilk )(?<!nc[iu] )(?<!\d\. )){PERIOD}(?:n?[iu]n)? ?sonu{_KADAR}",
    rf"\bbu {PERIOD} (?:boyunca|icin)\b",
    r"\b(?:(?:sadece |yalnizca |(?=bugunluk))(?P<near>bugun)(?:luk)?|bu (?P<only>hafta|ay)lik)\b",
    rf"\b(?:onumuzdeki|gelecek) {COUNT} {PERIOD}\b",
    rf"\b{COUNT} {PERIOD} daha\b(?! (?:erken|gec|uzun|kisa|once|sonra|fazla|az)\b)",
]
# These name an end only in a note about something passing. A certificate's is a date to keep.
_ENDINGS_OF_THE_PASSING = [
    r"\b(?:ends|expires|lifts|closes|runs out|is over|resumes|returns|reopens|back|finishes)"
    rf"(?: on| at)? {_AT}",
    rf"\b(?:during|throughout|(?:for )?all of) (?P<whole>)(?P<month>{MONTH}(?: 20\d\d)?)\b",
    rf"\bthis {PERIOD}\b(?!')",
    rf"\bson gunu (?P<date>{DATE})",
    rf"\b(?:{DATE}|{NUMBER}){_DASH}(?P<date>{DATE})",
    rf"{_AT_IN_TURKISH}(?:'?n?[dt][ae]| itibari?yla)? (?:bit(?:iyor|er|ecek)|sona er|sonlan|dol[ua]"
    r"|kalk[ia]|don(?:uyor|ecek)|yeniden (?:basl|acil))",
    rf"\b(?P<whole>)(?P<month>{MONTH}) (?:ayi )?boyunca",
    r"\bbu (?P<only>hafta|ay)\b(?! sonu)",
]
_PASSING = re.compile(
    r"\b(?:temporar|for now|meanwhile|meantime|until then|freeze|frozen|paused|on hold|embargo"
    r"|trial|waiver|exception|exemption|promo|discount|campaign"
    r"|on (?:\w+ )?leave|away|on holiday|on vacation"
    r"|out of (?:the )?office|ooo\b|is (?:off|out|down)\b|closed|acting|read-only|on.call"
    r"|cover(?:s|ing) |suspended|booked"
    r"|gecici|simdilik|zamana kadar|donene kadar|dondur|durdur|askida|deneme|muafiyet|istisna"
    r"|kampanya|indirim|izinde|izinli|tatilde|kapali|ayrildi|nobetci)"
)
# When one of these runs out is worth knowing afterwards too.
_DOCUMENT = (
    r"\b(?:passport|visa|cert(?:ificate)?|licen[cs]e|contract|lease|warranty|domain"
    r"|pasaport|vize|sertifika|lisans|sozlesme|garanti)"
)
# It is over, is a deadline, is a season, or goes on to say what holds afterwards.
_NO_END = re.compile(
    r"\b(?:(?:was|were|had|used to)\b[^,;.:]* (?:until|till|through|from|between)|we used"
    r"|(?<!until )(?<!till )then|after (?:that|which|this date)|afterwards|thereafter"
    r"|(?:ran|lasted|stayed|remained|went|took|continued|waited) (?:\w+ )?(?:until|till|through)"
    r"|last year|gecen (?:yil|sene)\w*|forget|unutma\w*|kacirma\w*"
    r"|(?:ha(?:ve|s)|gives? \w+) until|(?:ondan|tarihten|daha) sonra|sonrasinda|ardindan"
    rf"|teslim|en gec|yeterli|vakti|gecen {MONTH}\w*|bugune kadar|through may(?! \d))\b"
    rf"|{_DOCUMENT}[^,;.]* (?:valid|runs|gecerli|suruyor)"
    r"|, sonra\b"
    rf"|\b(?:{WEEKDAY}(?: \S+)?|from {MONTH}) (?:until|till|through|thru) (?:{WEEKDAY}|{MONTH})"
    rf"|(?<!\d )\b(?:{WEEKDAY}|{MONTH})'?[dt][ae]n "
    r"|(?:kadar|arasi\w*) .*(?:yordu|misti|mustu|(?<!ayril)(?<=[^\W\d]{2})[dt][iu]k?)[.!]?$"
)
# What follows the end is no news, so nothing is lost with the note.
_AS_BEFORE = re.compile(
    r"\b(?:then|after (?:that|which)|afterwards|(?:ondan |daha )?sonra(?:sinda)?|ardindan)\b[^.;]*"
    r"\b(?:as (?:usual|normal|before)|back to|reverts?|this note|bu not|eski(?:si gibi| hal))"
)
# With these, a weekday or the end of a month comes round again.
_HABIT = re.compile(
    rf"\b(?:(?:every|each|her) (?:{PERIOD}|{WEEKDAY}|sprint|ayin)|daily|weekly|monthly|yearly"
    r"|annual(?:ly)?|usually|typically|normally|haftalik|aylik|yillik|genellikle|genelde)\b"
    r"|kadar (?:[^,]* )?\w+(?:[iu][ln][iu](?:r|yor)|(?<!m[ae])m[ae]li)(?:,|[.!]?$)"
)
_YEARLY = re.compile(
    r"\b(?:(?:every|each|her) (?:year|yil|sene)|annual|yearly|fiscal|mali yil|season|sezon)"
)
# A later sentence that opens so speaks of the whole note.
_OF_THE_WHOLE = re.compile(
    r"(?:this|that|it|the (?:rule|freeze|exception)|valid|applies|holds|in (?:force|effect)|only"
    r"|just|temporar|expires|ends|until|ignore this|bu |gecici|sadece|yalnizca)|.* kadar gecerli"
)
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|\"[^\"]*\"|“[^”]*”", re.S)
_SENTENCE_END = re.compile(r"(?<=[a-zçğıöşü)]{4})[.!?]\s+(?=[A-ZÇĞİÖŞÜ])|\n")
# Most notes name no time, and are spared the rest.
_ANY_TIME = re.compile(
    rf"\d|\b(?:{MONTH}|{WEEKDAY}|{PERIOD}|to(?:day|night|morrow)|yarin|bu ?(?:gun|aksam|gece)"
    r"|eo[dwmqy]|mesai|new year|christmas)"
)


def stated_end(workspace: Workspace, text: str, at: datetime | None = None) -> datetime | None:
    return end_in(text, now=at or timezone.now(), zone=ZoneInfo(workspace.time_zone))


def end_in(text: str, *, now: datetime, zone: ZoneInfo) -> datetime | None:
    sentences = [_plain(each) for each in _SENTENCE_END.split(_NOT_PROSE.sub("…", text))]
    said = ". ".join([sentences[0], *filter(_OF_THE_WHOLE.match, sentences[1:])])
    if not _ANY_TIME.search(said):
        return None
    found = _named_groups(_ENDINGS, said)
    if not found and any(map(_PASSING.search, sentences)):
        found = _named_groups(_ENDINGS_OF_THE_PASSING, said)
    if not found or any(_NO_END.search(_AS_BEFORE.sub("", each)) for each in sentences):
        return None
    days = [parts.get("date") or parts.get("month", "") for parts in found]
    if not (all(days) or re.match(_UNTIL, said)) and any(map(_HABIT.search, sentences)):
        return None
    if not any(re.search(r"20\d\d", day) for day in days) and any(map(_YEARLY.search, sentences)):
        return None
    ends = {last_moment(parts, now.astimezone(zone)) for parts in found}
    end = ends.pop() if len(ends) == 1 else None
    return end if end and now < end < now + FURTHEST else None


def _named_groups(patterns: list[str], said: str) -> list[dict[str, str]]:
    return [
        {name: value for name, value in match.groupdict().items() if value is not None}
        for pattern in patterns
        for match in re.finditer(pattern, said)
    ]


def _plain(sentence: str) -> str:
    words = " ".join(fold(sentence).replace("’", "'").split())
    # Turkish softens a last k before a suffix.
    return re.sub(r"\b(oca|arali|ceyre)g", r"\1k", words)
