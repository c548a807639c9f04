"""Starting, deciding, editing, searching, and files."""

from tests.accounts import statements
from tests.studio.api.samples import APPROVAL


def test_a_request_is_answered_whole(api, clock):
    data = {"amount": 5, "day": "2024-02-29", "urgent": False, "memo": "의자"}
    at = api.start(title="Chairs", entity="oid:1", data=data)
    clock.advance(hours=1)
    decided = api["boss"].post(f"{at}/decisions", APPROVAL | {"qualifier": "GLADLY", "note": "Fine", "due": "2h"})
    nine, ten, noon = (f"2024-01-08T{hour}:00:00Z" for hour in ("09", "10", "12"))
    untaken = {"outcome": None, "qualifier": None, "stopped": False}
    taken = untaken | {"outcome": "APPROVED", "qualifier": "GLADLY"}
    assert decided.json == api["requester"].get(at).json
    assert decided.json == {
        "id": 1,
        "lines": {},
        "process": "P",
        "version": 1,
        "state": "VOTE",
        "active": [],
        "tracks": {},
        "status": "open",
        "revision": 2,
        "data": data,
        "title": "Chairs",
        "reference": None,
        "entity": "oid:1",
        "requester": "requester",
        "stakeholders": [],
        "due": noon,
        "offered": ["AGREED"],
        "waiting_for": ["both", "r1", "r2", "r3"],
        "visits": [
            {"state": "REVIEW", "started_at": nine, "ended_at": ten, "due": None, "note": "Fine", "ending": None}
            | taken,
            {"state": "VOTE", "started_at": ten, "ended_at": None, "due": noon, "note": "", "ending": None} | untaken,
        ],
    }


def test_a_number_comes_back_digit_for_digit(api):
    for number in ("0.1", "5000.10", "0.00000010", "-7", "9" * 40, "1234567890123456789.000000000000000001"):
        started = api["requester"].post("/requests", b'{"process": "P", "data": {"amount": %s}}' % number.encode())
        at = f"/requests/{started.json['id']}"
        for answer in (started, api["boss"].get(at), api["boss"].get(f"{at}/history"), api["boss"].get("/inbox")):
            assert f'"data":{{"amount":{number}}}' in answer.text


def test_each_refusal_has_its_status_and_changes_nothing(api):
    at = api.start()
    before = api["boss"].get(at).json
    for name, change, refusal in [
        ("boss", {"revision": 0}, (409, "stale")),
        ("boss", {"revision": 2}, (409, "stale")),
        ("boss", {"revision": None}, (422, "invalid_value")),
        ("boss", {"revision": True}, (422, "invalid_value")),
        ("boss", {"revision": "1"}, (422, "invalid_value")),
        ("requester", {}, (403, "not_allowed")),
        ("boss", {"outcome": "AGREED"}, (422, "not_offered")),
        ("boss", {"data": {"urgent": True}}, (422, "read_only")),
        ("boss", {"data": {"amount": {"a": 1}}}, (422, "invalid_value")),
        ("boss", {"outcome": "REJECTED", "next": None}, (422, "missing_value")),
        ("boss", {"next": "REFUSED"}, (422, "bad_choice")),
        ("boss", {"next": None}, (422, "choice_needed")),
        ("boss", {"due": "soon"}, (422, "invalid_value")),
        ("boss", {"due": "2030-01-01T09:00"}, (422, "invalid_value")),
        ("boss", {"notes": "misspelt"}, (422, "invalid_value")),
    ]:
        answer = api[name].post(f"{at}/decisions", APPROVAL | change)
        assert (answer.refusal, list(answer.json)) == (refusal, ["code", "message"]), change
    assert api["boss"].get(at).json == before


def test_nothing_is_changed_without_a_revision(api):
    at = api.start()
    for name, path, body in [
        ("boss", "decisions", {"outcome": "APPROVED", "next": "DONE"}),
        ("boss", "edits", {"data": {"amount": 1}}),
        ("admin", "moves", {"state": "DONE", "note": "-"}),
        ("admin", "handovers", {"seat": "boss", "to": "r1", "note": "-"}),
    ]:
        missing = api[name].post(f"{at}/{path}", body)
        assert missing.refusal == (422, "missing_value") and "revision" in missing.json["message"]
        assert api[name].post(f"{at}/{path}", body | {"revision": 7}).refusal == (409, "stale")


