def test_an_import_lists_its_losses_and_can_be_held_to_its_preview(api):
    admin = api["admin"]
    table = admin.get("/processes/P/export", format="csv").data
    assert admin.post("/imports", file=("p.csv", table)).json["processes"][0]["effect"] == "unchanged"
    bare = ("p.yaml", b"format: 1\nprocesses: {P: {states: {A: {kind: start}, B: {}}}}")
    preview = admin.post("/imports", file=bare, preview="true").json
    (process,) = preview["processes"]
    assert any("Amount" in loss["subject"] for loss in process["losses"])
    assert "No request can ever reach B" in process["warnings"][0]
    admin.post("/imports", file=("p.csv", table + b"Extra,Go,Extra\r\n"))
    assert admin.post("/imports", file=bare, seen=preview["fingerprint"]).refusal == (409, "stale")
    seen = admin.post("/imports", file=bare, preview="true").json["fingerprint"]
    assert admin.post("/imports", file=bare, seen=seen).json["processes"][0]["effect"] == "replaced"


def test_a_table_tells_nothing_of_a_draft_to_someone_who_may_not_edit_it(api):
    table = api["admin"].get("/processes/P/export", format="csv").data
    assert api["designer"].post("/imports", file=("p.csv", table), preview="true").refusal == (403, "not_allowed")
