"""The morning mail, through a real mail server."""

from engine.operations.background import worker_for
from engine.operations.people.profile import Profile, update_profile
from tests.engine.delivery.test_worker import sent
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
numbering: "PO-{number:3}"
fields: {amount: {type: number}}
states:
  REVIEW: {kind: start, by: manager, due_in: 1h, outcomes: {APPROVED: {ends: complete}}}
test_people: {requester: {manager: boss}, boss: {}, orphan: {}}
"""


def wanting_a_digest(site, mail_server, name):
    live = Live(site, PROCESS)
    mail_server.set_up(site)
    update_profile(site, live[name], Profile("", f"{name}@example.org", False, "Asia/Seoul"))
    return live


def mail_after(site, clock, mail_server, **time):
    mail_server.messages.clear()
    clock.advance(**time)
    for _ in range(2):
        worker_for(site).run_once()
    return sent(mail_server)


def test_one_mail_comes_at_eight_with_what_still_waits(any_site, clock, mail_server):
    live = wanting_a_digest(any_site, mail_server, "boss")
    first, *_ = (live.start(title=title, data={"amount": 4242}) for title in ("Desk", "Chair", "Lamp"))
    live.decide(first, "boss", "APPROVED")
    assert mail_after(any_site, clock, mail_server, hours=13, minutes=59) == [], "It is 7:59 in Seoul."
    assert mail_after(any_site, clock, mail_server, minutes=1) == [("boss@example.org", "Waiting for you: 2 requests")]
    text = mail_server.messages[0].get_content()
    assert [word in text for word in ("Chair", "Lamp", "Overdue", "Desk", "4242")] == [True, True, True, False, False]
    assert "PO-002 Chair" in text
    assert len(mail_after(any_site, clock, mail_server, days=3)) == 1, "Missed mornings give one mail."


def test_nothing_is_sent_when_nothing_waits(site, clock, mail_server):
    wanting_a_digest(site, mail_server, "boss")
    assert mail_after(site, clock, mail_server, days=1) == []


def test_an_admin_who_takes_only_the_digest_still_hears_what_is_stuck(site, clock, mail_server):
    wanting_a_digest(site, mail_server, "admin").start("orphan", title="Desk")
    assert mail_after(site, clock, mail_server, days=1) == [("admin@example.org", "Waiting for you: 1 request")]
    assert "Stuck" in mail_server.messages[0].get_content()
