"""A site with something of everything, in which each private text holds a marker, and a client for each role."""

import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta
from io import BytesIO

from engine.checks.thorough import Report
from engine.definition.spec.places import Place
from engine.operations.access import CONSOLE
from engine.operations.administration.endpoints import add_endpoint
from engine.operations.administration.site_setup import set_site_address
from engine.operations.counting import catch_up
from engine.operations.designs import dry_runs, library, library_edits
from engine.operations.designs.processes import create_process, open_process
from engine.operations.designs.reviewing.comments import start_thread
from engine.operations.designs.shown import form_fingerprint
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import publish
from engine.operations.people import members
from engine.operations.people.absences import add_absence
from engine.operations.people.accounts import add_user
from engine.operations.people.teams.keeping import create_team
from engine.operations.people.tokens import create_token, list_tokens
from engine.operations.people.users import Details, invite_user, update_user
from engine.operations.requests import acting
from engine.operations.requests.attachments import upload_file
from engine.operations.requests.unfinished import save_unfinished
from engine.operations.site import Site
from engine.store.requests.attachments import read_reference
from engine.store.requests.unfinished import Entered
from studio.app import create_app
from tests.engine.harness import document, steps
from tests.event_logs import kept_and_read
from tests.studio.browsing import PASSWORD

# The rival is a designer, and the admin of another process. Root is a site admin.
ROLES = ("visitor", "outsider", "requester", "approver", "tester", "rival", "owner", "root")
MARK = "zqx"

ORDERS = """
label: LABEL
fields:
  amount: {type: number}
  memo: {label: LABEL memo}
  day: {type: date}
  size: {type: choice, choices: [S, L]}
  buyer: {type: person}
  quotes: {type: file}
groups: {RED: {}, BLUE: {per: size}, EMPTY: {}}
actions: {TWO: {by: "group:RED", count: 2}}
activities:
  TELL: {type: email, to: requester, subject: "{title}: {memo}"}
  CALL: {type: webhook, endpoint: erp}
states:
  REVIEW:
    kind: start
    description: LABEL review
    by: manager
    due_in: 3bd
    edit: [amount, memo]
    reminders: [{after: 1d, run: TELL}]
    outcomes:
      APPROVED: {next: [{to: VOTE, when: {amount: {gt: 9}}}, {to: DONE, otherwise: true}], then: TELL}
      REJECTED: {next: REFUSED, require: note, qualifiers: [TOO_DEAR]}
      EXPIRED: {after: 7d, next: REFUSED}
  VOTE: {outcomes: {AGREED: {needs: TWO, next: DONE, then: CALL}}}
  DONE: {kind: complete}
  REFUSED: {kind: denied}
rules: [{reach: DONE, only_after: REVIEW.APPROVED}]
scenarios:
  LABEL test: [{start: {data: {amount: 5}}}, {as: boss, decide: APPROVED}, {expect: {status: complete}}]
"""


