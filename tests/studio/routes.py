"""A call for every route, and who may make it. `{name}` stands for what `Furnished.known` holds."""

from io import BytesIO
from typing import NamedTuple

from tests.studio.browsing import PASSWORD
from tests.studio.furnished import MARK, ROLES

ANYONE = frozenset(ROLES)
USERS = ANYONE - {"visitor"}
NOBODY = frozenset()
ROOT = frozenset({"root"})
OWNERS = ROOT | {"owner"}
TESTERS = OWNERS | {"tester"}
DESIGNERS = OWNERS | {"rival"}
LIBRARY_READERS = DESIGNERS | TESTERS
# A site admin sees a request only as an admin of its process.
PARTIES = frozenset({"requester", "approver", "owner"})
TABLE = "State,Outcome,Next state\nAsked,Granted,Approved\n"


class Call(NamedTuple):
    """Those in `who` get a success, or else `status`: they were let through, and the call failed for its own reason."""

    who: frozenset[str]
    method: str
    url: str
    body: dict | None = None
    status: int | None = None


def get(who, *urls, status=None):
    return [Call(frozenset(who), "GET", url, None, status) for url in urls]


def post(who, url, status=None, /, **body):
    return [Call(frozenset(who), "POST", url, body, status)]


def _designs(key, readers, testers):
    """Readers who are not testers are shown the published version."""
    pages = ["", "design", "table", "status", "diagram", "thumbnail", "export.yaml", "insights"]
    pages += ["try", "versions", f"offers/fields?q={MARK}", "compare/diagram"]
    return [
        *get(readers, *(f"/processes/{key}/{page}" for page in pages)),
        *get(testers, f"/processes/{key}/publish/replay", f"/api/v1/processes/{key}?version=draft"),
        *get(testers, f"/api/v1/processes/{key}/export?format=json&version=draft"),
        *get(readers, f"/api/v1/processes/{key}/versions"),
        *post(testers, f"/api/v1/processes/{key}/dry-runs?version=draft", steps=[]),
        *post(readers, f"/processes/{key}/export.csv"),
        *post(readers, f"/processes/{key}/insights/diagram"),
    ]


