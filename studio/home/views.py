"""The list of processes, and creating, duplicating, archiving and deleting one."""

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.definition.design import Design
from engine.definition.editing.chain import USUAL_ENDING
from engine.examples import examples
from engine.messages import say, worded
from engine.operations.access import require_designer
from engine.operations.designs import processes as operations
from engine.operations.errors import Invalid
from engine.operations.idempotency import answer_once
from engine.operations.seen import fingerprint
from studio.context import actor, go_to, site
from studio.display import page_of
from studio.home.forms import NewProcessForm
from studio.inputs.picker import Offer

blueprint = Blueprint("home", __name__)

PROCESSES_A_PAGE = 24


@blueprint.get("/")
def start() -> ResponseReturnValue:
    designs = actor().is_designer or any(item.rights.test for item in operations.list_processes(site(), actor()))
    return processes() if designs else go_to(url_for("requests.inbox"))


@blueprint.get("/processes")
def processes() -> str:
    search, archived = request.args.get("q", ""), "archived" in request.args
    found = operations.list_processes(site(), actor(), search, archived)
    return render_template(
        "home/processes.html", page=page_of(found, PROCESSES_A_PAGE), search=search, archived=archived
    )


@blueprint.route("/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    require_designer(actor())
    source = request.args.get("from", "steps")
    bundled = {key: Design(key, spec, doc.library) for doc in examples() for key, spec in doc.processes.items()}
    listings = operations.list_processes(site(), actor())
    original = next((item for item in listings if item.key == request.args.get("original")), None)
    copy = original and {"original": original.key, "label": worded(say("Copy of %(process)s", process=original.label))}
    form = NewProcessForm(data=copy)
    if not form.is_submitted():
        form.ending.data = worded(USUAL_ENDING)
    form.example.choices = {key: design.process.label for key, design in bundled.items()}
    form.original.offers = [Offer(item.key, item.label) for item in listings]
    if form.validate_on_submit():
        with form.showing_errors():
            like = bundled.get(form.example.data) if source == "example" else None
            if source == "copy":
                if not form.original.one:
                    raise Invalid(say("Choose the process to copy."), "original")
                like = operations.open_process(site(), actor(), form.original.one).design
            return _to_the_design(_created(form, like), is_from_steps=like is None)
    return render_template("home/new.html", form=form, source=source), form.status


def _created(form: NewProcessForm, like: Design | None) -> str:
    """A form that is sent twice, as by a double click, makes one process."""

    def create() -> bytes:
        return operations.create_process(
            site(),
            actor(),
            form.label.data or "",
            like=like,
            steps=form.step_names(),
            approvals=form.approvals.data,
            last_closes=form.names_the_ending,
            timezone=form.timezone.data,
        ).encode()

    return answer_once(site(), actor(), fingerprint(form.data), "", create).decode()


def _to_the_design(key: str, is_from_steps: bool) -> Response:
    """Typed steps lack only their people, so the first one's form is open."""
    states = operations.open_process(site(), actor(), key).design.spec.states if is_from_steps else {}
    url = url_for("editor.tab", key=key, tab="design", at=next(iter(states), None))
    return go_to(url, say("Now say who decides each step. Until you do, it is the process’s admins.") if states else "")


@blueprint.post("/processes/<key>/archive")
def archive(key: str) -> Response:
    operations.set_archived(site(), actor(), key, True)
    return go_to(url_for("home.processes"), say("Archived. You can restore it from the archive."))


@blueprint.post("/processes/<key>/discard")
def discard(key: str) -> Response:
    operations.delete_process(site(), actor(), key)
    return go_to(url_for("home.processes"), say("Deleted."))


@blueprint.post("/processes/<key>/restore")
def restore(key: str) -> Response:
    operations.set_archived(site(), actor(), key, False)
    return go_to(url_for("editor.tab", key=key, tab="design"), say("Restored."))
