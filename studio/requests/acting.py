"""Carrying out a form of the request page. Whatever goes wrong, what was typed comes back."""

from collections.abc import Iterable
from typing import Literal

from flask import Response, make_response, render_template, request, url_for

from engine.definition.paths import key_of, track_of
from engine.definition.words.parts import outcome_label
from engine.messages import joined, say, sentences
from engine.operations.errors import NotFound
from engine.operations.idempotency import KeyReused
from engine.operations.requests.acting import edit, send
from engine.operations.requests.opening import get_request
from engine.operations.requests.searching import all_found
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.refusal import Refusal
from studio.context import actor, announce, go_to, htmx, number_argument, site
from studio.requests.page import CHANGES_SHOWN, RequestPage
from studio.requests.sending import Typed, repeat_key

_DONE = {
    "note": say("Your note is added."),
    "stakeholders": say("They can now see this request."),
    "hand_over": say("The seat is handed on."),
    "move": say("The request is moved."),
}
_REPEATED = say("That was done already, and only once.")
# These leave the rest of the page as it is, with whatever is half typed there.
_IN_PLACE = ("note", "stakeholders")
_WHOLE_PAGE = {"HX-Retarget": "#main", "HX-Reselect": "#main", "HX-Reswap": "outerHTML"}


def act(request_id: int, does: str) -> Response:
    # No request has revision 0, so a form that names none is stale.
    typed, revision = Typed(), number_argument("revision") or 0
    try:
        return _attempt(RequestPage(request_id, does, typed), typed, revision)
    except NotFound:
        if not _was_seen_at(request_id, revision):
            raise
    return make_response(out_of_sight(request_id, "refused", typed), 409, _WHOLE_PAGE)


def out_of_sight(request_id: int, reason: Literal["refused", "saved", "opened"], typed: Typed | None = None) -> str:
    """For someone who had a say in a request, and may no longer see it."""
    unplaced = typed.without_place((), None) if typed else []
    return render_template("requests/moved_on.html", request_id=request_id, reason=reason, unplaced=unplaced)


def _was_seen_at(request_id: int, revision: int) -> bool:
    """Whether someone who cannot see a request only lost a race. An edit of nothing asks the engine just that."""
    try:
        edit(site(), actor(), request_id, {}, revision=revision)
    except (NotFound, Refusal) as error:
        return isinstance(error, Refusal) and error.code == "stale"
    return False


def _attempt(page: RequestPage, typed: Typed, revision: int) -> Response:
    form = page.decision if page.sent == "decide" else page.forms[page.sent]
    outcome = request.form.get("outcome", "")
    try:
        is_sound = form.validate()
        if page.sent == "decide" and revision != page.request.revision and page.would_overwrite:
            return _stale(page, typed)
        if is_sound:
            command = form.command(revision)
            if page.sent == "decide" and not (outcome and page.request.levels):
                # A change to a field that has closed meanwhile is for the step to refuse, not for us to drop.
                # While tracks run it closed with another of them, and is given back by `_done`.
                command.data = typed.data_beside(form.inputs) | dict(command.data or {})
            after = send(site(), actor(), page.view.id, command, repeat_key())
            return _done(page, after, _news(page, after, outcome))
    except KeyReused:
        return _done(page, get_request(site(), actor(), page.view.id), _REPEATED)
    except Refusal as refusal:
        if refusal.code == "stale":
            return _stale(page, typed)
        form.refuse(refusal, outcome)
    if page.sent not in _IN_PLACE and page.has_moved_on(revision, _levels_meant(page, outcome)):
        return _stale(page, typed)
    return make_response(page.html(), form.status)


def _levels_meant(page: RequestPage, outcome: str) -> Iterable[str]:
    if page.sent == "decide":
        return [track_of(outcome)] if outcome else page.decision.by_level()
    path = request.form.get("state") or request.form.get("visit")
    return [track_of(path)] if path else page.standing.by_level


def _stale(before: RequestPage, typed: Typed) -> Response:
    if before.sent == "decide":
        typed.keep_files(before.decision.inputs)
    page = RequestPage(before.view.id, before.sent, typed)
    page.changes = page.story(since=number_argument("seen") or 0, most=CHANGES_SHOWN)
    return make_response(page.html(), 409)


def _news(page: RequestPage, after: StoredRequestView, outcome: str) -> str:
    if page.sent == "stakeholders" and request.form.get("removed"):
        return say("They are no longer a stakeholder.")
    if page.sent != "decide":
        return _DONE[page.sent]
    if after.sequence == page.view.sequence:
        return _REPEATED
    if not outcome:
        return say("Saved.")
    was, now = (each.request.level(track_of(outcome)) for each in (page, after))
    label = outcome_label(page.process, was.state if was else None, outcome)
    if now and key_of(outcome) in now.visit.votes.values():
        return say("Your vote for %(outcome)s is counted.", outcome=label)
    return say("You chose %(outcome)s.", outcome=label)


def _done(page: RequestPage, after: StoredRequestView, news: str) -> Response:
    outcome, typed = request.form.get("outcome"), page.typed
    if page.sent == "decide" and typed:
        if not outcome and typed.drop_data():
            return _saved_beside(typed, after, say("The data is saved. The rest is sent when you decide."))
        typed.keep_files(page.decision.inputs)
        closed = (f"data-{key}" for key in typed.data_beside(page.decision.inputs))
        if outcome and page.request.levels and typed.keep_only(page.decision.of_other_levels(outcome).union(closed)):
            return _saved_beside(typed, after, sentences(news, say("What you typed for another step was not sent.")))
    waits_in_another_track = after.request.levels and after.reader in after.waiting.people
    if request.form.get("opens-next") and outcome and not waits_in_another_track:
        return _on_to_the_next(after, news)
    if not after.is_visible:
        return go_to(url_for("requests.inbox"), sentences(news, say("The request is now with other people.")))
    if htmx and page.sent in _IN_PLACE:
        return announce(make_response(RequestPage(after.id).html()), "toast", message=news)
    return go_to(url_for("requests.show", request_id=after.id), news)


def _on_to_the_next(decided: StoredRequestView, news: str) -> Response:
    news = joined(": ", (decided.request.title, news))
    following = next((each for each in all_found(site(), actor(), "waiting") if each.id != decided.id), None)
    if following is None:
        return go_to(url_for("requests.inbox"), news)
    return go_to(url_for("requests.show", request_id=following.id), sentences(news, say("This is the next one.")))


def _saved_beside(typed: Typed, after: StoredRequestView, news: str) -> Response:
    """What is left of `typed` belongs to a decision that is still to come, and stays in its form."""
    if not after.is_visible:
        return make_response(out_of_sight(after.id, "saved", typed), 200, _WHOLE_PAGE)
    response = make_response(RequestPage(after.id, "decide", typed).html())
    return announce(response, "toast", message=news)
