from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from notes.ends import end_in
from notes.models import Note
from tests.support.cast import run_jobs

ZONE = ZoneInfo("Europe/Istanbul")
# A Wednesday there, and still Tuesday in UTC.
NOW = datetime(2026, 1, 13, 22, 30, tzinfo=UTC)

LAST_DAYS = {
    "The code freeze ends on 9 February.": "02-09",
    "Deniz is on leave and comes back on 2 March.": "03-02",
    "Office closed Feb 2 - Feb 6.": "02-06",
    "Use the mirror until mid-March.": "03-15",
    "The discount applies through Q2.": "06-30",
    "Retry timeouts once. Ignore this note after Feb 3.": "02-03",
    "Don't merge into release/5.2 before February 10.": "02-10",
    "Kod dondurma 9 Şubat'ta bitiyor.": "02-09",
    "Şubat ortasına kadar yedek aynayı kullan.": "02-15",
    "No deploys until Friday.": "01-16",
    "dont merge to main till wednesday, CI is being moved": "01-14",
    "Freeze until next Friday": "01-23",
    "Ask Deniz about billing until next Monday.": "01-19",
    "Through 31 January, all releases need two approvals.": "01-31",
    "The discount code is valid until Feb 3rd, 2026.": "02-03",
    "Staging is read-only until Friday, 6 March. Use the sandbox.": "03-06",
    "Use the old endpoint until 2026-04-02": "04-02",
    "Paused until 02/25/2026": "02-25",
    "The waiver expires on the 5th of May.": "05-05",
    "No new dependencies until March.": "02-28",
    "Support answers slowly through March.": "03-31",
    "Hold reviews until the end of January": "01-31",
    "No hiring until the end of the quarter.": "03-31",
    "For the rest of the week, page Kim first.": "01-18",
    "This month only, invoices go to the Berlin office.": "01-31",
    "For the next two weeks the API is limited to 10 calls a second.": "01-28",
    "Skip the flaky test until tomorrow": "01-15",
    "Until Friday, every pull request needs two approvals.": "01-16",
    "No deploys after 15:00 until 2 February, as the pager was moved.": "02-02",
    "The office is closed from 19 to 23 January 2026.": "01-23",
    "Send invoices to the Berlin office. This applies until 1 March 2026.": "03-01",
    "9 Mart 2026'ya kadar her PR iki onay almalı.": "03-09",
    "Cumaya kadar canlıya çıkmayın.": "01-16",
    "CUMA GÜNÜNE KADAR main dalına dokunma": "01-16",
    "31 Ocak'a kadar tüm PR'lara iki onay gerekiyor.": "01-31",
    "20 ocağa kadar eski sunucuyu kullan": "01-20",
    "15.02.2026 tarihine kadar indirim geçerli.": "02-15",
    "Şubat sonuna kadar yeni bağımlılık eklenmeyecek.": "02-28",
    "Ay sonuna kadar nöbetçi Ece.": "01-31",
    "Bu hafta boyunca toplantılar çevrim içi yapılacak.": "01-18",
    "Önümüzdeki üç gün staging kapalı.": "01-17",
    "Haftaya salıya kadar yanıtları İngilizce yaz.": "01-20",
    "Yarına kadar testleri atla.": "01-15",
    "No deploys until Thurs.": "01-15",
    "Write to both tables until 1/22.": "01-22",
    "Code freeze until 15 February; after that merge as usual.": "02-15",
    "Kampanyanın son günü 17 Ocak.": "01-17",
    "Keep the old endpoint for another month.": "02-14",
    "Until Friday, run the full suite daily.": "01-16",
    "Ocak ayı sonuna kadar her gün yedek al.": "01-31",
}
NO_END = [
    "The certificate is valid until 6 August 2026.",
    "The domain expires on 6 August 2026.",
    "Route design questions through May.",
    "The freeze ran until 20 January and caused three incidents.",
    "The outage lasted until Friday, so we added a second region.",
    "Don't forget to renew the domain before 9 February.",
    "Alan adını 9 Şubat'tan önce yenilemeyi unutma.",
    "Leave refactors for another day.",
    "Every trial ends in 14 days.",
    "A temporary token is valid for 2 hours.",
    "The office is closed 2 - 6 February every year.",
    "Her ayın 20'sine kadar kira ödenir.",
    "Bugüne kadar hiç Kubernetes kullanmadım.",
    "İlk çeyreğin sonuna kadar bekle.",
    "The audit is on 3 March.",
    "Send the report by Friday.",
    "Support works Monday through Friday.",
    "The office is open Monday 9:00 until Friday 17:00.",
    "Each month, expenses can be filed until the end of the month.",
    "Until March we used Jenkins.",
    "The old API was supported until 31 January.",
    "The beta ran until 5 January.",
    "Valid until 2025-12-01.",
    "Use v1 until 31 January, then v2.",
    "Use v1 until 31 January. After that, use v2.",
    "We use pnpm everywhere. The npm mirror stays until Friday.",
    "Retry until the job succeeds.",
    "Deploys are allowed until 16:00.",
    "Paused until 03/04/2026.",
    "Payments go through May's account.",
    "The pool is open from June through September.",
    "Write `valid until Friday` in the banner.",
    "A is frozen until Friday and B until 3 March.",
    "Valid until 31 February.",
    "Denetim 3 Mart'ta yapılacak.",
    "Raporlar her hafta cumaya kadar gönderilir.",
    "Teklif en geç 20 Ocak'a kadar gönderilmeli.",
    "Mart'a kadar Jenkins kullanıyorduk.",
    "Destek pazartesiden cumaya kadar çalışır.",
    "Haftalık raporu çarşambaya kadar gönder.",
    "The company closes from 24 December to 2 January.",
    "Our fiscal year ends on 31 March.",
    "Masraflar ay sonuna kadar girilir.",
    "Dosyalar 10 MB'a kadar olabilir.",
]


