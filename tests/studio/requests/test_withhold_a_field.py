"""What the reader's view of a request withholds reaches them in no way."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from engine.operations.background import worker_for
from engine.operations.data_out.exporting import FILE_NAMES
from engine.operations.people.tokens import create_token
from engine.operations.requests import acting
from engine.operations.requests.attachments import upload_file
from engine.operations.requests.opening import get_request
from engine.store.requests.attachments import read_reference
from tests.english import ROOT
from tests.servers import eventually
from tests.studio.requests.office import html, words

pytest_plugins = ["tests.servers"]

SECRET = "zx99"
PAYROLL = """
visible_to: "user:r2"
fields:
  memo: {}
  account: {visible_to: ["user:r2", "user:r3"]}
  slip: {type: file, visible_to: ["user:r2", "user:r3"]}
  amount: {type: number}
activities:
  TELL: {type: email, to: "group:RED", subject: "Pay {account}", text: "To {account}"}
  PLAIN: {type: email, to: "group:RED", subject: "Plain news", text: "About {memo}"}
  NOTE: {type: note, text: "Goes to {account}"}
  CALL: {type: webhook, endpoint: bank}
  COPY: {type: set_field, field: amount, value: "{account}"}
states:
  REVIEW: {kind: start, by: manager, outcomes: {APPROVED: {next: PAY}}}
  PAY: {by: "group:RED", edit: [memo, account, slip], on_enter: [TELL, PLAIN, NOTE, CALL, COPY],
        outcomes: {PAID: {next: DONE}}}
  DONE: {kind: complete}
"""


@pytest.fixture
def payroll(office_for, mail_server):
    """Two fields are kept from r1, and not from r2 or r3."""
    office = office_for(PAYROLL)
    site, live = office.site, office.live
    mail_server.set_up(site, "http://localhost")
    office.slip = upload_file(site, live["requester"], f"{SECRET}.txt", BytesIO(SECRET.encode()))
    office.request = live.start(data={"memo": "Plain", "account": f"{SECRET}-old", "slip": [office.slip]})
    live.decide(office.request, "boss", "APPROVED")
    acting.edit(site, live["r3"], office.request.id, {"account": f"{SECRET}-new"})
    return office


def api_of(office, name):
    headers = {"Authorization": f"Bearer {create_token(office.site, office.live[name], 'test')}"}
    return lambda path, **body: office.visitor().open(
        f"/api/v1{path}", method="POST" if body else "GET", json=body or None, headers=headers
    )


def shows_the_secret(response):
    content = response.data
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as workbook:
            content = b"".join(map(workbook.read, workbook.namelist()))
    return SECRET.encode() in content


def everything_read_by(office, name):
    """By address. A decision comes last, as it closes the request."""
    client, api, number = office[name], api_of(office, name), office.request.id
    key, stale = read_reference(office.slip).key, office.form(name, office.request)
    pages = [f"/requests/{number}{rest}" for rest in ("", "?before=9", "/diagram")]
    pages += ["/requests", "/requests?view=all&process=P", f"/requests/files/{key}", "/processes/P/insights"]
    pages += [f"{under}/data/{file}" for under in ("/requests", "/processes/P/insights") for file in FILE_NAMES]
    calls = [f"/requests/{number}", f"/requests/{number}/history", "/requests", "/inbox", f"/files/{key}"]
    calls += ["/processes/P/insights", *(f"/processes/P/data?file={file}" for file in FILE_NAMES)]
    found = {url: client.get(url) for url in pages} | {f"API {path}": api(path) for path in calls}
    acting.edit(office.site, office.live["r3"], number, {"account": f"{SECRET}-{name}"})
    found["a stale form"] = stale.send(outcome="PAID")
    found["API note"] = api(f"/requests/{number}/notes", text="Seen")
    return found


def test_a_withheld_field_is_on_no_page_answer_or_export(payroll):
    withheld, whole = (everything_read_by(payroll, name) for name in ("r1", "r2"))
    assert [place for place, answer in withheld.items() if shows_the_secret(answer)] == []
    assert {place for place, answer in withheld.items() if answer.status_code != whole[place].status_code} == {
        place for place in whole if "/files/" in place
    }
    # The same places do show it to a colleague, but for those that hold no data.
    without_data = re.compile(r"diagram|visits\.|rows\.|insights$|^/requests(\?|$)")
    assert [place for place, answer in whole.items() if not shows_the_secret(answer)] == list(
        filter(without_data.search, whole)
    )
    assert words(html(withheld[f"/requests/{payroll.request.id}"]), "#details dl") == "Memo Plain"


@pytest.mark.parametrize("filters", [{"text": SECRET}, {"process": "P", "fields": {"account": f"{SECRET}-new"}}])
def test_a_search_does_not_tell_what_it_holds(payroll, filters):
    assert (payroll.live.found("r1", **filters), payroll.live.found("r2", **filters)) == ([], [payroll.request.id])


def test_deciding_leaves_it_as_it_is(payroll):
    payroll.form("r1", payroll.request).send(outcome="PAID")
    request = get_request(payroll.site, payroll.live["r2"], payroll.request.id).request
    assert (request.status, request.data["account"], len(request.data["slip"])) == ("complete", f"{SECRET}-new", 1)


def test_mail_does_not_quote_it(payroll, mail_server):
    def mail_to(name):
        return [str(each) for each in mail_server.messages if name in each["To"]]

    with worker_for(payroll.site, 0.01):
        eventually(lambda: len(mail_to("r1")) == len(mail_to("r2")) == 2)
    assert (SECRET in "".join(mail_to("r1")), SECRET in "".join(mail_to("r2"))) == (False, True)
    assert "About Plain" in "".join(mail_to("r1"))


def test_nothing_that_shows_a_request_reaches_behind_the_view():
    """A dry run holds only what its own reader made up."""
    behind = re.compile(
        r"\b(Situation|StoredRequest|RequestRow|HistoryRow|stored_request|load_request|load_row|load_events|carry_out)\b"
        r"|(?<!\brun)\.situation\b|\._(whole|histories)\b|(view|found|item)\._stored\b"
    )
    folders = ("studio", "engine/operations/data_out", "engine/insights")
    files = [file for each in folders for file in (ROOT / each).rglob("*") if file.suffix in (".py", ".html")]
    assert len(files) > 100
    assert [(file.name, found[0]) for file in files if (found := behind.search(file.read_text("utf-8")))] == []


def test_a_request_is_stuck_if_a_needed_field_is_hidden_from_its_deciders(office_for):
    office = office_for("""
fields: {grade: {at_start: false, visible_to: user:hr}}
states: {REVIEW: {kind: start, by: manager, outcomes: {GRADED: {edit: grade, require: grade, ends: complete}}}}
test_people: {requester: {manager: boss}, boss: {}, hr: {}, other: {manager: hr}}
""")
    stuck, _ = office.live.start(), office.live.start("other")
    assert office.live.found("admin", stuck=True) == [stuck.id]