class Furnished:
    """P has two versions and a changed draft, HIDDEN only a draft, and Q is the rival's. `known` fills in addresses."""

    def __init__(self, site):
        self.site, self.app, self.actors, self.tokens, self.clients = site, create_app(site.home), {}, {}, {}
        self.app.config.update(PROPAGATE_EXCEPTIONS=True, WTF_CSRF_ENABLED=False)
        self._add_people()
        self._add_processes()
        for role in ROLES:
            self.sign_in(role)

    def _add_people(self):
        site = self.site
        set_site_address(site, CONSOLE, "http://localhost")
        add_endpoint(site, CONSOLE, "other", f"http://127.0.0.1/{MARK}setting")
        for name in ("root", "approver", "outsider", "requester", "tester", "rival", "owner", "spare"):
            is_admin, designs = name == "root", name in ("owner", "rival")
            self.actors[name] = add_user(site, CONSOLE, name, PASSWORD, admin=is_admin, designer=designs)
            email = f"{MARK}mailbox@example.com" if name == "spare" else f"{name}@example.com"
            update_user(site, CONSOLE, name, Details("", email, "approver" * (name == "requester"), is_admin, designs))
            self.tokens[name] = create_token(site, self.actors[name], f"{MARK}token" if name == "requester" else "A")
        requester, later = self.actors["requester"], site.now() + timedelta(days=50)
        self.known = {
            "token": list_tokens(site, requester)[0].id,
            "absence": add_absence(site, requester, "requester", "spare", later, later + timedelta(days=1)),
            "invitation": invite_user(site, CONSOLE, "invited", Details()).token,
        }

    def _add_processes(self):
        site, owner = self.site, self.actors["owner"]
        for label in ("Orders", "Purchases"):
            import_document(site, owner, document(ORDERS.replace("LABEL", label)))
            publish(site, owner, "P", open_process(site, owner, "P").design.digest, own_thorough_report=Report([]))
        import_document(site, owner, document(ORDERS.replace("LABEL", f"{MARK}draft")))
        members.grant_role(site, owner, "P", "tester", ["tester"])
        start_thread(site, owner, "P", Place("state", "REVIEW"), f"{MARK}draft")
        members.add_members(site, owner, "P", "RED", ["approver", "spare"])
        create_team(site, CONSOLE, "Spare", ["spare"])
        members.add_members(site, owner, "P", "BLUE", ["team:Spare"], {"size": ["S"]})
        hidden = document(ORDERS.replace("LABEL", f"{MARK}hidden"))
        import_document(site, owner, hidden.model_copy(update={"processes": {"HIDDEN": hidden.processes["P"]}}))
        create_process(site, self.actors["rival"], "Q", steps=("Asked", "Answered"))
        library_edits.add_item(site, owner, "state", "Spare")
        library_edits.add_child(site, owner, "state", "SPARE", "Unused")
        seen = library_edits.wording_seen(library.read_library(site, owner), "state", "SPARE")
        library_edits.reword_item(site, owner, "state", "SPARE", f"{MARK}library", "", seen)
        opened = open_process(site, owner, "P")
        for role in ROLES[1:]:
            run = dry_runs.KeptRun(steps(f"start: {{data: {{memo: {MARK + 'run' if role == 'tester' else 'A'}}}}}"))
            dry_runs.keep_run(site, self.actors[role], open_process(site, self.actors[role], "P"), run)
        self.known |= {
            "digest": opened.design.digest,
            "edit": opened.undo.id,
            "row": form_fingerprint(opened.design, Place.read("VOTE.AGREED")),
            "log": kept_and_read(site, owner, {"Review Vote": 2, "Review Review Spare": 1}),
            "wording": library_edits.wording_seen(library.read_library(site, owner), "state", "SPARE"),
        }

    def add_requests(self):
        """The first waits for the approver, and the second is closed."""
        site, requester, approver = self.site, self.actors["requester"], self.actors["approver"]
        file = upload_file(site, requester, f"{MARK}request.txt", BytesIO(f"{MARK}request".encode()))
        data = {"amount": 5, "memo": f"{MARK}request"}
        for given in (data | {"quotes": [file]}, data):
            started = acting.start(site, requester, "P", title=f"{MARK}request", data=given, entity=f"{MARK}request")
            acting.comment(site, approver, started.id, f"{MARK}request")
        acting.decide(site, approver, started.id, "APPROVED", note=f"{MARK}request")
        save_unfinished(site, requester, "P", Entered(f"{MARK}request"))
        catch_up(site, open_process(site, CONSOLE, "P").id)  # Or the first look at Insights would.
        self.known["file"] = read_reference(file).key

    def sign_in(self, role):
        self.clients[role] = self.app.test_client()
        if role != "visitor":
            assert self.clients[role].post("/sign-in", data={"name": role, "password": PASSWORD}).status_code == 303

    def send(self, role, method, url, headers=None, **body):
        """With the role's cookie and token. The cookie is put back, so that no call signs anyone in or out."""
        client, headers = self.clients[role], dict(headers or {})
        cookie = client.get_cookie("waypost")
        if role in self.tokens:
            headers["Authorization"] = f"Bearer {self.tokens[role]}"
        response = client.open(url, method=method, headers=headers, buffered=True, **body)
        client.set_cookie("waypost", cookie.value) if cookie else client.delete_cookie("waypost")
        return response

    def forget(self):
        """Caches go by counters, which a database that is put back would use again."""
        self.app.extensions["site"] = Site(self.site.home, self.app.extensions["site"].database)

    def close(self):
        self.app.extensions["site"].database.engine.dispose()


@contextmanager
def watched(furnished):
    """Gives a function that names the tables which have changed since its last call, and puts them back."""
    with (
        closing(sqlite3.connect(furnished.site.home.sqlite_file())) as live,
        closing(sqlite3.connect(":memory:")) as kept,
    ):
        live.execute("PRAGMA synchronous = OFF")
        live.backup(kept)
        stored = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'"
        tables = [name for (name,) in kept.execute(stored)]
        versions = [live.execute("PRAGMA data_version").fetchone()]

        def differs(table):
            return (
                live.execute(f'SELECT * FROM "{table}"').fetchall()
                != kept.execute(f'SELECT * FROM "{table}"').fetchall()
            )

        def changes():
            versions.append(live.execute("PRAGMA data_version").fetchone())
            changed = set(filter(differs, tables)) if versions[-1] != versions[-2] else set()
            if changed:
                kept.backup(live)
                furnished.forget()
            return changed

        yield changes
