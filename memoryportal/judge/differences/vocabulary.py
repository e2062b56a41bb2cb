"""The English and Turkish words that carry a value. All are folded: no capitals, no accents."""

from fractions import Fraction


def _table(text: str) -> dict[str, str]:
    """From lines such as `meaning: word word`, each word with its meaning."""
    rows = (line.partition(":") for line in text.replace(";", "\n").splitlines())
    return {word: meaning.strip() for meaning, _colon, words in rows for word in words.split()}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBERS = {
    word: Fraction(value)
    for word, value in _table("""
    0: zero sifir; 1: one bir once single tek first birinci ilk; 2: two iki twice double ikinci
    3: three uc thrice third ucuncu; 4: four dort fourth dorduncu; 5: five bes fifth besinci
    6: six alti sixth; 7: seven yedi seventh; 8: eight sekiz eighth; 9: nine dokuz ninth
    10: ten on tenth onuncu; 11: eleven; 12: twelve dozen; 13: thirteen; 14: fourteen
    15: fifteen fifteenth; 16: sixteen; 17: seventeen; 18: eighteen; 19: nineteen
    20: twenty yirmi twentieth; 30: thirty otuz; 40: forty kirk; 50: fifty elli; 60: sixty altmis
    70: seventy yetmis; 80: eighty seksen; 90: ninety doksan; 1/2: half yarim bucuk
    """).items()
}
MULTIPLIERS = {
    word: int(value)
    for word, value in _table("""
    100: hundred yuz; 1000: thousand bin k; 1000000: million milyon; 1000000000: billion milyar bn
    """).items()
}

# Each meaning is a dimension and a factor. A symbol whose case matters stands as it is written.
UNITS = _table("""
    time 1/1000000000: ns nanosecond; time 1/1000000: us μs microsecond mikrosaniye
    time 1/1000: ms msec millisecond milisaniye; time 1: s sec second sn saniye
    time 60: min minute dk dakika; time 3600: h hr hour saat hourly
    time 86400: d day gun daily nightly night gece; time 604800: wk week hafta weekly
    time 1209600: fortnight fortnightly biweekly
    month 1: mo month ay monthly; month 3: quarter quarterly ceyrek
    month 12: yr year yil sene yearly annual annually
    byte 1: B byte bayt; byte 1000: KB kB kilobyte kilobayt; byte 1000000: MB megabyte megabayt
    byte 1000000000: GB gigabyte gigabayt; byte 1000000000000: TB terabyte terabayt
    byte 1024: KiB Ki kibibyte; byte 1048576: MiB Mi mebibyte; byte 1073741824: GiB Gi gibibyte
    bit 1: b bit bps; bit 1000: Kb kbit kbps kilobit; bit 1000000: Mb mbit mbps megabit
    bit 1000000000: Gb gbit gbps gigabit; byte 1000000: MBps mb; byte 1000000000: GBps gb
    metre 1/1000: mm millimetre millimeter milimetre; metre 1/100: cm centimetre centimeter
    metre 1/100: santimetre santim; metre 1: m metre meter; metre 1000: km kilometre kilometer
    inch 1: inch inches inc; inch 12: ft foot feet; inch 63360: mi mile mil
    gram 1/1000: mg milligram miligram; gram 1: g gr gram; gram 1000: kg kilo kilogram
    gram 1000000: ton tonne; pound 1: lb; pound 1/16: oz ounce
    litre 1/1000: ml millilitre milliliter mililitre; litre 1: l litre liter
    celsius 1: °c celsius santigrat; fahrenheit 1: °f fahrenheit; kelvin 1: kelvin
    percent 1/100: bp
    percent 1: % percent pct yuzde; permille 1: ‰ binde; pixel 1: px pixel piksel; point 1: pt
    rem 1: rem; em 1: em; dpi 1: dpi; volt 1: V volt; watt 1: W watt; watt 1000: kw kilowatt
    hertz 1: hz hertz; hertz 1000: khz; hertz 1000000: mhz; hertz 1000000000: ghz
    USD 1: $ usd dollar dolar; USD 1/100: cent; EUR 1: € eur euro avro; GBP 1: £ gbp pound sterlin
    TRY 1: ₺ TRY tl lira; TRY 1/100: kurus; JPY 1: ¥ jpy yen; CHF 1: chf franc frank
    INR 1: ₹ inr rupee; CAD 1: cad; AUD 1: aud
""")
PERIOD_ADVERBS = _words(
    "hourly daily nightly weekly fortnightly biweekly monthly quarterly yearly annual annually"
)
WORKING = _words("business working work is mesai")
BELOW_ZERO = _words("minus negative eksi")
RANGE_WORDS = _words("- to and or ile ila veya")

