"""Reading, publishing, exporting, importing and converting definitions, and dry runs."""

import json
from io import BytesIO

from engine.formats.catalog import READABLE, WRITABLE
from tests.operating.released_site import dump_of
from tests.studio.api.samples import TABLE

LOOP = b"""
format: 1
processes:
  NAG:
    activities: {N: {type: note, text: Again}}
    groups: [CLERKS]
    states:
      A: {kind: start, by: group:CLERKS, reminders: [{after: 1m, every: 1m, run: N}], outcomes: {GO: {next: NOWHERE}}}
"""


def test_a_draft_is_hidden_until_published_and_every_version_stays(api):
    designer, other = api["designer"], api["other"]
    digest = designer.post("/imports", file=TABLE).json["processes"][0]["digest"]
    assert [each["key"] for each in other.get("/processes").json["items"]] == ["P"]
    assert other.get("/processes/LEAVE").refusal == other.get("/processes/LEAVE/versions").refusal == (404, "not_found")
    assert designer.post("/processes/LEAVE/versions", {"digest": digest, "note": "First"}).json == {"version": 1}
    changed = designer.post("/imports", file=(TABLE[0], TABLE[1] + b"Asked,Shelved,Rejected,\n")).json["processes"][0]
    assert "SHELVED" not in other.get("/processes/LEAVE").text
    assert designer.post("/processes/LEAVE/versions", {"digest": digest}).refusal == (409, "stale")
    assert designer.post("/processes/LEAVE/versions", {"digest": changed["digest"]}, key="k").json == {"version": 2}
    assert [(each["number"], each["note"]) for each in other.get("/processes/LEAVE/versions").json["items"]] == [
        (2, ""),
        (1, "First"),
    ]
    assert "SHELVED" in other.get("/processes/LEAVE").text
    first = other.get("/processes/leave", version=1).json
    assert (first["version"], first["latest_version"], first["digest"]) == (1, 2, digest)
    assert first["definition"] == other.get("/processes/LEAVE/export", format="json", version=1).json
    assert other.get("/processes/LEAVE", version=3).refusal == (404, "not_found")


def test_a_draft_with_errors_is_not_published(api):
    digest = api["designer"].post("/imports", file=("nag.yaml", LOOP)).json["processes"][0]["digest"]
    assert api["designer"].post("/processes/NAG/versions", {"digest": digest}).refusal == (422, "not_publishable")


def test_every_format_is_exported_and_the_readable_ones_come_back(api):
    signs = {"png": b"\x89png", "pdf": b"%pdf", "xlsx": b"xl/workbook"}
    for extension in WRITABLE:
        file = api["other"].get("/processes/P/export", format=extension)
        assert f"P.{extension}" in file.headers["Content-Disposition"]
        assert signs.get(extension, b"refused") in file.data.lower()
        if extension in READABLE:
            preview = api["admin"].post("/imports", file=(f"P.{extension}", file.data), preview="true").json
            assert [each["key"] for each in preview["processes"]] == ["P"]
    assert json.loads(api["other"].get("/processes/P/export", format="csv").headers["Waypost-Notes"])


def test_an_export_follows_the_switches(api):
    def export(**switches):
        return api["other"].get("/processes/P/export", **{"format": "dot", **switches})

    assert "Version 1" in export(format="svg").text
    assert "rankdir=LR" in export(direction="right").text and "rankdir=LR" not in export().text
    assert "Refused" in export().text and export(around="VOTE").text != export().text
    assert len({export(format="svg", **switch).text for switch in ({}, {"details": "false"}, {"legend": "false"})}) == 3
    for bad in ({"format": "exe"}, {"around": "NOWHERE"}, {"scale": "nan"}, {"scale": 99}, {"version": "draft\n"}):
        assert export(**bad).refusal == (422, "invalid_value")


