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


def test_a_part_without_a_name_is_refused_like_any_other_stray_part(api):
    admin, part = api["admin"], "--b\r\nContent-Disposition: form-data"
    response = admin.client.post(
        "/api/v1/imports",
        data=f'{part}; name="file"; filename="p.yaml"\r\n\r\nformat: 1\r\n{part}\r\n\r\nyes\r\n--b--\r\n',
        headers={"Authorization": f"Bearer {admin.token}", "Content-Type": "multipart/form-data; boundary=b"},
    )
    assert (response.status_code, response.json["message"][:24]) == (422, "The only part is `file`.")
