"""The application factory."""

from importlib import import_module

from apiflask import APIFlask
from flask import Flask
from flask_bootstrap import Bootstrap5
from flask_htmx import HTMX
from flask_migrate import Migrate
from flask_sqlalchemy import SQLAlchemy

from engine.operations.site import Site
from engine.store.database.connections import Database, engine_options
from engine.store.database.schema import MIGRATIONS
from engine.store.site.home import Home
from engine.store.tables import Base
from studio import display, errors, language, security, spool, unchanged
from studio.auth import sessions

MAX_BODY_BYTES = 64 * 1024 * 1024

# Each is a folder whose `views` module has a `blueprint`.
FEATURES = [
    "admin",
    "api",
    "auth",
    "sign_on",
    "health",
    "home",
    "importing",
    "inputs",
    "jobs",
    "manual",
    "pictures",
    "editor.page",
    "trying",
    "faults",
    "editor.tabs",
    "editor.gestures",
    "people",
    "library",
    "versions",
    "reviewing",
    "pieces",
    "profile",
    "requests",
    "insights",
    "logs",
    "what_if",
]


def create_app(home: Home | None = None) -> Flask:
    home = home or Home.from_environment()
    url = home.database_url()
    # studio.api serves the OpenAPI document and its page: APIFlask's own page loads from a CDN.
    app = APIFlask("studio", title="Waypost", version="1", json_errors=False, enable_openapi=False)
    app.config.update(
        SECRET_KEY=home.secret_key(),
        SQLALCHEMY_DATABASE_URI=url,
        SQLALCHEMY_ENGINE_OPTIONS=engine_options(url),
        OPENAPI_VERSION="3.1.0",
        AUTO_OPERATION_ID=True,
        AUTO_SERVERS=False,
        BOOTSTRAP_SERVE_LOCAL=True,
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES,
    )
    db = SQLAlchemy(app, metadata=Base.metadata)
    with app.app_context():
        app.extensions["site"] = Site(home, Database(db.engine))
    Migrate(app, db, directory=str(MIGRATIONS))
    Bootstrap5(app)
    HTMX(app)
    for module in (errors, language, sessions, security, spool, unchanged):
        module.install(app)
    for feature in FEATURES:
        app.register_blueprint(import_module(f"studio.{feature}.views").blueprint)
    display.install(app)
    return app
