import pytest

from engine.operations.access import CONSOLE
from engine.operations.designs.processes import set_archived
from engine.operations.errors import Invalid
from engine.operations.people.members import add_members, remove_member
from engine.operations.people.profile import my_profile, update_profile
from engine.operations.people.users import set_active
from engine.operations.requests import acting, searching
from engine.operations.requests.opening import open_request
from engine.operations.requests.searching import Filters, find_requests, inbox_counts
from engine.operations.requests.starting import start_form, startable_processes
from engine.store.requests import finding
from tests.accounts import statements
from tests.engine.harness import one_state
from tests.live import Live

BY_RED = one_state("OK: {next: B}, NO: {next: END}", state="by: group:RED, due_in: 1d")


@pytest.fixture
def live(any_site, clock):
    return Live(any_site, BY_RED)


def test_membership_changes_the_inbox_at_once(live):
    stored = live.start()
    assert live.found("other", "waiting") == []
    add_members(live.site, CONSOLE, "P", "RED", ["other"])
    assert live.found("other", "waiting") == [stored.id]
    remove_member(live.site, CONSOLE, "P", "RED", "other")
    assert live.found("other", "waiting") == live.found("other") == []
    set_active(live.site, CONSOLE, "r1", False)
    assert live.found("r1") == []


@pytest.mark.parametrize("few", [2_000, 0], ids=["led by the condition", "led by the viewer"])
def test_each_filter_finds_just_its_requests_among_those_that_may_be_seen(live, clock, monkeypatch, few):
    monkeypatch.setattr(finding, "FEW", few)
    late = live.start(title="100% Café", entity="OID:1.2", data={"amount": "90.50", "memo": "노트북 구매"}).id
    clock.advance(days=2)
    closed = live.decide(live.start("other", title="1000 cups", data={"amount": 900, "size": "L"}), "r1", "NO").id
    onward = live.decide(live.start(entity="oid:1.2", data={"amount": 900}), "r2", "OK").id
    for filters, expected in (
        ({}, [onward, closed, late]),
        ({"process": "p", "state": "END"}, [closed]),
        ({"state": "A"}, [late]),
        ({"process": "OTHER"}, []),
        ({"status": "open"}, [onward, late]),
        ({"status": "complete", "state": "END"}, [closed]),
        ({"entity": "oid:1.2"}, [onward, late]),
        ({"entity": "oid:1"}, []),
        ({"fields": {"Amount": "90.5"}}, [late]),
        ({"fields": {"amount": "900.0", "size": "l"}}, [closed]),
        ({"fields": {"amount": "900"}, "entity": "oid:1.2"}, [onward]),
        ({"text": "100%"}, [late]),
        ({"text": "CAFÉ 노트"}, [late]),
        ({"text": "_"}, []),
        ({"overdue": True}, [late]),
        ({"overdue": True, "entity": "oid:1.2"}, [late]),
    ):
        assert live.found("admin", **filters) == expected, filters
        assert live.found("other", **filters) == [id_ for id_ in expected if id_ == closed], filters
    assert live.found("requester", "mine") == [onward, late]
    assert inbox_counts(live.site, live["requester"]) == {"waiting": 0, "mine": 2, "overdue": 1}


def test_words_match_the_requesters_name_as_it_is_today(live):
    theirs, _ = live.start("other", title="Laptop").id, live.start(title="Laptop")
    for name, expected in (("Zoë Park", [theirs]), ("Zoë Lee", [])):
        update_profile(live.site, live["other"], my_profile(live.site, live["other"])._replace(display_name=name))
        assert live.found("admin", text="laptop ZOË park") == expected
        assert live.found("requester", text="zoë") == []


def test_stuck_follows_todays_membership(any_site):
    live = Live(any_site, one_state("OK: {next: B}", state="by: group:EMPTY"))
    stored = live.start()
    assert live.found("admin", stuck=True) == [stored.id]
    add_members(any_site, CONSOLE, "P", "EMPTY", ["other"])
    assert live.found("admin", stuck=True) == []


def test_visible_to_follows_each_requests_own_version_and_data(any_site):
    live = Live(any_site, one_state("OK: {next: B}", "visible_to: [group:BLUE, manager, field:owner]", "edit: owner"))
    old = live.start(data={"owner": "r1"})
    acting.edit(any_site, live["admin"], old.id, {"owner": "r2"})
    live.publish(BY_RED.replace("group:RED", "admins"))
    live.start(data={"owner": "r2"})
    assert [live.found(name) for name in ("b1", "boss", "r2", "r1")] == [[old.id]] * 3 + [[]]


def test_pages_skip_and_repeat_nothing_among_candidates_that_do_not_count(live, monkeypatch):
    ids = [live.start("r1" if number % 8 else "requester").id for number in range(20)]
    monkeypatch.setattr(searching, "MAX_EXAMINED", 2)
    pages = [find_requests(live.site, live["r1"], "waiting", limit=2)]
    while pages[-1].next:
        pages.append(find_requests(live.site, live["r1"], "waiting", cursor=pages[-1].next, limit=2))
    assert [stored.id for page in pages for stored in page.items] == ids[::8][::-1]
    assert any(page.next and not page.items for page in pages)


def test_queries_do_not_grow_with_rows_and_counts_stop(live, monkeypatch):
    monkeypatch.setattr(searching, "MAX_COUNT", 9)
    stored = live.start(entity="oid:1")

    def queries():
        with statements(live.site) as seen:
            find_requests(live.site, live["r1"], "waiting")
            find_requests(live.site, live["admin"], "all", Filters(process="P", entity="oid:1"))
            open_request(live.site, live["admin"], stored.id)
            inbox_counts(live.site, live["r1"])
        return len(seen)

    queries()
    with_one = queries()
    for _ in range(30):
        acting.comment(live.site, live["admin"], stored.id, f"See {live.start(entity='oid:1').id}")
    assert queries() == with_one
    assert inbox_counts(live.site, live["r1"])["waiting"] == 10


def test_bad_input_is_refused_by_name(live):
    for about, settings in (
        ("cursor", {"cursor": "²"}),
        ("cursor", {"cursor": "9" * 5_000}),
        ("limit", {"limit": 0}),
        ("view", {"view": "theirs"}),
        ("status", {"filters": Filters(status="done")}),
        ("text", {"filters": Filters(text="a " * 9)}),
        ("entity", {"filters": Filters(entity="\0")}),
        ("fields", {"filters": Filters(fields={"memo": "\ud800"})}),
    ):
        with pytest.raises(Invalid) as error:
            find_requests(live.site, live["r1"], **settings)
        assert error.value.about == about


@pytest.mark.parametrize("started_by", ["anyone", "admins", "[group:blue, user:R1]"])
def test_the_list_of_what_one_may_start_agrees_with_the_engine(site, started_by):
    live = Live(site, one_state("OK: {next: B}", f"started_by: {started_by}"))
    for actor in live.actors.values():
        assert bool(startable_processes(site, actor)) == start_form(site, actor, "p").may_start
    set_archived(site, CONSOLE, "P", True)
    assert not any(startable_processes(site, actor) for actor in live.actors.values())
