def test_an_unfinished_request_is_saved_replaced_and_started(api):
    me = api["requester"]
    saved = me.post("/unfinished-requests", {"process": "P", "title": "Desk", "data": {"amount": "lots"}}).json
    assert me.get("/unfinished-requests").json["items"] == [saved]
    again = me.send("PUT", f"/unfinished-requests/{saved['id']}", {"process": "P", "data": {"amount": 5.25}}).json
    assert (again["id"], again["title"], again["data"]) == (saved["id"], "", {"amount": "5.25"})
    started = me.post("/requests", {"process": "P", "data": again["data"], "unfinished": saved["id"]}).json
    assert me.get("/unfinished-requests").json["items"] == []
    assert me.post(f"/requests/{started['id']}/copies").json["data"] == {"amount": "5.25"}
