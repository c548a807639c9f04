"""An email activity that goes to the address in a field."""

import pytest

from engine.operations.background import worker_for
from engine.operations.people.profile import note_browsers_language
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
fields: {contact: {type: email}}
activities: {TELL: {type: email, to: [field:contact, manager], subject: "About {title}", text: "Dear {contact}"}}
states:
  REVIEW: {kind: start, by: manager, on_enter: TELL, outcomes: {DONE: {next: CLOSED}}}
  CLOSED: {kind: complete}
test_people: {requester: {manager: boss}, boss: {}, kim@example.org: {}}
"""


def delivered(site, mail_server, contact):
    live = Live(site, PROCESS)
    mail_server.set_up(site)
    live.start(title="Chairs", data={"contact": contact})
    worker_for(site).run_once()
    return mail_server.messages


@pytest.mark.parametrize(
    ("typed", "reached"),
    [("o'neil@example.net",) * 2, ("info@straße.example", "info@xn--strae-oqa.example"), ("kim@example.org",) * 2],
    ids=["plain", "foreign domain", "also a user's name"],
)
def test_it_reaches_the_address_once_with_only_what_the_activity_says(site, mail_server, typed, reached):
    messages = delivered(site, mail_server, typed)
    [outside] = (message for message in messages if message["To"] == reached)
    [to_boss] = (message for message in messages if message is not outside)
    assert (outside["Subject"], outside.get_content().strip()) == ("About Chairs", f"Dear {typed}")
    assert "is waiting for you" in to_boss.get_content()


def test_a_blank_address_gets_nothing(site, mail_server):
    assert [message["To"].partition("@")[0] for message in delivered(site, mail_server, None)] == ["boss"]


def test_yes_and_no_are_in_each_users_language_and_outside_in_the_requesters(site, mail_server):
    design = PROCESS.replace("{type: email}}", "{type: email}, rush: {type: boolean}}")
    live = Live(site, design.replace("{title}", "{rush}").replace("Dear {contact}", "{rush} {unknown}"))
    mail_server.set_up(site)
    note_browsers_language(site, live["requester"], "ko")
    live.start(data={"contact": "lee@example.net", "rush": True})
    worker_for(site).run_once()
    sent = {each["To"][:3]: (each["Subject"], each.get_content().splitlines()[0]) for each in mail_server.messages}
    assert sent == {"lee": ("About 예", "예 {unknown}"), "bos": ("About Yes", "Yes {unknown}")}
