"""The safe defaults of every response and session."""

from flask import Flask, Request, Response, abort, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_wtf import CSRFProtect

from studio.api.wire import PREFIX

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
MAX_FORM_BYTES = 8 * 1024 * 1024  # apart from its files
MAX_FORM_INPUTS = 20_000
A_YEAR = 365 * 24 * 3600

csrf = CSRFProtect()


class _Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        """The API never reads or sets a cookie, which is why it needs no CSRF token."""
        return None if request.path.startswith(PREFIX) else super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask) -> None:
    # not a message
    app.config.update(SESSION_COOKIE_NAME="waypost", SESSION_COOKIE_SAMESITE="Lax", WTF_CSRF_TIME_LIMIT=None)
    app.session_interface = _Sessions()
    app.config.update(MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES, MAX_FORM_PARTS=MAX_FORM_INPUTS)
    # First of all, since the CSRF check reads the form.
    app.before_request_funcs.setdefault(None, []).insert(0, _limit_plain_form)
    csrf.init_app(app)
    app.after_request(_add_headers)


def _limit_plain_form() -> None:
    """Werkzeug holds only multipart forms to those limits."""
    if request.mimetype == "application/x-www-form-urlencoded":
        request.max_content_length = MAX_FORM_BYTES
        if request.get_data().count(b"&") >= MAX_FORM_INPUTS:
            abort(413)


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if (request.endpoint or "").endswith("static") and ("v" in request.args or request.path.endswith(".woff2")):
        response.headers["Cache-Control"] = f"public, max-age={A_YEAR}, immutable"
    # A page and its htmx fragment share an address, and both are private.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
