"""The list of versions, the publish review, comparisons and migration."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.checks.quick import findings_with_members
from engine.definition.changes.designs import changes
from engine.definition.design import Design
from engine.definition.spec.process import KIND_WORDS
from engine.diagram.charts.comparison import change_marks, combined
from engine.messages import list_of, say, say_count, sentences
from engine.operations.designs import versions as operations
from engine.operations.designs.checking import checker
from engine.operations.designs.pieces import user_count
from engine.operations.designs.processes import open_process
from engine.operations.designs.reviewing.approvals import approval_standing
from engine.operations.designs.reviewing.authors import authored_changes
from engine.operations.errors import Forbidden, Invalid
from engine.operations.people.members import roster
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.redesigning.migration_report import MigrationReport
from engine.operations.requests.redesigning.replay import replay_recent
from engine.scenarios.covering.coverage import Coverage
from studio.context import actor, go_to, htmx, number_argument, site
from studio.display import page_of
from studio.editor.page.opening import ProcessPage
from studio.editor.tabs.boards import tested
from studio.pictures.switches import view_asked
from studio.pictures.views import diagram_markup
from studio.trying.replay import failing_tests
from studio.versions.forms import MigrationForm, PublishForm, RestoreForm

blueprint = Blueprint("versions", __name__, url_prefix="/processes/<key>")

VERSIONS_A_PAGE = 30
VERSIONS_CHECKED = 5
FAILURES_SHOWN = 20


def _version(key: str, number: int) -> Design:
    return open_process(site(), actor(), key, number).design


def _comparison(here: ProcessPage, against: int | None) -> dict[str, Any]:
    if against is None:
        return {"against": None, "changes": [], "marks": {}}
    before = _version(here.key, against)
    if here.opened.version is None and against == here.opened.latest_version:
        authored = authored_changes(site(), actor(), here.key)
        found, authors = [each.change for each in authored], [each.authors for each in authored]
    else:
        found, authors = changes(before, here.design), []
    return {"against": against, "changes": found, "authors": authors, "marks": change_marks(before, here.design, found)}


@blueprint.get("/versions")
def index(key: str) -> str:
    here, versions = ProcessPage(key), operations.list_versions(site(), actor(), key)
    context = {"versions": versions, "page": page_of(versions, VERSIONS_A_PAGE), "checked": _checked(here, versions)}
    return render_template("versions/index.html", here=here, **context)


def _checked(here: ProcessPage, versions: list[operations.Version]) -> dict[int, ProcessPage]:
    """The version asked for, and the newest that are in use, with what today's checks say of them."""
    in_use = [each.number for each in versions if each.open_requests or each.number == here.opened.latest_version]
    numbers = filter(None, [number_argument("findings"), *in_use[:VERSIONS_CHECKED]])
    pages = {number: ProcessPage(here.key, number) for number in numbers if here.opened.rights.test}
    for number, page in pages.items():
        page.verdict = checker.ask(page.design, number)
    return pages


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
        raise Forbidden(say("Only a process’s admins can publish its draft, and not while it is archived."))
    form = PublishForm(data={"digest": here.design.digest})
    if form.validate_on_submit():
        with form.showing_errors():
            digest = form.digest.data or ""
            report = checker.wait_for(here.design).report if digest == here.design.digest else None
            try:
                number = operations.publish(site(), actor(), key, digest, form.note.data, report)
            except operations.NotPublishable as refusal:
                raise Invalid(refusal.summary) from None  # The page lists the causes in its own words.
            following = "pieces.users" if user_count(site(), here.key) else "versions.index"
            return go_to(url_for(following, key=here.key), say("Published as version %(n)s.", n=number))
        form.digest.data = here.design.digest
    here.verdict = checker.ask(here.design)
    if htmx and here.verdict is None:
        return render_template("versions/exploring.html", here=here, is_update=True), 202, {"HX-Reswap": "none"}
    staffing = findings_with_members(here.process, roster(site(), actor(), key).people)
    of_members = {(each.code, each.place) for each in staffing}  # What test people show of these is no news.
    failures = here.verdict.failures[:FAILURES_SHOWN] if here.verdict else []
    context = {
        "form": form,
        "approval": approval_standing(site(), actor(), key),
        "failures": failing_tests(here.process, failures),
        "coverage": _coverage_words(tested(here.design)[1]),
        "findings": [each for each in here.findings if (each.code, each.place) not in of_members],
        "staffing": staffing,
        "staying": [version for version in operations.list_versions(site(), actor(), key) if version.open_requests],
        **_comparison(here, here.opened.latest_version),
    }
    return render_template("versions/review.html", here=here, **context), form.status