def test_a_preview_gives_notes_and_questions_and_changes_nothing(api):
    designer = api["designer"]
    preview = designer.post("/imports", file=TABLE, preview="true").json
    assert any("Colour" in note for note in preview["notes"])
    assert {"level": "state", "key": "ASKED"} in preview["new_library_items"]
    assert designer.get("/processes", text="leave").json == {"items": []}
    answers = {question["parameter"]: question["answer"] for question in preview["questions"]}
    imported = designer.post("/imports", file=TABLE, **answers).json
    assert imported["processes"] == preview["processes"] and imported["processes"][0]["effect"] == "added"
    assert designer.post("/imports", file=TABLE).json["processes"][0]["effect"] == "unchanged"
    assert designer.post("/imports", file=TABLE, **{"names[LEAVE]": "휴가"}).json["processes"][0]["key"] == "휴가"
    assert designer.get("/processes/휴가/export", format="yaml", version="draft").status_code == 200


def test_a_preview_asked_for_in_the_wrong_place_imports_nothing(api, app):
    parts = {"file": (BytesIO(TABLE[1]), TABLE[0]), "preview": "true"}
    headers = {"Authorization": f"Bearer {api['designer'].token}"}
    assert app.test_client().post("/api/v1/imports", data=parts, headers=headers).status_code == 422
    assert api["designer"].post("/imports", file=TABLE, previw="true").status_code == 422
    assert api["designer"].get("/processes", text="leave").json == {"items": []}


def test_a_conversion_picks_a_process_and_names_what_is_wrong(api):
    def convert(file, **query):
        return api["other"].post("/conversions", file=file, format="mmd", **query)

    two = ("two.csv", b"Process,State,Outcome,Next state\nOne,A,Go,B\nTwo,Sea,Go,D\n")
    assert convert(two).refusal == convert(("x.exe", b"")).refusal == (422, "invalid_file")
    assert "Sea" in convert(two, process="two").text
    assert "ONE, TWO" in convert(two, process="three").json["message"]
    assert convert(("x.yaml", b"format: 1\nprocess: {}")).json["message"].startswith("Line 2:")
    assert "columns[A]=" in convert(("x.csv", b"State,Colour\nA,red\n")).json["message"]


def test_a_dry_run_shows_events_and_effects_and_leaves_no_trace(api, site):
    def everything_stored():
        with site.database.read_connection() as connection:
            return dump_of(connection.connection.dbapi_connection)

    other = api["other"]
    before = everything_stored()
    steps = [
        {"start": {"title": "Desk", "data": {"amount": "0.10"}}},
        {"as": "requester", "decide": "APPROVED", "refused": "not_allowed"},
        {"as": "boss", "decide": "APPROVED", "next": "VOTE"},
        {"as": "newcomer", "decide": "AGREED"},
        {"expect": {"state": "VOTE"}},
        {"wait": "1d"},
    ]
    answer = other.post("/processes/P/dry-runs", {"steps": steps, "people": {"newcomer": {"groups": "RED"}}}, key="k")
    run = answer.json
    assert (run["passed"], run["message"]) == (False, "Step 5: expected state VOTE, but it is DONE.")
    assert len(run["steps"]) == 5 and run["steps"][1]["refusal"]["code"] == "not_allowed"
    email, webhook = run["steps"][2]["effects"]
    assert (email["to"], email["subject"], webhook["endpoint"]) == (["requester"], "Desk: 0.10", "erp")
    assert run["request"]["status"] == "complete" and '"data":{"amount":0.10}' in answer.text
    assert everything_stored() == before


def test_a_dry_run_refuses_bad_steps_and_endless_ones(api):
    def run(*steps):
        return api["designer"].post("/processes/NAG/dry-runs", {"steps": steps}, version="draft")

    api["designer"].post("/imports", file=("nag.yaml", LOOP))
    assert (
        run({"start": {}}, {"decid": "GO"}).json["message"] == "Step 2: “decid” is not a setting. Did you mean decide?"
    )
    assert run({"decide": "GO"}).json["request"] is None
    assert run({"start": {}}, *[{"wait": "6d"}] * 900).refusal == (422, "invalid_value")


def test_a_dry_run_makes_up_people_if_asked(api):
    api["designer"].post("/imports", file=("nag.yaml", LOOP))
    for fill_seats, waiting in ((False, []), (True, ["clerks_member"])):
        body = {"steps": [{"start": {}}], "fill_seats": fill_seats}
        run = api["designer"].post("/processes/NAG/dry-runs", body, version="draft").json
        assert run["request"]["waiting_for"] == waiting
