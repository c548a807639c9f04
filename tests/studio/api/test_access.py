"""Every call, by its rightful caller and by those who must not get through."""

from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from engine.operations.people.members import grant_role
from engine.operations.people.tokens import actor_for_token, list_tokens, revoke_token
from engine.operations.people.users import set_active
from tests.event_logs import CLAIMS, csv_of, kept_and_read
from tests.studio.api.samples import APPROVAL, TABLE
from tests.studio.browsing import PASSWORD


def every_call(api):
    """Who may make it, the call, its status, and an outsider's. They work in this order."""
    add_user(api.site, CONSOLE, "keeper", PASSWORD, admin=True)
    upload = api["requester"].post("/files", file=("a.txt", b"a")).json
    at = api.start(data={"quotes": [upload["reference"]]})
    digest = api["admin"].get("/processes/P", version="draft").json["digest"]
    grant_role(api.site, CONSOLE, "P", "admin", ["designer"])
    handover = {"revision": 3, "seat": "r1", "to": "b1", "note": "Away"}
    migration = {"from_version": 1, "to_version": 1, "keep_votes": True}
    plan = {"plan": {"days": 1, "arrivals_per_day": 1}}
    log = f"/logs/{kept_and_read(api.site, actor_for_token(api.site, api['admin'].token), CLAIMS)}"
    return [
        ("requester", ("GET", at), 200, 404),
        ("requester", ("GET", f"{at}/history"), 200, 404),
        ("boss", ("GET", f"/files/{upload['key']}"), 200, 404),
        ("boss", ("POST", f"{at}/edits", {"revision": 1, "data": {"amount": 6}}), 200, 404),
        ("boss", ("POST", f"{at}/decisions", APPROVAL | {"revision": 2}), 200, 404),
        ("requester", ("POST", f"{at}/notes", {"text": "Thanks"}), 200, 404),
        ("admin", ("POST", f"{at}/handovers", handover), 200, 404),
        ("admin", ("POST", f"{at}/moves", {"revision": 3, "state": "REVIEW", "note": "Again"}), 200, 404),
        ("admin", ("POST", f"{at}/stakeholders", {"people": ["r2"]}), 200, 404),
        ("admin", ("DELETE", f"{at}/stakeholders/r2"), 200, 404),
        ("requester", ("POST", f"{at}/copies"), 201, 404),
        ("requester", ("GET", "/unfinished-requests/1"), 200, 404),
        ("requester", ("PUT", "/unfinished-requests/1", {"process": "P"}), 200, 404),
        ("requester", ("DELETE", "/unfinished-requests/1"), 200, 404),
        ("requester", ("GET", "/unfinished-requests"), 200, 200),
        ("requester", ("POST", "/unfinished-requests", {"process": "P"}), 201, 201),
        ("boss", ("GET", "/inbox"), 200, 200),
        ("boss", ("GET", "/requests"), 200, 200),
        ("requester", ("POST", "/requests", {"process": "P"}), 201, 201),
        ("requester", ("POST", "/files", None, ("b.txt", b"b")), 201, 201),
        ("boss", ("GET", "/processes"), 200, 200),
        ("admin", ("GET", "/processes/P?version=draft"), 200, 404),
        ("boss", ("GET", "/processes/P/versions"), 200, 200),
        ("admin", ("GET", "/processes/P/findings?version=draft"), 200, 404),
        ("admin", ("POST", "/processes/P/versions", {"digest": digest}), 201, 404),
        ("admin", ("POST", "/processes/P/migrations", migration), 422, 404),
        ("admin", ("GET", "/processes/P/users"), 200, 404),
        ("admin", ("POST", "/processes/P/users", {"seen": "gone"}), 409, 404),
        ("admin", ("GET", "/processes/P/changes"), 200, 404),
        ("admin", ("POST", "/processes/P/comments", {"where": "VOTE", "text": "Why?"}), 201, 404),
        ("admin", ("POST", "/processes/P/comments/1", {"resolved": True}), 200, 404),
        ("admin", ("GET", "/processes/P/comments"), 200, 404),
        ("admin", ("GET", "/processes/P/approval"), 200, 404),
        ("admin", ("POST", "/processes/P/approval/require"), 200, 404),
        ("admin", ("POST", "/processes/P/approval/ask", {"digest": digest}), 200, 404),
        ("designer", ("POST", "/processes/P/approval/approve", {"digest": digest}), 200, 404),
        ("designer", ("POST", "/processes/P/approval/decline", {}), 200, 404),
        ("admin", ("GET", "/processes/P/export?format=dot&version=draft"), 200, 404),
        ("admin", ("POST", "/processes/P/dry-runs?version=draft", {"steps": []}), 200, 404),
        ("admin", ("POST", "/processes/P/faults?version=draft"), 200, 404),
        ("admin", ("POST", "/processes/P/tests", {}), 200, 422),
        ("admin", ("POST", "/processes/P/simulation?version=draft", plan), 200, 404),
        ("admin", ("GET", "/processes/P/plan"), 200, 200),
        ("admin", ("GET", "/processes/P/insights"), 200, 200),
        ("admin", ("GET", "/processes/P/insights/breakdown?by=month"), 200, 200),
        ("admin", ("GET", "/processes/P/data?file=requests.csv"), 200, 200),
        ("admin", ("GET", "/processes/P/groups/RED/members"), 200, 404),
        ("admin", ("POST", "/processes/P/groups/RED/members", {"add": [{"name": "boss"}]}), 200, 404),
        ("admin", ("POST", "/logs", None, ("log.csv", csv_of(CLAIMS).encode())), 201, 201),
        *(("admin", ("GET", log + part), 200, 404) for part in ("", "/design?format=yaml", "/insights", "/fit/P")),
        ("admin", ("GET", f"{log}/plan/P"), 200, 404),
        ("admin", ("POST", f"{log}/fit/P", {"deviation": "gone"}), 409, 404),
        ("keeper", ("POST", "/teams", {"name": "Finance"}), 201, 403),
        ("keeper", ("GET", "/teams"), 200, 403),
        ("keeper", ("GET", "/teams/1"), 200, 403),
        ("keeper", ("POST", "/teams/1", {"add": ["boss"]}), 200, 403),
        ("keeper", ("DELETE", "/teams/1"), 200, 403),
        ("designer", ("POST", "/imports?names[LEAVE]=Time off", None, TABLE), 200, 403),
        ("boss", ("POST", "/conversions?format=yaml", None, TABLE), 200, 200),
    ]


