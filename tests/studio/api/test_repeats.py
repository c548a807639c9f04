"""Idempotency keys, repeated one after another and all at once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from engine.operations import idempotency
from engine.operations.access import CONSOLE
from tests.studio.api.samples import APPROVAL, TABLE


def at_once(api, name, *call, **settings):
    callers, together = [api[name] for _ in range(6)], Barrier(6)

    def send(caller):
        together.wait()
        return caller.post(*call, **settings)

    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(send, callers))


def test_simultaneous_repeats_act_once_and_get_one_answer(api_on_any_database):
    api = api_on_any_database
    at = api.start()
    for name, path, sent, status in [
        ("requester", "/requests", {"body": {"process": "P"}}, 201),
        ("boss", f"{at}/edits", {"body": {"revision": 1, "data": {"amount": 2}}}, 200),
        ("boss", f"{at}/decisions", {"body": APPROVAL | {"revision": 2}}, 200),
        ("boss", f"{at}/notes", {"body": {"text": "Once"}}, 200),
        ("admin", f"{at}/handovers", {"body": {"revision": 3, "seat": "r1", "to": "b1", "note": "-"}}, 200),
        ("admin", f"{at}/stakeholders", {"body": {"people": ["other"]}}, 200),
        ("admin", f"{at}/moves", {"body": {"revision": 3, "state": "DONE", "note": "-"}}, 200),
        ("boss", "/files", {"file": ("a.txt", b"a")}, 201),
    ]:
        answers = at_once(api, name, path, key=path, **sent)
        assert {(answer.status_code, answer.text) for answer in answers} == {(status, answers[0].text)}, path
    assert len(api["admin"].get("/requests").json["items"]) == 2
    assert api["admin"].get(f"{at}/history").text.count('"commented"') == 1


def test_without_a_key_one_decision_wins(api):
    statuses = [answer.status_code for answer in at_once(api, "boss", f"{api.start()}/decisions", APPROVAL)]
    assert sorted(statuses) == [200, 409, 409, 409, 409, 409]


def test_a_key_is_one_persons_and_for_one_call(api):
    for path, sent, other in [
        ("/requests", {"body": {"process": "P"}}, {"body": {"process": "P", "title": "Other"}}),
        ("/files", {"file": ("a.txt", b"a")}, {"file": ("a.txt", b"b")}),
    ]:
        first = api["r1"].post(path, key=path, **sent)
        assert api["r1"].post(path, key=path, **other).refusal == (422, "key_reused")
        assert api["r2"].post(path, key=path, **other).json != first.json
        assert api["r1"].post(path, key="k" * 256, **sent).refusal == (422, "invalid_value")
    assert api["r1"].get(f"/files/{first.json['key']}").data == b"a"


def test_a_late_repeat_of_an_import_does_not_undo_later_work(api):
    designer = api["designer"]
    assert designer.post("/imports", file=("x.yaml", b"["), key="k").refusal == (422, "invalid_file")
    first = designer.post("/imports", file=TABLE, key="k")
    later = designer.post("/imports", file=(TABLE[0], TABLE[1] + b"Asked,Shelved,Rejected,\n")).json
    assert designer.post("/imports", file=TABLE, key="k").json == first.json
    assert designer.get("/processes/LEAVE", version="draft").json["digest"] == later["processes"][0]["digest"]


def test_a_running_call_holds_its_key_until_it_is_taken_for_dead(site, clock, monkeypatch):
    monkeypatch.setattr(idempotency, "WAIT_SECONDS", 0)

    def repeat():
        return idempotency.answer_once(site, CONSOLE, "key", "call", lambda: b"second")

    def slow_work():
        with pytest.raises(idempotency.KeyInUse):
            repeat()
        clock.advance(minutes=16)
        assert repeat() == b"second"
        return b"first"

    assert idempotency.answer_once(site, CONSOLE, "key", "call", slow_work) == repeat() == b"first"
    clock.advance(days=1)
    assert repeat() == b"second"
