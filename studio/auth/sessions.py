"""Every page needs a signed-in user unless it is marked `public`."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Flask, Response, current_app, make_response, render_template, request, session, url_for
from flask_login import LoginManager, UserMixin, current_user, login_user

from engine.messages import say
from engine.operations.access import Actor
from engine.operations.people.signing_in.sessions import end_session, open_session, signed_in_actor
from studio.context import go_to, htmx, site
from studio.errors import failure

View = TypeVar("View", bound=Callable[..., Any])

_PUBLIC: set[Callable[..., Any]] = set()


class SignedIn(UserMixin):  # type: ignore[misc]
    def __init__(self, actor: Actor, token: str) -> None:
        self.actor, self.id = actor, token


def public(view: View) -> View:
    """For a view that needs no session. Put it below the route."""
    _PUBLIC.add(view)
    return view


def begin_session(actor: Actor) -> None:
    if current_user.is_authenticated:
        end_session(site(), current_user.get_id())
    login_user(SignedIn(actor, open_session(site(), actor)))


def leave_session() -> None:
    """The CSRF token stays, so that pages open in other tabs work again after signing in."""
    end_session(site(), current_user.get_id())
    for name in session.keys() - {"csrf_token"}:
        del session[name]


def _load(token: str) -> SignedIn | None:
    actor = signed_in_actor(site(), token)
    return SignedIn(actor, token) if actor else None


def is_public() -> bool:
    endpoint = request.endpoint or ""
    return endpoint.endswith("static") or current_app.view_functions.get(endpoint) in _PUBLIC


def _require_session() -> Response | None:
    if request.endpoint is None or is_public() or current_user.is_authenticated:
        return None
    if htmx:
        return failure(401, say("You are signed out. Sign in in another tab, then try again: nothing here is lost."))
    # Only our own pages' forms are offered again, or another site could have us put a good CSRF token on its form.
    if request.origin in (f"http://{request.host}", f"https://{request.host}") and request.form.keys() - {"csrf_token"}:
        return make_response(render_template("auth/signed_out.html"), 401)
    wanted = request.script_root + request.full_path.rstrip("?")
    return go_to(url_for("auth.sign_in", next=wanted if request.method == "GET" and request.path != "/" else None))


def install(app: Flask) -> None:
    manager = LoginManager(app)
    manager.session_protection = None  # It only marks sessions as stale when an address changes, which nothing reads.
    manager.user_loader(_load)
    app.before_request(_require_session)
