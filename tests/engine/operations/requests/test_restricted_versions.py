"""A restricted field through later versions, changes of people, and the tools that replay a history."""

from dataclasses import replace
from io import BytesIO

import pytest

from engine.operations.access import CONSOLE
from engine.operations.administration.stuck_requests import troubled_processes
from engine.operations.administration.verifying import verify_requests
from engine.operations.errors import NotFound
from engine.operations.people import members
from engine.operations.requests import acting, searching
from engine.operations.requests.attachments import download_file, upload_file
from engine.operations.requests.opening import open_request
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.redesigning.replay import replay_recent
from engine.operations.requests.searching import Filters, find_requests
from engine.operations.requests.unfinished import copy_request
from engine.run.history.events import GainedView
from engine.scenarios.playing.cast import cast_of, people_of
from engine.store.requests.attachments import read_reference
from tests.engine.harness import one_state
from tests.live import Live

RED = ', visible_to: "group:RED"'


def design(readers=RED, more="", hook="", fields="account: {type: textREADERS}, slip: {type: fileREADERS}, "):
    settings = f"""
        visible_to: anyone
        fields: {{{fields.replace("READERS", readers)}memo: {{}}{more}}}
        activities:
          TELL: {{type: email, to: "user:b1", text: "To {{account}}"}}
          CALL: {{type: webhook, endpoint: erp{hook}}}"""
    return one_state("OK: {next: B}", settings, "by: anyone, edit: [account, memo], on_enter: [TELL, CALL]")


def started(site, source):
    live = Live(site, source)
    slip = upload_file(site, live["requester"], "zx99.txt", BytesIO(b"zx99"))
    live.key_of_slip, live.id = read_reference(slip).key, live.start(data={"account": "zx99-old", "slip": [slip]}).id
    acting.edit(site, live["r1"], live.id, {"account": "zx99-new"})
    return live


def migrate(live, source, by="admin"):
    live.publish(source)
    version = open_request(live.site, live["admin"], live.id).version
    return migrate_requests(live.site, live[by], "P", version, version + 1, keep_votes=False)


def told(live, reader):
    """Which of the two values, and whether the file."""
    view = open_request(live.site, live[reader], live.id)
    found = [each for each in ("old", "new") if f"zx99-{each}" in str((view.request, view.history))]
    try:
        return [*found, download_file(live.site, live[reader], live.key_of_slip).name]
    except NotFound:
        return found


ALL = ["old", "new", "zx99.txt"]


def test_a_later_restriction_covers_a_request_and_its_past_once_it_is_migrated(site):
    live = started(site, design(""))
    live.publish(design())
    assert told(live, "b1") == ALL
    migrate_requests(site, live["admin"], "P", 1, 2, keep_votes=False)
    assert (told(live, "b1"), told(live, "r2"), live.found("b1", text="zx99")) == ([], ALL, [])


def test_a_value_stays_hidden_when_its_field_is_removed_and_comes_back(site):
    live = started(site, design())
    assert migrate(live, design(fields="")).migrated
    assert (told(live, "admin"), told(live, "r2"), live.found("admin", text="zx99")) == ([], ALL, [])
    assert replay_recent(site, live["admin"], "P").replayed == 0
    assert migrate(live, design("")).migrated
    assert told(live, "admin") == []
    assert [verdict[1:] for verdict in verify_requests(site)] == [([], "")]


@pytest.mark.parametrize(
    "later",
    [
        design(""),
        design(', visible_to: ["group:RED", admins]'),
        design(hook=", fields: account"),
        design(more=", count: {type: number, computed: {sum: [amount]}, visible_to: admins}"),
    ],
)
def test_nobody_gives_away_by_migration_what_they_may_not_see(site, later):
    amount = 'memo: {}, amount: {type: number, visible_to: "group:RED"}'
    live = started(site, design().replace("memo: {}", amount))
    (reason,) = migrate(live, later.replace("memo: {}", amount)).reasons.values()
    assert "to more readers, and you may not see it" in reason
    assert told(live, "admin") == []


def test_a_reader_can_free_its_value_but_not_the_earlier_ones(site):
    live = started(site, design())
    members.grant_role(site, live["admin"], "P", "admin", ["r2"])
    assert migrate(live, design(""), by="r2").migrated
    assert told(live, "b1") == ["new", "zx99.txt"]


def test_anyone_migrates_to_the_same_readers_or_fewer(site):
    wide = ', visible_to: ["group:RED", manager]'
    live = started(site, design(wide, hook=", fields: account"))
    assert migrate(live, design(wide, ", more: {}", ", fields: account")).migrated
    assert migrate(live, design()).migrated


def test_a_preview_does_not_say_which_hidden_field_does_not_fit(site):
    live = started(site, design())
    report = migrate(live, design().replace("account: {type: text", "account: {type: number"))
    assert list(report.reasons.values()) == ["A field that you may not see stands in the way."]


def test_an_admin_who_makes_themselves_a_reader_is_noted_in_the_history(site):
    live = started(site, design())
    members.add_members(site, live["admin"], "P", "RED", ["admin"])
    assert told(live, "admin") == ALL
    assert [e.actor for e in open_request(site, live["b1"], live.id).history if isinstance(e, GainedView)] == ["admin"]


def test_verifying_follows_an_edit_by_someone_who_is_no_reader_any_more(site):
    live = started(site, design(', visible_to: "user:r1"'))
    live.set_people(
        replace(people := people_of(live.process, cast_of(live.process)), active=people.active - {"r1"}), True
    )
    assert [verdict[1:] for verdict in verify_requests(site)] == [([], "")]


def test_a_copy_has_only_what_its_maker_sees(site):
    live = started(site, design())
    copies = [str(copy_request(site, live[name], live.id)) for name in ("requester", "r2")]
    assert [each.count("zx99") for each in copies] == [0, 2]


def test_a_replay_leaves_out_requests_that_hide_something(site):
    live = started(site, design())
    members.grant_role(site, live["admin"], "P", "tester", ["r2"])
    assert [replay_recent(site, live[name], "P").replayed for name in ("admin", "r2")] == [0, 1]


@pytest.mark.parametrize("filters", [Filters(text="zx99"), Filters(process="P", fields={"account": "zx99"})])
def test_pages_and_cursors_do_not_tell_of_a_hidden_match(site, monkeypatch, filters):
    live = Live(site, design())
    monkeypatch.setattr(searching, "MAX_EXAMINED", 2)
    for _ in range(5):
        live.start(data={"account": "zx99"})
    assert find_requests(site, live["b1"], "all", filters) == ([], None)
    assert find_requests(site, live["r1"], "all", filters).next


def test_a_cursor_does_not_stop_at_a_hidden_match(site):
    live = Live(site, design())
    ids = [live.start(data={key: "zx99"}).id for key in ("memo", "account", "memo")]
    assert find_requests(site, live["b1"], "all", Filters(text="zx99"), limit=1).next == str(ids[2])


def test_the_stuck_requests_do_not_name_the_person_in_a_restricted_field(site):
    live = Live(site, one_state('OK: {by: "field:who", next: B}', f"fields: {{who: {{type: person{RED}}}}}"))
    live.start(data={"who": "other"})
    people = people_of(live.process, cast_of(live.process))
    live.set_people(replace(people, active=people.active - {"other"}), exactly=True)
    (trouble,) = troubled_processes(site, CONSOLE)
    assert [cause.kind for cause, _ in trouble.causes] == ["other"]
