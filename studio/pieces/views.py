"""The review of a piece's users, and the buttons in a track's form."""

from flask import Blueprint, Response, abort, render_template, request, url_for

from engine.definition.spec.places import Place
from engine.messages import list_of, say
from engine.operations.designs import pieces, sharing
from engine.operations.designs.checking import checker
from engine.operations.seen import Outdated
from studio.context import actor, go_to, site
from studio.display import share_with_templates
from studio.editor.page.opening import ProcessPage
from studio.trying.replay import failing_tests

blueprint = Blueprint("pieces", __name__, url_prefix="/processes/<key>")
share_with_templates(
    blueprint, failing_tests=failing_tests, piece_user_count=lambda key: pieces.user_count(site(), key)
)


@blueprint.get("/users")
def users(key: str) -> str:
    review = pieces.review_users(site(), actor(), key, checker.ask)
    return render_template("pieces/users.html", here=ProcessPage(key), review=review, words_for=pieces.STANDING_WORDS)


@blueprint.post("/users")
def publish(key: str) -> Response:
    seen, ticked = request.form.get("seen", ""), request.form.getlist("user")
    try:
        review = pieces.publish_users(site(), actor(), key, seen, checker.wait_for, ticked)
    except Outdated as outdated:
        return go_to(url_for("pieces.users", key=key), outdated.args[0])
    names = list_of(user.label for user in review.users if user.standing == "published")
    said = say("Published %(processes)s.", processes=names) if names else say("Nothing was published.")
    return go_to(url_for("pieces.users", key=key), said)


def _track() -> Place:
    place = Place("track", request.args.get("track", ""))
    return place if place.is_well_formed and not place.is_new else abort(404)


@blueprint.post("/pieces")
def make(key: str) -> Response:
    sharing.make_piece(site(), actor(), key, track := _track())
    return go_to(ProcessPage(key).place_url(track), say("The piece is published, and other processes can use it."))


@blueprint.post("/pieces/needs")
def fit(key: str) -> Response:
    sharing.add_what_it_needs(site(), actor(), key, track := _track())
    return go_to(ProcessPage(key).place_url(track), say("Added. See under People who is in the new groups."))
