"""Whose language a page, a mail and a job are in, and searching in Korean and Japanese."""

import pytest

from engine.definition.spec.places import Place
from engine.messages import read_in
from engine.operations.access import CONSOLE
from engine.operations.background import worker_for
from engine.operations.designs import planted_faults, saved_tests
from engine.operations.designs.processes import open_process
from engine.operations.designs.reviewing.comments import start_thread
from engine.operations.designs.transfer import import_document
from engine.operations.jobs import running
from engine.operations.people import members
from engine.operations.people.accounts import add_user
from engine.operations.people.people_file.importing import import_people
from engine.operations.people.profile import Profile, update_profile
from engine.operations.people.signing_in.links import ask_for_reset
from engine.operations.people.teams.keeping import create_team
from engine.operations.people.users import Details, invite_user
from tests.engine.harness import document
from tests.studio.browsing import PASSWORD
from tests.studio.requests.conftest import office_for  # noqa: F401
from tests.studio.test_every_page import english_in, english_words
from tests.studio.what_if.test_what_if import sent

pytest_plugins = ["tests.servers"]

# The design's own words are Korean and Japanese, so whatever is left in small letters is English.
WITH_TRACKS = """
label: 신규입사 入社手続
fields: {재택: {type: boolean}, 첫날: {type: date}}
groups: {전산: {}}
activities: {알림: {type: email, to: requester}}
states:
  부서결재:
    kind: start
    line: [manager, "user:other"]
    due_in: 1h
    outcomes: {승인: {next: [next_in_line, {to: 준비, otherwise: true}], then: 알림}, 반려: {ends: denied}}
  준비:
    tracks:
      장비: {states: {機材発注: {kind: start, by: "group:전산", outcomes: {完了: {ends: complete}}}}}
      자리:
        when: {재택: {eq: false}}
        states: {배정: {kind: start, by: manager, outcomes: {完了: {ends: complete}, 불가: {ends: denied}}}}
    outcomes:
      끝: {after: 0, when: {tracks: {all: complete}}, ends: complete}
      실패: {after: 0, when: {tracks: {any: denied}}, ends: denied}
test_people: {requester: {manager: boss}, boss: {}, other: {groups: [전산]}, spare: {}}
"""


def language_of(client, asked, url="/processes"):
    return client.page(url, headers={"Accept-Language": asked}).html["lang"]


@pytest.mark.parametrize(
    ("asked", "language"),
    [("de-AT,en;q=0.5", "de"), ("en-US,de;q=0.9", "en"), ("fi,DE;q=0.1", "de"), ("de;q=0", "en"), ("*", "en")],
)
def test_a_page_is_in_the_first_language_of_the_browsers_that_we_have(other_language, visitor, asked, language):
    assert language_of(visitor(), asked, "/sign-in") == language


def test_the_profile_decides_except_where_people_sign_in(other_language, owner):
    offered = owner.page("/profile").select("[name=language] option")
    assert [each.text for each in offered] == ["As my browser asks", "English", "Deutsch"]
    assert owner.post("/profile", data={"language": "fi"}).status_code == 422
    assert "⟦SAVED.⟧" in owner.post("/profile", data={"language": "de"}, follow_redirects=True).text
    assert (language_of(owner, "en"), language_of(owner, "en", "/forgot-password")) == ("de", "en")
    owner.post("/profile", data={"language": "en"})
    assert language_of(owner, "de") == "en"
    owner.post("/profile", data={"language": ""})
    assert language_of(owner, "de") == "de"


