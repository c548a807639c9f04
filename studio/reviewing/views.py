"""Comments on a draft's parts, and asking for and giving approval."""

from collections import Counter
from functools import cached_property
from typing import Any

from flask import Blueprint, Response, make_response, render_template, request, url_for

from engine.definition.spec.places import Place
from engine.messages import list_of, say, sentences
from engine.operations.designs.reviewing import approvals, comments
from engine.operations.designs.reviewing.anchors import anchor_of
from engine.operations.designs.reviewing.approvals import Purpose
from engine.operations.errors import Conflict, Invalid
from studio.context import actor, go_to, site
from studio.editor.page.opening import ProcessPage
from studio.errors import status_of

blueprint = Blueprint("reviewing", __name__, url_prefix="/processes/<key>")

APPROVAL = "/approval/<any(publish,turn_off):purpose>"


class Review:
    """What a page of a process shows of its review. Only a draft has one."""

    no_second_admin = approvals.NO_SECOND_ADMIN

    def __init__(self, here: ProcessPage) -> None:
        self.here, self.reader, self.is_shown = here, actor(), here.opened.version is None

    def threads(self, at: Place | None = None) -> list[comments.Thread]:
        return comments.list_threads(site(), actor(), self.here.key, at)

    def anchor(self, place: Place) -> str:
        return anchor_of(self.here.design.spec, place)

    @cached_property
    def open_counts(self) -> Counter[Place | None]:
        return comments.open_counts(site(), self.here.opened)

    @property
    def counts_to_paint(self) -> dict[str, int]:
        return {str(place): count for place, count in self.open_counts.items() if place}

    @property
    def is_awaiting_approval(self) -> bool:
        return self.here.opened.can_edit and approvals.is_awaiting_approval(site(), self.here.opened)


blueprint.add_app_template_global(Review, "review_of")


@blueprint.get("/comments")
def index(key: str) -> str:
    threads = comments.list_threads(site(), actor(), key)
    return render_template("reviewing/page.html", here=ProcessPage(key), threads=threads)


@blueprint.post("/comments")
@blueprint.post("/comments/<int:thread>")
def write(key: str, thread: int | None = None) -> Response:
    """`at` is the part whose comments are shown. Without it, they are all shown."""
    place, text = Place.read(request.args.get("at", "")), request.form.get("text", "")
    context: dict[str, Any] = {"acted_on": thread, "place": place}
    status = 200
    try:
        if thread is None:
            comments.start_thread(site(), actor(), key, place, text, request.form.get("seen"))
        else:
            resolved = {"resolve": True, "reopen": False}.get(request.form.get("do", ""))
            comments.answer_thread(site(), actor(), key, thread, text, resolved)
    except (Invalid, Conflict) as error:
        context |= {"refused": error.args[0], "typed": text}
        status = status_of(error)
    threads = comments.list_threads(site(), actor(), key, place if "at" in request.args else None)
    html = render_template("reviewing/update.html", here=ProcessPage(key), threads=threads, **context)
    return make_response(html, status)


def _back(key: str, message: str) -> Response:
    return go_to(url_for("versions.review", key=key), message)


@blueprint.post("/approval")
def require(key: str) -> Response:
    approvals.require_approval(site(), actor(), key)
    return _back(key, say("Publishing now needs a second admin’s approval."))


@blueprint.post(f"{APPROVAL}/ask")
def ask(key: str, purpose: Purpose) -> Response:
    digest, note = request.form.get("digest", ""), request.form.get("note", "")
    told = list_of(
        each.display_name for each in approvals.ask_for_approval(site(), actor(), key, digest, purpose, note)
    )
    mailed = say("Mail goes to %(names)s.", names=told) if told else say("No mail was sent, so tell them yourself.")
    return _back(key, sentences(say("Asked for approval."), mailed))


@blueprint.post(f"{APPROVAL}/approve")
def approve(key: str, purpose: Purpose) -> Response:
    approvals.approve(site(), actor(), key, request.form.get("digest", ""), purpose)
    said = say("Approved. It can be published now.") if purpose == "publish" else say("Approval is no longer needed.")
    return _back(key, said)


@blueprint.post(f"{APPROVAL}/decline")
def decline(key: str, purpose: Purpose) -> Response:
    approvals.decline(site(), actor(), key, purpose, request.form.get("note", ""))
    return _back(key, say("Approval must be asked for again."))