def _coverage_words(coverage: Coverage) -> str:
    states, transitions, timers = ({"some": len(share.covered), "all": share.total} for share in coverage)
    shares = (
        say("%(some)s of %(all)s states", **states),
        say("%(some)s of %(all)s arrows", **transitions),
        say("%(some)s of %(all)s timers", **timers),
    )
    return list_of((words for words, share in zip(shares, coverage, strict=True) if share.total), "commas")


@blueprint.get("/publish/replay")
def replay(key: str) -> str:
    return render_template("versions/replay.html", replay=replay_recent(site(), actor(), key))


@blueprint.route("/versions/<int(max=1000000):number>/restore", methods=["GET", "POST"])
def restore(key: str, number: int) -> ResponseReturnValue:
    here, form = ProcessPage(key), RestoreForm()
    if form.validate_on_submit():
        with form.showing_errors():
            operations.restore_version(site(), actor(), key, number, form.seen.data or "")
            message = say("The draft is now as version %(n)s was. Publish it to make it live, or press Undo.", n=number)
            return go_to(url_for("editor.tab", key=key, tab="design"), message)
    found, form.seen.data = operations.preview_restoring(site(), actor(), key, number)
    return render_template("versions/restore.html", here=here, number=number, form=form, changes=found), form.status


@blueprint.route("/versions/<int(max=1000000):number>/migrate", methods=["GET", "POST"])
def migrate(key: str, number: int) -> ResponseReturnValue:
    here = ProcessPage(key)
    to = request.form.get("to", type=int) or number_argument("to") or here.opened.latest_version or 0
    source, target = _version(key, number).process, _version(key, to).process
    form = MigrationForm.of(source, target)
    if form.is_submitted():
        form.validate()
    run = partial(migrate_requests, site(), actor(), key, number, to, **form.choices())
    report = run(preview=True)
    form.ask_only_about(report)
    if "confirm" in request.form and not form.errors:
        if form.lacks_an_answer:
            form.add_error(say("Say what happens to the votes."), "votes")
        else:
            with form.showing_errors():
                return _after_moving(here, number, to, run(note=form.note.data, seen=request.form.get("previewed", "")))
    context = {"number": number, "to": to, "source": source, "target": target, "form": form, "kinds": KIND_WORDS}
    return render_template("versions/migrate.html", here=here, report=report, **context), form.status


def _after_moving(here: ProcessPage, number: int, to: int, report: MigrationReport) -> Response:
    count, rest, changed = report.migrated, report.left_behind, len(report.changed_meanwhile)
    moved = say_count(
        "Moved %(count)s request to version %(n)s.", "Moved %(count)s requests to version %(n)s.", count, n=to
    )
    left = say_count(
        "Left %(count)s request on version %(n)s.", "Left %(count)s requests on version %(n)s.", rest, n=number
    )
    said = sentences(moved, left if rest else "")
    if not changed:
        return go_to(url_for("versions.index", key=here.key), said)
    not_moved = say_count(
        "Did not move %(count)s request that changed meanwhile.",
        "Did not move %(count)s requests that changed meanwhile.",
        changed,
    )
    return go_to(url_for("versions.migrate", key=here.key, number=number, to=to), sentences(said, not_moved))
