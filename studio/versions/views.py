"""The list of versions, the publish review, comparisons and migration."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.checks.quick import quick_findings
from engine.definition.design import Design
from engine.definition.diff import changes
from engine.definition.wording import counted
from engine.diagram.comparison import change_marks, combined
from engine.operations.designs import versions as operations
from engine.operations.designs.checking import checker
from engine.operations.designs.processes import open_process
from engine.operations.errors import Forbidden
from engine.operations.people.members import roster
from engine.operations.requests.migration import migrate_requests
from engine.operations.requests.replay import replay_recent
from studio.context import actor, go_to, htmx, number_argument, site
from studio.display import page_of
from studio.pictures.switches import view_asked
from studio.pictures.views import diagram_markup
from studio.process.opening import ProcessPage
from studio.versions.forms import MigrationForm, PublishForm
from studio.workspace.boards import tested

blueprint = Blueprint("versions", __name__, url_prefix="/processes/<key>")

VERSIONS_A_PAGE = 30


def _version(key: str, number: int) -> Design:
    return open_process(site(), actor(), key, number).design


def _comparison(here: ProcessPage, against: int | None) -> dict[str, Any]:
    if against is None:
        return {"against": None, "changes": [], "marks": {}}
    before = _version(here.key, against)
    found = changes(before, here.design)
    return {"against": against, "changes": found, "marks": change_marks(before, here.design, found)}


@blueprint.get("/versions")
def index(key: str) -> str:
    here, versions = ProcessPage(key), operations.list_versions(site(), actor(), key)
    return render_template("versions/index.html", here=here, versions=versions, page=page_of(versions, VERSIONS_A_PAGE))


@blueprint.get("/compare")
def compare(key: str) -> str:
    """The version in the address, or else the draft, against an earlier one."""
    here = ProcessPage(key)
    return render_template("versions/compare.html", here=here, **_comparison(here, number_argument("against") or 1))


@blueprint.get("/compare/diagram")
def diagram(key: str) -> str:
    design, against = open_process(site(), actor(), key, number_argument("version")).design, number_argument("against")
    return diagram_markup((combined(_version(key, against), design) if against else design).process, view_asked())


@blueprint.route("/publish", methods=["GET", "POST"])
def review(key: str) -> ResponseReturnValue:
    here = ProcessPage(key)
    if not here.opened.can_edit:
        raise Forbidden("Only a process’s admins can publish its draft, and not while it is archived.")
    form = PublishForm(data={"digest": here.design.digest})
    if form.validate_on_submit():
        with form.showing_errors():
            report = here.verdict.report if here.verdict else None
            digest = form.digest.data or ""
            number = operations.publish(
                site(), actor(), key, digest, form.note.data, report if digest == here.design.digest else None
            )
            return go_to(url_for("versions.index", key=here.key), f"Published as version {number}.")
        form.digest.data = here.design.digest
    here.verdict = checker.ask(here.design)
    if htmx and here.verdict is None:
        return "", 204
    people = roster(site(), actor(), key).people
    context = {
        "form": form,
        "coverage": tested(here.design)[1],
        "staffing": [finding for finding in quick_findings(here.process, people) if finding.code == "too_few_people"],
        "staying": [version for version in operations.list_versions(site(), actor(), key) if version.open_requests],
        **_comparison(here, here.opened.latest_version),
    }
    return render_template("versions/review.html", here=here, **context), form.status


@blueprint.get("/publish/replay")
def replay(key: str) -> str:
    return render_template("versions/replay.html", replay=replay_recent(site(), actor(), key))


@blueprint.post("/versions/<int(max=1000000):number>/restore")
def restore(key: str, number: int) -> Response:
    operations.restore_version(site(), actor(), key, number)
    message = f"The draft is now as version {number} was. Publish it to make it live, or press Undo."
    return go_to(url_for("workspace.tab", key=key, tab="design"), message)


@blueprint.route("/versions/<int(max=1000000):number>/migrate", methods=["GET", "POST"])
def migrate(key: str, number: int) -> ResponseReturnValue:
    here = ProcessPage(key)
    to = number_argument("to") or here.opened.latest_version or 0
    source, target = _version(key, number).process, _version(key, to).process
    run = partial(migrate_requests, site(), actor(), key, number, to)
    form = MigrationForm.of(source, target)
    if form.is_submitted():
        form.validate()
    choices: dict[str, Any] = {"keep_votes": form.votes.data != "void", "states": {} if form.errors else form.states()}
    report = run(**choices, preview=True)
    form.ask_only_about(report)
    previewed = "" if form.errors or form.lacks_an_answer else repr(choices)
    if "confirm" in request.form and not form.errors:
        if form.lacks_an_answer:
            form.add_error("Say what happens to the votes.", "votes")
        elif request.form.get("previewed") != previewed:
            form.add_error("Nothing has moved yet. See what would happen with these choices, then press Move again.")
        else:
            report = run(**choices, note=form.note.data)
            left = f" Left {counted(report.left_behind, 'request')} on version {number}." if report.left_behind else ""
            message = f"Moved {counted(report.migrated, 'request')} to version {to}.{left}"
            return go_to(url_for("versions.index", key=here.key), message)
    context = {"number": number, "to": to, "source": source, "target": target, "form": form}
    html = render_template("versions/migrate.html", here=here, report=report, previewed=previewed, **context)
    return html, form.status
