"""The list of processes, and creating, duplicating, archiving and deleting one."""

import re
import secrets

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, HiddenField, SelectField, StringField, TextAreaField
from wtforms.validators import InputRequired

from engine.definition.design import Design
from engine.definition.editing.chain import USUAL_ENDING
from engine.definition.keys import fold
from engine.examples import examples
from engine.messages import say, worded
from engine.operations.access import require_designer
from engine.operations.designs import processes as operations
from engine.operations.designs.file_publishing import add_missing_pieces
from engine.operations.errors import Invalid
from engine.operations.idempotency import answer_once
from engine.operations.seen import fingerprint
from studio.context import actor, go_to, site
from studio.display import page_of
from studio.inputs.base import Form, trimmed
from studio.inputs.picker import Offer, Picker

blueprint = Blueprint("home", __name__)

PROCESSES_A_PAGE = 24
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


class NewProcessForm(Form):
    label = StringField(
        say("Name"),
        [InputRequired()],
        filters=[trimmed],
        render_kw={"autofocus": True, "placeholder": say("Leave request")},
    )
    steps = TextAreaField(
        say("Steps"),
        filters=[trimmed],
        description=say(
            "One a line, from first to last. Ends such as Paid or Rejected may follow. "
            "Or leave it empty, and draw them on the diagram."
        ),
        render_kw={"rows": 6, "placeholder": say("Manager review\nHR check")},
    )
    ending = StringField(
        say("After the last step, the request is"),
        filters=[trimmed],
        description=say("Leave it empty if your last line says that already."),
    )
    approvals = BooleanField(
        say("Each step is an approval"),
        default=True,
        description=say("It gets the buttons Approved and Rejected. If not, it gets one button, Done."),
    )
    timezone = HiddenField(render_kw={"data-own-zone": True})
    once = HiddenField(default=secrets.token_hex)
    example = SelectField(say("Example"), validate_choice=False)
    original = Picker(
        say("Process to copy"), description=say("The copy shares the library’s states, with settings of its own.")
    )

    def step_names(self) -> tuple[str, ...]:
        lines = [name for line in (self.steps.data or "").splitlines() if (name := _BULLET.sub("", line.strip()))]
        ending = self.ending.data if self.names_the_ending else ""
        return (*lines, ending) if lines and ending and fold(ending) != fold(lines[-1]) else tuple(lines)

    @property
    def names_the_ending(self) -> bool:
        """The usual one is there unasked, so it gives way to a last line that is an end."""
        return fold(self.ending.data or "") != fold(worded(USUAL_ENDING))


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
    bundled = {key: Design.in_document(doc, key) for doc in examples() for key in doc.processes}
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
            if like:
                add_missing_pieces(site(), actor(), like)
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
