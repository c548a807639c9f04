"""The language in which a page is worded. The API always answers in English."""

from flask import Flask, request
from flask_babel import Babel

from engine import messages
from studio.api.wire import is_api_call


def install(app: Flask) -> None:
    babel = Babel(
        app, default_translation_directories=str(messages.CATALOGUES), locale_selector=messages.readers_language.get
    )
    with app.app_context():
        languages = list(map(str, babel.list_translations()))

    @app.before_request
    def choose_language() -> None:
        asked = None if is_api_call() else request.accept_languages.best_match(languages)
        messages.readers_language.set(asked or messages.ENGLISH)

    app.jinja_env.globals.update(messages.FOR_TEMPLATES)
    app.jinja_env.policies["ext.i18n.trimmed"] = True