P = "/processes/P"
DOORS = [
    *get(ANYONE, "/sign-in", "/forgot-password", "/password/{invitation}", "/health"),
    *get(ANYONE, "/static/logo.svg", "/bootstrap/static/css/bootstrap.min.css", "/api/v1/openapi.json", "/api/docs"),
    *get(ANYONE, "/health/worker", status=503),
    *get(ANYONE, "/sign-on", "/sign-on/return", status=404),
    *get(NOBODY, "/setup/spent", "/password/spent"),
    *post(NOBODY, "/setup/spent", name="new", password=PASSWORD),
    *post(NOBODY, "/password/spent", password=PASSWORD),
    *post(NOBODY, "/sign-on/invitation/spent"),
    *post(NOBODY, "/sign-in", name="root", password="wrong"),
    *post(ANYONE, "/forgot-password", who="nobody"),
    *post(USERS, "/sign-out"),
    *post(USERS, "/sign-on/link", 404, current=PASSWORD),
    *post(USERS, "/sign-on/unlink"),
    *get(
        USERS,
        "/",
        "/processes",
        f"/processes?q={MARK}",
        "/manual/",
        "/manual/limits.md",
        "/manual/process.schema.json",
        "/profile",
    ),
    *get(USERS, "/manual/images/none.png", "/jobs/none", status=404),
    *post(USERS, "/jobs/none/stop", 404),
    *get(USERS, "/people/search?q=", f"/people/search?q={MARK}"),
    *post(USERS, "/profile", 422, email="new@example.com"),
    *post(USERS, "/profile/password", current=PASSWORD, password="another password"),
    *post(USERS, "/profile/stand-ins", 422),
    *post(USERS, "/profile/tokens", label="Another"),
    *post({"requester", "root"}, "/profile/stand-ins/{absence}/remove"),
    *post({"requester"}, "/profile/tokens/{token}/revoke"),
]
ADMIN = [
    *get(ROOT, "/admin", "/admin/user?name=spare", "/admin/webhooks/endpoint?name=other", "/admin/deliveries/held"),
    *get(ROOT, *(f"/admin/{page}" for page in ("audit", "deliveries", "mail", "storage", "users", "invite"))),
    *get(ROOT, "/admin/people-file", "/admin/webhooks", "/admin/sign-on"),
    *post(ROOT, "/admin/deliveries/held/discard"),
    *post(ROOT, "/admin/deliveries/held/1/discard"),
    *post(ROOT, "/admin/deliveries/failed/retry"),
    *post(ROOT, "/admin/deliveries/failed/1/retry"),
    *post(ROOT, "/admin/mail/address", address="https://waypost.test"),
    *post(ROOT, "/admin/mail/server", 422),
    *post(ROOT, "/admin/mail/test", 422),
    *post(ROOT, "/admin/mail/off"),
    *post(ROOT, "/admin/go-live"),
    *post(ROOT, "/admin/sign-on/provider", 422),
    *post(ROOT, "/admin/sign-on/groups", claim="groups", rules="red = P.RED"),
    *post(ROOT, "/admin/sign-on/off"),
    *post(ROOT, "/admin/storage/cap", megabytes=1),
    *post(ROOT, "/admin/storage/bucket", 422),
    *post(ROOT, "/admin/storage/disk"),
    *post(ROOT, "/admin/invite", name="new"),
    *post(ROOT, "/admin/user?name=outsider", is_admin="y"),
    *post(ROOT, "/admin/user/stand-ins?name=spare", 422),
    *post(ROOT, "/admin/user/stand-ins/999/remove", 404, name="spare"),
    *post(ROOT, "/admin/user/link", name="root"),
    *get(ROOT, "/admin/stuck", "/admin/user/deactivate?name=spare"),
    *post(ROOT, "/admin/user/deactivate", 409, name="spare"),
    *post(ROOT, "/admin/user/reactivate", name="spare"),
    *get(ROOT, "/admin/teams", "/admin/teams/1", "/api/v1/teams", "/api/v1/teams/1"),
    *post(ROOT, "/admin/teams", name="New"),
    *post(ROOT, "/api/v1/teams", name="New"),
    *post(ROOT, "/admin/teams/1/name", name="New"),
    *post(ROOT, "/admin/teams/1/add", add="outsider"),
    *post(ROOT, "/admin/teams/1/remove", name="spare"),
    *post(ROOT, "/admin/teams/1/delete", is_used="1"),
    *post(ROOT, "/api/v1/teams/1", add=["outsider"]),
    Call(ROOT, "DELETE", "/api/v1/teams/1?even_if_used=true"),
    *post(ROOT, "/admin/people-file", file="name\nnew\n"),
    *post(ROOT, "/admin/people-file/import", 409, packed="eJzLS8xN5cpLLecCABBZAwA=", name="people.csv"),
    *post(ROOT, "/admin/webhooks/add", name="erp", address="http://127.0.0.1/erp"),
    *post(ROOT, "/admin/webhooks/endpoint?name=other", address="http://127.0.0.1/erp"),
    *post(ROOT, "/admin/webhooks/endpoint/renew?name=other", name="other"),
    *post(ROOT, "/admin/webhooks/endpoint/remove?name=other", name="other"),
    *post(ROOT, "/admin/webhooks/private", networks=""),
]
DESIGNS = [
    *_designs("P", USERS, TESTERS),
    *_designs("HIDDEN", OWNERS, OWNERS),
    *get(
        USERS, *(f"{P}/{page}" for page in ("form", "people", "tests", "design?at=REVIEW", "design?at=REVIEW.APPROVED"))
    ),
    *get(USERS, f"{P}/published.svg", f"{P}/compare", f"{P}/export.html", f"{P}/export.xlsx", f"{P}/export.bpmn"),
    *get(USERS, "/api/v1/processes", f"/api/v1{P}"),
    *get(OWNERS, f"{P}/publish", f"{P}/versions/1/migrate", f"{P}/table?beside=HIDDEN"),
    *get(DESIGNERS, "/new?from=copy"),
    *get(USERS, "/import"),
    *get(LIBRARY_READERS, f"{P}/states/REVIEW/elsewhere"),
    *post(DESIGNERS, "/new", label="New"),
    *post(OWNERS, "/new?from=copy", label="New", original="HIDDEN"),
    *post(DESIGNERS, "/import?from=paste", 409, cells=TABLE, confirm="1"),
    *post(DESIGNERS, "/api/v1/imports", file=TABLE),
    *post(
        OWNERS, "/api/v1/imports?preview=true", file="Process,State,Outcome,Next state\nHidden,Asked,Granted,Approved\n"
    ),
    *post(USERS, "/api/v1/conversions?format=yaml", file=TABLE),
    *post(OWNERS, f"{P}/design?at=group:", label="New"),
    *post(OWNERS, f"{P}/design?at=group:", label="New", do="try"),
    *post(TESTERS, f"{P}/people?at=person:", label="new", name="new"),
    *post(OWNERS, f"{P}/form/move", item="field:memo", position=0),
    *post(OWNERS, f"{P}/table/row?row=VOTE.AGREED", seen="{row}", options="REFUSED"),
    *post(OWNERS, f"{P}/table/rows", state="VOTE", outcome="Dropped", options="REFUSED"),
    *post(OWNERS, f"{P}/states/REVIEW/copy?source=HIDDEN"),
    *post(ROOT, "/processes/Q/states/REVIEW/copy?source=HIDDEN"),
    *post(OWNERS, f"{P}/states/REVIEW/order-by-use"),
    *post(OWNERS, f"{P}/pieces?track=GONE", 422),
    *post(OWNERS, f"{P}/pieces/needs?track=GONE", 422),
    *get(TESTERS, f"{P}/users", f"/api/v1{P}/users"),
    *post(TESTERS, f"{P}/users"),
    *post(OWNERS, f"/api/v1{P}/migrations", 422, from_version=1, to_version=1, keep_votes=True),
    *post(TESTERS, f"/api/v1{P}/users", 409, seen="gone"),
    *get(USERS, f"{P}/gestures/picture", f"{P}/gestures/deleting?at=REVIEW"),
    *get(OWNERS, "/processes/HIDDEN/gestures/picture"),
    *post(OWNERS, f"{P}/gestures/add", at="VOTE", label="New"),
    *post(USERS, f"{P}/try/from", 422, state="GONE"),
    *post(TESTERS, f"{P}/tests/cover"),
    *get(USERS, f"{P}/tests/faults"),
    *post(TESTERS, f"{P}/tests/faults"),
    *post(TESTERS, f"/api/v1{P}/faults"),
    *get(USERS, f"{P}/what-if"),
    *post(USERS, f"{P}/what-if", 422),
    *get(NOBODY, f"{P}/what-if/gone"),
    *get(PARTIES, f"/api/v1{P}/plan"),
    *post(USERS, f"/api/v1{P}/simulation", 422, plan={"days": 0}),
    *post(TESTERS, f"/api/v1{P}/tests", 422, fault="GONE#1"),
    *post({"owner"}, f"{P}/undo", edit="{edit}"),
    *post(OWNERS, f"{P}/people/add?group=RED", name="outsider"),
    *get(TESTERS, f"{P}/people/grid/BLUE?open=1&value0=S", f"/api/v1{P}/groups/BLUE/members"),
    *post(OWNERS, f"{P}/people/grid/BLUE/add?value0=L", name="outsider"),
    *post(OWNERS, f"{P}/people/grid/BLUE/remove?value0=S", name="team:Spare"),
    *post(OWNERS, f"{P}/people/grid/BLUE/paste", cells="L\toutsider"),
    *post(OWNERS, f"{P}/people/grid/BLUE/stray?cell=blue/size=s", to0="L"),
    *post(OWNERS, f"/api/v1{P}/groups/BLUE/members", add=[{"name": "outsider"}]),
    *post(OWNERS, f"{P}/people/add?role=admin", name="tester"),
    *post(OWNERS, f"{P}/people/remove?role=tester", name="tester"),
    *get(USERS, f"{P}/intended", f"/api/v1{P}/findings"),
    *get(OWNERS, f"{P}/findings/gone/accept", status=409),
    *post(OWNERS, f"{P}/findings/gone/accept", 409, why="So"),
    *post(OWNERS, f"{P}/findings/gone/mend", 409),
    *post(OWNERS, f"{P}/intended", 409, seen="gone"),
    *post(OWNERS, f"{P}/archive"),
    *post(OWNERS, f"{P}/discard", 422),
    *post(OWNERS, "/processes/HIDDEN/discard"),
    *post(OWNERS, f"{P}/restore"),
    *post(OWNERS, f"{P}/publish", digest="{digest}"),
    *post(OWNERS, f"/api/v1{P}/versions", digest="{digest}"),
    *get(TESTERS, f"{P}/comments", f"/api/v1{P}/comments", f"/api/v1{P}/changes"),
    *post(TESTERS, f"{P}/comments?at=REVIEW", text="New"),
    *post(TESTERS, f"{P}/comments/1", text="New"),
    *post(TESTERS, f"/api/v1{P}/comments", where="REVIEW", text="New"),
    *post(OWNERS, f"/api/v1{P}/comments/1", resolved=True),
    *get(OWNERS, f"/api/v1{P}/approval"),
    *post(OWNERS, f"{P}/approval"),
    *post(OWNERS, f"{P}/approval/publish/ask", 422, digest="{digest}"),
    *post(OWNERS, f"{P}/approval/publish/approve", 409, digest="gone"),
    *post(OWNERS, f"{P}/approval/publish/decline"),
    *post(OWNERS, f"/api/v1{P}/approval/require"),
    *post(OWNERS, f"/api/v1{P}/approval/ask", 422, digest="{digest}"),
    *post(OWNERS, f"/api/v1{P}/approval/approve", 409, digest="gone"),
    *post(OWNERS, f"/api/v1{P}/approval/decline"),
    *get(OWNERS, f"{P}/versions/1/restore"),
    *post(OWNERS, f"{P}/versions/1/restore", 409),
    *post(OWNERS, f"{P}/versions/1/migrate", votes="keep"),
    *post(USERS, f"{P}/try/wait", span="1d"),
    *post(USERS, f"{P}/try/again"),
    *post(USERS, f"{P}/try/live"),
    *post(USERS, f"{P}/try/preview?state=REVIEW"),
    *post(OWNERS, "/processes/HIDDEN/try/preview"),
    *post(USERS, f"{P}/try/resume", 422),
    *post(OWNERS, "/processes/HIDDEN/try/again"),
    # The mark is escaped, or the address that signing in returns to would count as showing it.
    *get(TESTERS, f"{P}/try?test=%{ord(MARK[0]):X}{MARK[1:]}draft test"),
    *post(TESTERS, f"{P}/try/save"),
    *post(TESTERS, f"{P}/try/accept", 422),
    *post(TESTERS, f"{P}/try/fill-in", 422),
]
LIBRARY = [
    *get(LIBRARY_READERS, "/library/", "/library/outcomes/", "/library/states/REVIEW", "/library/states/SPARE"),
    *post(DESIGNERS, "/library/states/", name="New"),
    *post(DESIGNERS, "/library/states/SPARE", label="New", seen="{wording}"),
    *post(DESIGNERS, "/library/states/SPARE/children", name="New"),
    *post(DESIGNERS, "/library/states/SPARE/remove", child="UNUSED"),
    *post(DESIGNERS, "/library/states/SPARE/delete"),
    *post(DESIGNERS, "/library/redo", 422),
    *post(OWNERS, "/library/states/REVIEW", 409, label="New", seen="stale"),
    *post(OWNERS, "/library/states/REVIEW/move", item="REJECTED", position=0),
]
FILES = ("requests.csv", "visits.xlsx", "history.xes")
REQUESTS = [
    *get(USERS, "/requests", "/requests/count", "/requests/stuck", "/requests/new", "/requests/new/P"),
    *get(USERS, f"/requests?q={MARK}", "/requests?view=all&process=P", "/requests?process=HIDDEN"),
    *get(USERS, "/api/v1/inbox", "/api/v1/requests", f"/api/v1{P}/insights", f"/api/v1{P}/data?file=requests.csv"),
    *get(USERS, "/requests/data/requests.csv?view=all", *(f"{P}/insights/data/{file}" for file in FILES)),
    *get(USERS, f"/api/v1{P}/insights/breakdown?by=field:amount", f"{P}/insights/charts/breakdown.svg?by=requester"),
    *get(NOBODY, "/requests/new/HIDDEN", "/requests/9", "/api/v1/requests/9"),
    *get(PARTIES, "/requests/1", "/requests/2", "/requests/1/diagram", "/requests/1/record", "/requests/files/{file}"),
    *get(PARTIES, "/api/v1/requests/1", "/api/v1/requests/1/history", "/api/v1/files/{file}"),
    *get(USERS, "/requests?view=all&process=P&sort=-amount"),
    *post(USERS, "/requests/filters?view=all", name="Mine"),
    *post(USERS, "/requests", ticked="1:1", outcome="NONE"),
    *post(USERS, "/requests/new/P", title="New", version=2),
    *post(USERS, "/requests/new/P/live"),
    *post(NOBODY, "/requests/new/HIDDEN/live"),
    *post(PARTIES, "/requests/1/live"),
    *post(USERS, "/inputs/paste", columns="[]", text=""),
    *post(USERS, "/api/v1/requests", process="P"),
    *post(NOBODY, "/api/v1/requests", process="HIDDEN"),
    *post(USERS, "/api/v1/files", file="New"),
    *post(
        {"approver"},
        "/requests/1/decide",
        revision=1,
        outcome="REJECTED",
        note="No",
        **{"qualifier-REJECTED": "TOO_DEAR"},
    ),
    *post({"approver"}, "/api/v1/requests/1/decisions", revision=1, outcome="APPROVED"),
    *post({"approver"}, "/api/v1/requests/1/edits", revision=1, data={"amount": 6}),
    *post(PARTIES, "/requests/1/copy"),
    *post(PARTIES, "/api/v1/requests/1/copies"),
    *get(USERS, "/api/v1/unfinished-requests"),
    *post(USERS, "/api/v1/unfinished-requests", process="P"),
    *get({"requester"}, "/requests/new/P?unfinished=1", "/api/v1/unfinished-requests/1"),
    Call(frozenset({"requester"}), "PUT", "/api/v1/unfinished-requests/1", {"process": "P"}),
    Call(frozenset({"requester"}), "DELETE", "/api/v1/unfinished-requests/1"),
    *post({"requester"}, "/requests/unfinished/1/discard"),
    *post(PARTIES, "/requests/1/note", text="New"),
    *post(PARTIES, "/api/v1/requests/1/notes", text="New"),
    *post({"owner"}, "/requests/1/move", revision=1, state="VOTE", note="Why"),
    *post({"owner"}, "/api/v1/requests/1/moves", revision=1, state="VOTE", note="Why"),
    *post({"owner"}, "/requests/1/hand_over", revision=1, seat="approver", to="spare", note="Why"),
    *post({"owner"}, "/api/v1/requests/1/handovers", revision=1, seat="approver", to="spare", note="Why"),
    *post({"owner"}, "/requests/1/stakeholders", people=["outsider"]),
    *post({"owner"}, "/api/v1/requests/1/stakeholders", people=["outsider"]),
    Call(frozenset({"owner"}), "DELETE", "/api/v1/requests/1/stakeholders/outsider", status=422),
]
LOG = "Case,Activity,Time\n1,Review,2024-01-08\n"
# A log is its uploader's alone.
LOGS = [
    *get(USERS, "/logs"),
    *post(USERS, "/logs", file=LOG),
    *post(USERS, "/api/v1/logs", file=LOG),
    *get({"owner"}, *("/logs/{log}" + page for page in ("", "/design", "/insights", "/fit", "/fit?process=P"))),
    *get({"owner"}, *("/logs/{log}/" + page + "/diagram?process=P" for page in ("design", "insights", "fit"))),
    *get({"owner"}, *("/api/v1/logs/{log}" + call for call in ("", "/design?format=yaml", "/insights", "/fit/P"))),
    *get({"owner"}, "/api/v1/logs/{log}/plan/P"),
    *post({"owner"}, "/logs/{log}/design", label="New"),
    *post({"owner"}, "/logs/{log}/fit?process=P", 409, deviation="gone"),
    *post({"owner"}, "/api/v1/logs/{log}/fit/P", 409, deviation="gone"),
]
CALLS = [*DOORS, *ADMIN, *DESIGNS, *LIBRARY, *REQUESTS, *LOGS]


def prepared(call, known):
    """The method, the address and the keywords for a test client."""
    body = {
        name: value.format(**known) if isinstance(value, str) else value for name, value in (call.body or {}).items()
    }
    if "file" in body:
        body["file"] = (BytesIO(body["file"].encode()), "Leave.csv")
    as_json = call.url.startswith("/api/") and "file" not in body and call.method in ("POST", "PUT")
    return call.method, call.url.format(**known), {"json" if as_json else "data": body}