def test_a_body_that_cannot_be_read_is_refused(api):
    inside = b'{"process": "P", "data": {"amount": %s}}'
    for body in (b"", b"{", b"\xff", *(inside % bad for bad in (b"NaN", b'"\\ud800"', b'"\xff"', b"[" * 100_000))):
        assert api["requester"].post("/requests", body).refusal == (400, "bad_request")
    for number in (b"1e999", b"1e" + b"9" * 30, b"9" * 5_000, b'"\\u0000"'):
        assert api["requester"].post("/requests", inside % number).status_code in (400, 422)
    for depth in range(850, 1_000, 10):  # Deep enough to be read, and then too deep to be shown in a message.
        assert api["requester"].post("/requests", inside % (b"[" * depth + b"]" * depth), key="k").status_code == 400
    assert api["requester"].post("/requests", b" " * 9_000_000).refusal == (413, "too_large")
    assert api["requester"].post("/requests", {"process": "NONE"}).refusal == (404, "not_found")


def test_the_history_tells_edits_notes_and_interventions(api):
    at = api.start()
    assert api["boss"].post(f"{at}/edits", {"revision": 1, "data": {"amount": None}}).json["data"] == {}
    api["requester"].post(f"{at}/notes", {"text": "Any news?"})
    handover = {"revision": 2, "seat": "boss", "to": "r1", "note": "On leave"}
    assert api["boss"].post(f"{at}/handovers", handover).refusal == (403, "not_allowed")
    assert api["admin"].post(f"{at}/handovers", handover).json["waiting_for"] == ["r1"]
    assert api["admin"].post(f"{at}/stakeholders", {"people": ["other"]}).json["stakeholders"] == ["other"]
    moved = api["admin"].post(f"{at}/moves", {"revision": 2, "state": "DONE", "note": "Agreed by phone"}).json
    assert (moved["visits"][0]["outcome"], moved["visits"][0]["note"]) == (None, "Agreed by phone")
    history = api["other"].get(f"{at}/history").json["items"]
    types = ["started", "entered", "edited", "commented", "handed_over", "stakeholders_changed", "moved", "entered"]
    assert [each["type"] for each in history] == types
    assert (history[2]["changes"], history[3]["text"]) == ({"amount": None}, "Any news?")


def test_search_filters_and_pages(api, clock):
    for number in range(1, 6):
        api.start(title=f"Order no{number}", entity=f"oid:{number}", data={"amount": number})
    api["boss"].post("/requests/2/decisions", APPROVAL | {"due": "2024-01-08T19:00:00+09:00"})
    api["boss"].post("/requests/3/decisions", APPROVAL | {"next": "DONE"})
    clock.advance(hours=2)

    def found(path="/requests", **query):
        return [item["id"] for item in api["boss"].get(path, **query).json["items"]]

    assert (found(), found("/inbox"), found(view="mine")) == ([5, 4, 3, 2, 1], [5, 4, 1], [])
    assert found(process="p", state="VOTE") == found(overdue="true") == found(view="overdue") == [2]
    assert found(status="complete") == found(entity="oid:3") == found(**{"fields[amount]": "3.0"}) == [3]
    assert (found("/inbox", text="no4"), found(stuck="true")) == ([4], [])
    first = api["boss"].get("/inbox", limit=2).json
    last = api["boss"].get("/inbox", limit=2, cursor=first["next"]).json
    assert last == {"items": [api["boss"].get("/requests/1").json], "next": None}
    for query in ("limit=0", "cursor=x", "status=null", "proces=P", "state=A&state=B", "fields=1", "text=%00"):
        assert api["boss"].get(f"/requests?{query}").refusal == (422, "invalid_value"), query


def test_an_inbox_takes_no_more_queries_for_more_requests(api, app):
    boss, counts = api["boss"], []
    for more in (1, 10):
        for _ in range(more):
            api.start()
        boss.get("/inbox")
        with statements(app.extensions["site"]) as seen:
            boss.get("/inbox")
        counts.append(len(seen))
    assert counts[0] == counts[1] > 0


def test_a_file_is_its_uploaders_until_it_joins_a_request(api):
    content = b"<script>" * 50_000
    upload = api["requester"].post("/files", file=("../견적.html", content)).json
    address = f"/files/{upload['key']}"
    assert api["boss"].get(address).refusal == (404, "not_found")
    stolen = api["other"].post("/requests", {"process": "P", "data": {"quotes": [upload["reference"]]}})
    assert stolen.refusal == (422, "invalid_value")
    at = api.start(data={"quotes": [upload["reference"]]})
    assert api["boss"].get(at).json["data"] == {"quotes": [f"견적.html [{upload['key']}]"]}
    file = api["boss"].get(address)
    assert (file.data, file.content_length, file.mimetype) == (content, len(content), "application/octet-stream")
    assert file.headers["Content-Disposition"].startswith("attachment")
    assert file.headers["Content-Disposition"].endswith("%EA%B2%AC%EC%A0%81.html")
    assert api["requester"].post("/files", b"raw").refusal == (422, "missing_value")