@pytest.mark.parametrize(("text", "last_day"), LAST_DAYS.items())
def test_the_day_that_is_named_is_the_last(text, last_day):
    expected = datetime.fromisoformat(f"2026-{last_day} 23:59:59").replace(tzinfo=ZONE)
    assert end_in(text, now=NOW, zone=ZONE) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Locked until Friday at 5pm.",
        "Locked until 17:00 on Friday",
        "Locked until 2026-01-16 17:00.",
        "Locked until 2026-01-16T17:00",
        "Cuma 17:00'ye kadar kilitli",
    ],
)
def test_a_time_of_day_counts(text):
    assert end_in(text, now=NOW, zone=ZONE) == datetime(2026, 1, 16, 17, tzinfo=ZONE)


def test_every_month_and_weekday_is_known():
    def ends(names):
        return [end_in(f"{name}'a kadar bekle", now=NOW, zone=ZONE) for name in names.split(",")]

    months = "Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık".split()  # noqa: SIM905
    assert [at.month for at in ends(",".join(f"20 {m} 2026" for m in months))] == [*range(1, 13)]
    english = [f"Wait until 20 {datetime(2026, month, 1):%B} 2026" for month in range(1, 13)]
    assert [end_in(text, now=NOW, zone=ZONE).month for text in english] == [*range(1, 13)]
    weekdays = "Pazartesi,Salı,Çarşamba,Perşembe,Cuma,Cumartesi,Pazar"
    assert [at.weekday() for at in ends(weekdays)] == [*range(7)]


@pytest.mark.parametrize("text", NO_END)
def test_a_date_that_is_no_end_or_a_doubtful_one_sets_nothing(text):
    assert end_in(text, now=NOW, zone=ZONE) is None


def test_a_posted_or_learned_note_ends_in_the_workspaces_zone(cast, scripted):
    cast.configure(time_zone="Asia/Tokyo")
    answer = cast.agent.submit("No deploys until tomorrow")
    scripted.mark(words := "Answer in French until tomorrow", instruction=True)
    cast.agent.post("messages", channel="chat", thread="t", messages=[{"id": 1, "text": words}])
    run_jobs()
    [end] = {
        at.astimezone(ZoneInfo("Asia/Tokyo"))
        for at in Note.objects.values_list("expires_at", flat=True)
    }
    assert (end.hour, Note.objects.count()) == (23, 2) and "as its text says" in answer["message"]


def test_an_end_that_is_given_or_a_files_wording_is_not_read(cast):
    later = timezone.now() + timedelta(days=30)
    given = cast.agent.add("No deploys until tomorrow", expires_at=later.isoformat())
    cast.agent.post(
        "imports/notes", notes=[{"file": "a.md", "line": 1, "text": "Wait until Friday"}]
    )
    assert dict(Note.objects.values_list("pk", "expires_at")) == {given: later, given + 1: None}


def test_the_end_follows_an_edit_of_the_words_that_set_it(cast):
    note = cast.agent.add("No deploys until tomorrow")

    def days_left(**edit):
        cast.agent.patch(f"notes/{note}", **edit)
        return (end := Note.objects.get().expires_at) and (end - timezone.now()).days

    assert days_left(text="No deploys for the next 10 days") == 10
    assert days_left(text="No deploys without a review") is None
    assert days_left(text="No deploys until tomorrow") == 1
    assert days_left(expires_at=None) is None
    assert days_left(text="No releases until tomorrow") is None
