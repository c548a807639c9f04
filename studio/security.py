"""The safe defaults of every response and session."""

from flask import Flask, Request, Response, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_wtf import CSRFProtect

from studio.api.wire import PREFIX

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
A_YEAR = 365 * 24 * 3600

csrf = CSRFProtect()


class _Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        """The API never reads or sets a cookie, which is why it needs no CSRF token."""
        return None if request.path.startswith(PREFIX) else super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask) -> None:
    app.config.update(SESSION_COOKIE_NAME="waypost", SESSION_COOKIE_SAMESITE="Lax", WTF_CSRF_TIME_LIMIT=None)
    app.session_interface = _Sessions()
    csrf.init_app(app)
    app.after_request(_add_headers)


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if (request.endpoint or "").endswith("static") and ("v" in request.args or request.path.endswith(".woff2")):
        response.headers["Cache-Control"] = f"public, max-age={A_YEAR}, immutable"
    # A page and its htmx fragment share an address, and both are private.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
