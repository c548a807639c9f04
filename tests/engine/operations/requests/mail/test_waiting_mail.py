from datetime import timedelta

from engine.operations.access import CONSOLE
from engine.operations.background import worker_for
from engine.operations.people.absences import add_absence
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.run.commands import Move
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
label: Leave
calendar: {timezone: Asia/Seoul}
fields: {diagnosis: {type: text}}
states:
  REVIEW: {kind: start, by: manager, due_in: 1d, description: Check the dates., outcomes: {RETURNED: {next: REWORK}}}
  REWORK: {by: requester, outcomes: {SENT: {next: REVIEW}}}
test_people: {requester: {manager: boss}, boss: {}}
"""


def test_it_says_what_is_asked_by_whom_and_by_when_and_holds_no_field_values(site, clock, mail_server):
    live = Live(site, PROCESS)
    mail_server.set_up(site)
    stored = live.start(title="Two weeks off", data={"diagnosis": "Private"})
    worker_for(site).run_once()
    live.decide(stored, "boss", "RETURNED", note="Which weeks?")
    worker_for(site).run_once()
    asked, returned = (message.get_content().splitlines() for message in mail_server.messages)
    url = f"https://waypost.test/requests/{stored.id}"
    assert list(filter(None, asked))[:-1] == [
        "“Two weeks off” is waiting for you in Review.",
        "Check the dates.",
        "Process: Leave",
        "Started by: requester",
        "Due: Tue 09 Jan 2024, 18:00 KST",
        url,
    ]
    assert "boss chose Returned: “Which weeks?”" in returned
    assert not any(b"Private" in raw for raw in mail_server.raw)


TRACKS = """
states:
  PREPARE:
    kind: start
    tracks:
      IT:
        states:
          ORDER: {kind: start, by: "user:it", outcomes: {ORDERED: {next: SET_UP}}}
          SET_UP: {by: "user:it", outcomes: {READY: {ends: complete}}}
      DESK:
        states:
          ASSIGN: {kind: start, by: manager, due_in: 1d, outcomes: {ASSIGNED: {ends: complete}}}
    outcomes: {READY: {after: 0, when: {tracks: {all: complete}}, next: DONE}}
  DONE: {kind: complete}
test_people: {requester: {manager: boss}, boss: {}, it: {}}
"""


def test_each_track_finds_and_tells_its_own_people_once(site, clock, mail_server):
    live = Live(site, TRACKS)
    mail_server.set_up(site)
    stored = live.start(title="Kim")
    assert live.found("it", "waiting") == live.found("boss", "waiting") == [stored.id]
    tell_newly_waited(site)
    clock.advance(days=2)
    assert live.found("admin", "overdue") == [stored.id]
    live.send(stored, Move("admin", "IT/SET_UP", "In stock"))
    worker_for(site).run_once()
    assert sorted((mail["To"], mail.get_content().splitlines()[0]) for mail in mail_server.messages) == [
        ("boss@example.org", "“Kim” is waiting for you in Desk › Assign."),
        ("it@example.org", "“Kim” is waiting for you in It › Set up."),
    ]


def test_it_names_both_a_stand_in_and_the_absent_person(site, mail_server):
    live = Live(site, PROCESS.replace("boss: {}", "boss: {}, deputy: {}"))
    mail_server.set_up(site)
    add_absence(site, CONSOLE, "boss", "deputy", site.now(), site.now() + timedelta(days=1))
    live.decide(live.start(), "deputy", "RETURNED")
    worker_for(site).run_once()
    assert "deputy (standing in for boss) chose Returned." in mail_server.messages[-1].get_content()