def test_each_mail_is_wholly_in_its_readers_language(other_language, office_for, mail_server, clock):  # noqa: F811
    office = office_for(WITH_TRACKS)
    site, live = office.site, office.live
    mail_server.set_up(site)
    for name in ("requester", "admin", "other"):
        language_of(office[name], other_language)
    update_profile(site, live["boss"], Profile("", "boss@example.org", True, "Asia/Seoul", other_language))
    update_profile(site, live["other"], Profile("", "other@example.org", True, language="en"))
    with read_in(other_language):
        invite_user(site, CONSOLE, "invited", Details("", "invited@example.org"))
        import_people(site, CONSOLE, b"name,email\nLISTED,listed@example.org", "people.csv", invite=True)
    ask_for_reset(site, "boss", "")
    members.grant_role(site, CONSOLE, "P", "tester", ["spare"])
    start_thread(site, live["spare"], "P", Place("state", "준비"), "왜")
    first, *_ = (live.start(by, title="하나") for by in ("requester", "requester", "spare"))
    for deed in (lambda: live.decide(first, "boss", "승인", note="예"), lambda: clock.advance(days=1), lambda: None):
        for _ in range(2):
            worker_for(site).run_once()
        deed()
    mails = [
        (mail["to"].partition("@")[0], f"{mail['subject']}\n{mail.get_content()}") for mail in mail_server.messages
    ]
    assert {to for to, _ in mails} == {"boss", "requester", "other", "admin", "invited", "listed"}
    assert [text for to, text in mails if to == "other" and "⟦" in text] == []
    assert [text for to, text in mails if to != "other" and english_words(text)] == []


def test_tracks_and_what_jobs_find_have_no_untranslated_text(other_language, office_for):  # noqa: F811
    office = office_for(WITH_TRACKS)
    site, live, admin = office.site, office.live, office["admin"]
    started = live.start(title="하나", data={"재택": False, "첫날": "2024-05-01"})
    for name in ("boss", "other"):
        live.decide(started, name, "승인")
    live.draft(WITH_TRACKS.replace("1h", "2bd").replace("{ends: complete}, 불가", "{}, 불가"))
    admin.environ_base["HTTP_ACCEPT_LANGUAGE"] = other_language
    with read_in(other_language):
        planted_faults.fault_report(site, live["admin"], open_process(site, live["admin"], "P"))
    tabs = (
        "design?at=준비",
        "design?at=track:준비/자리",
        "diagram",
        "table",
        "tests",
        "tests/faults",
        "try",
        "publish",
    )
    urls = [f"/processes/P/{page}" for page in (*tabs, "status", "insights", "export.html")]
    left = {
        url: english_in(admin.get(url, follow_redirects=True).text)
        for url in (*urls, "/requests/1", "/requests/1/record")
    }
    assert {url: words for url, words in left.items() if words} == {}


def test_a_simulation_has_no_untranslated_text(other_language, office_for, monkeypatch):  # noqa: F811
    monkeypatch.setattr(running, "PATIENCE_SECONDS", 60)
    admin = office_for(WITH_TRACKS)["admin"]
    admin.environ_base["HTTP_ACCEPT_LANGUAGE"] = other_language
    answer = sent(admin, {}).text
    assert "<table" in answer.partition('id="results"')[2]
    assert english_in(answer) == set()


def test_written_tests_are_named_in_the_owners_language(site, owner):
    import_document(site, owner.actor, document("states: {접수: {kind: start, outcomes: {승인: {ends: complete}}}}"))
    with read_in("ja"):
        names = list(saved_tests.write_tests(site, owner.actor, "P").scenarios)
    assert names
    assert [name for name in names if english_words(name)] == []


@pytest.mark.parametrize(("word", "whole"), [("결재", "부서결재"), ("発注", "機材発注")])
def test_every_search_box_finds_a_word_of_two_characters(site, signed_in, word, whole):
    root = signed_in("root", admin=True)
    import_document(site, root.actor, document(WITH_TRACKS.replace("신규입사 入社手続", whole)))
    add_user(site, CONSOLE, "kim", PASSWORD, display_name=whole)
    create_team(site, CONSOLE, whole, ["kim"])
    root.post("/processes/P/people/add?group=전산", data={"name": "kim"})
    boxes = ["/processes", "/admin/users", "/admin/teams", "/admin/teams/1", "/admin/audit", "/library/states/"]
    for url in (*boxes, "/processes/P/design", "/processes/P/table"):
        hits = [str(root.page(url, query_string={"q": text}).main).count(whole) for text in (word, "없음")]
        assert hits[0] > hits[1], url
    assert whole in str(root.get("/people/search", query_string={"q": word}).json)