def test_these_are_all_the_calls(api, app):
    adapter = app.url_map.bind("")
    tried = {adapter.match(f"/api/v1{call[1].partition('?')[0]}", call[0])[0] for _, call, *_ in every_call(api)}
    assert tried == {name for name, view in app.view_functions.items() if hasattr(view, "call")}


def test_each_call_answers_its_caller_and_tells_an_outsider_nothing(api):
    for name, call, status, outsiders_status in every_call(api):
        outsiders = api["other"].send(*call)
        assert outsiders.status_code == outsiders_status, (call, outsiders.text)
        if call[1] in ("/inbox", "/requests") and call[0] == "GET":
            assert outsiders.json == {"items": [], "next": None}
        rightful = api[name].send(*call)
        assert rightful.status_code == status, (call, rightful.text)


def test_no_call_works_without_a_good_token(api, site, signed_in):
    deactivated, owner = api["r3"], add_user(site, CONSOLE, "careless", "a long enough password")
    revoked = api["careless"]
    set_active(site, CONSOLE, "r3", False)
    revoke_token(site, owner, list_tokens(site, owner)[0].id)
    cookie_only = api.with_token(None, signed_in("root", admin=True))
    callers = [api.with_token(None), api.with_token("wp_wrong"), api.with_token("é"), deactivated, revoked, cookie_only]
    for _, call, *_ in every_call(api):
        for caller in callers:
            answer = caller.send(*call)
            assert answer.refusal == (401, "bad_token"), call
            assert answer.headers["WWW-Authenticate"] == "Bearer"


def test_a_token_outranks_a_cookie_and_opens_no_page(api, app, signed_in):
    at = api.start()
    assert api.with_token(api["requester"].token, signed_in("stranger")).get(at).status_code == 200
    page = app.test_client().get("/profile", headers={"Authorization": f"Bearer {api['admin'].token}"})
    assert "/sign-in" in page.location


def test_a_hidden_request_is_answered_as_one_that_does_not_exist(api):
    missing = api["other"].get("/requests/1")
    assert api["other"].get(api.start()).json == missing.json
    assert api["other"].post("/requests/1/decisions", APPROVAL | {"revision": 9}).json == missing.json


def test_failures_outside_any_call_are_json_too(app, monkeypatch):
    client = app.test_client()
    for path in ("/api", "/api/v2/inbox", "/api/v1/requests/x", f"/api/v1/requests/{'9' * 5000}"):
        assert client.get(path).json == {"code": "not_found", "message": "There is nothing at this address."}
    wrong = client.delete("/api/v1/inbox")
    assert (wrong.status_code, wrong.json["code"], "GET" in wrong.allow) == (405, "bad_method", True)
    assert client.get("/nowhere").mimetype == "text/html"

    app.config["PROPAGATE_EXCEPTIONS"] = False
    monkeypatch.setattr("studio.api.calls.actor_for_token", lambda *_: 1 / 0)
    broken = client.get("/api/v1/inbox", headers={"Authorization": "Bearer x"})
    assert (broken.status_code, broken.json["code"]) == (500, "server_error")