# A note that names one of a group does not say what a note that names another does.
RIVALS = {
    "weekday": _table("""
        1: monday pazartesi; 2: tuesday sali; 3: wednesday carsamba; 4: thursday persembe
        5: friday cuma; 6: saturday cumartesi; 7: sunday pazar"""),
    "month": _table("""
        1: january jan ocak; 2: february feb subat; 3: march mart; 4: april apr nisan; 5: mayis
        6: june haziran; 7: july temmuz; 8: august aug agustos; 9: september sep sept eylul
        10: october oct ekim; 11: november nov kasim; 12: december dec aralik"""),
    "part of the day": _table("am: morning sabah; pm: evening afternoon aksam"),
    "environment": _table("""
        live: production prod canli uretim; staging: staging; dev: dev; sandbox: sandbox
        preview: preview; qa: qa"""),
    "branch": _table("main: main; master: master; develop: develop; trunk: trunk"),
    "colour": _table("""
        red: red kirmizi; green: green yesil; blue: blue mavi; yellow: yellow sari
        black: black siyah; white: white beyaz; orange: orange turuncu; grey: grey gray gri"""),
    "side": _table("left: left sol; right: right sag; top: top; bottom: bottom"),
    "compass": _table("n: north kuzey; s: south guney; e: east dogu; w: west bati"),
    "direction": _table(
        "up: ascending artan yukari upward; down: descending azalan asagi downward"
    ),
    "age": _table("new: newest latest; old: oldest earliest"),
    "end": _table("first: first ilk; last: last son"),
    "inclusion": _table("""
        in: including include included inclusive dahil; out: excluding exclude excluded exclusive
        out: haric plus arti"""),
    "height": _table("high: high higher yuksek; low: low lower dusuk"),
    "tax": _table("net: net; gross: gross brut"),
    "case": _table("upper: uppercase; lower: lowercase"),
    "indent": _table("tabs: tab sekme; spaces: space bosluk"),
    "reach": _table("in: internal internally; out: external externally"),
    "means": _table("hand: manual manually elle manuel; machine: automatic automatically otomatik"),
}
# These are a value even if the other note names none of the group.
DATES = ("weekday", "month")

# Phrases are written with underscores. The longest one that fits counts.
BOUNDS = _table("""
    at least: at_least minimum min or_more or_higher or_above or_later or_newer and_up and_above
    at least: en_az asgari en_erken ve_uzeri ve_ustu veya_uzeri alt_sinir ≥ >=
    at most: at_most maximum max up_to within or_less or_fewer or_lower or_below or_earlier cap
    at most: capped limit limited en_fazla en_cok azami en_gec ust_sinir sinirli icinde ≤ <=
    over: more_than over above exceed exceeds exceeding greater_than longer_than larger_than
    over: bigger_than higher_than older_than later_than beyond fazla
    over: uzun uzunsa uzerinde uzeri uzerindeki
    at least: or_longer or_greater or_older; at most: or_shorter or_under or_younger
    over: ustune uzerine asinca ustunde ustundeki asan asarsa gecen
    over: gecerse asamaz gecemez asmamali gecmemeli >
    under: less_than fewer_than under below shorter_than smaller_than lower_than newer_than
    under: younger_than earlier_than az kisa kisaysa altinda altindaki altina <
    at least: reaches reach ulasinca ulastigi
    exactly: exactly tam; about: about around roughly approximately yaklasik civari
""")
NEGATED_BOUNDS = {"over": "at most", "under": "at least"}

DUTIES = _table("""
    must: must shall required require requires mandatory compulsory obligatory have_to has_to
    must: need_to needs_to always can_only may_only zorunlu zorunludur sart sarttir mutlaka
    must: zorunda zorundadir daima her_zaman gerekir gereklidir
    should: should ought
    prefer: prefer preferred preferably recommended recommend encouraged ideally try_to usually
    prefer: normally sometimes often where_possible if_possible when_possible discouraged
    prefer: tercih tercihen onerilir tavsiye mumkunse genellikle genelde bazen
    may: may can could optional optionally allowed permitted need_not not_have_to not_need
    may: not_mandatory not_compulsory not_necessary no_need not_obligatory
    must: not_optional
    must: need needs
    may: not_required istege istegine welcome_to opsiyonel serbest
    may: serbesttir gerekmez gerek_yok zorunlu_degil
    may: zorunlu_degildir
""")
# The word before one of these says which is meant.
OWNERS = _table("""
    group: team lead department manager office customer user plan tier account branch server
    group: cluster bucket queue channel database table service environment region folder label
    group: ekip ekib birim departman ofis musteri kullanici paket hesap dal sunucu kanal servis
    group: ortam klasor etiket depo
""")
CONDITIONS = _words("unless until till except since during some most both either haric kadar bazi")
ONLY = _words("only sadece yalnizca")
NEGATIONS = _words("""
    not no never none nobody nothing neither nor without avoid forbidden prohibited banned
    disallowed degil degildir yok yoktur yasak yasaktir olmadan
""")

RULING_OUT = _table("out: instead_of rather_than dropped ditched stopped_using yerine")
CLAUSE_ENDS = _words("and but ve ama degil yerine")

# What stands on the left of such a word comes first, wins or is the source. Or the reverse.
PIVOTS = _table("""
    left: before prior_to ahead_of ardindan then followed_by
    left: instead_of rather_than over to into than sonra
    right: after following from yerine
""")
# These have other uses too.
WEAK_PIVOTS = _words("to into from over than")
BEFORE_A_THING = _words("is are the a an use uses using with in on to via from by as for at")

# In an otherwise equal sentence, one of a line may stand for another.
INTERCHANGEABLE = _table("""
    the: a an the our your their its this that which who each every all any per her tum butun bir bu
    is: is are be gets get will has have; in: in on at of for with as; if: if when whenever
    we: we you i us; or: or veya; and: and ve ile
""")
LIGHT_VERBS = _words("""
    lasts takes take happens happen occurs occur done made set go goes comes come stands find put
    falls fall being suresi sureli surelidir surer saati saat gunu gunlerinde
    yapmayin yapilmaz edilmez
    uygulanir yapilir edilir yapiyoruz yapariz yapin yap olmali olmalidir bulunur
""")
FILLERS = (
    _words("""
    a an the is are was were be been being am do does did has have had get gets got will would
    of in on at for by with as to from into it its this that these those there here we our us you
    your they their them i my me he she and or but so if when whenever that which who also just
    between size
    please each every all any per up out s then than use uses used using make sure always
    ve ile veya ya da de ki mi bu su o bir icin gibi olarak olan olur her tum butun ise lutfen biz
    bizim edilir yapilir eder yapar kullan kullanilir kullaniriz kullaniyoruz kullanin hep asla hic
    yoluyla halinde sekilde long place
""")
    | LIGHT_VERBS
)
SYNONYMS = _table("""
    start: start begin open basla baslar; end: end finish close biter; keep: keep kept retain store
    keep: saklanir tutulur saklariz tutariz; delete: delete remove purge silinir kaldirilir
    send: send sent gonderilir iletilir; run: run execute; need: need require; pick: pick choose
    customer: customer client; staff: employee staff calisan personel; fix: fix repair
    repo: repo repository; docs: docs documentation; config: config configuration; db: db database
    app: app application; answer: answer reply respond response yanit cevap; buy: buy purchase
    guest: guest visitor; person: person head; only: only sadece yalnizca
    lose: lose lost; pay: pay paid; build: build built; hold: hold held; give: give given
    sell: sell sold; buy: bought; take: take taken; seek: aranir istenir beklenir
    short: short brief concise; check: check verify; write: write written; live: live reside
""")
