"""A studio over a fresh site, people signed in to it, and Chromium driving it through a real server."""

import logging
from functools import cache
from threading import Thread

import pytest
from bs4 import BeautifulSoup
from flask.testing import FlaskClient
from waitress.server import create_server

from engine.formats.process_file import read_file
from engine.operations.access import CONSOLE
from engine.operations.designs.transfer import import_document
from engine.operations.people.accounts import add_user
from studio.app import create_app
from tests.chromium import running_chromium
from tests.studio.browsing import PASSWORD, Visitor


class Client(FlaskClient):
    """It sends the CSRF token, as our pages do, and can read an answer as HTML."""

    actor = None
    token = ""

    def post(self, *args, headers=None, **kwargs):
        return super().post(*args, headers={"X-CSRFToken": self.token, **(headers or {})}, **kwargs)

    def page(self, url, **kwargs):
        response = self.get(url, **kwargs)
        assert response.status_code == 200, response.text
        return BeautifulSoup(response.text, "html.parser")


@pytest.fixture
def app(site):
    app = create_app(site.home)
    app.config["PROPAGATE_EXCEPTIONS"] = True
    app.test_client_class = Client
    yield app
    app.extensions["site"].database.engine.dispose()


@pytest.fixture
def visitor(app):
    """Makes a client that has not signed in."""

    def make():
        client = app.test_client()
        client.token = client.page("/sign-in").select_one("[name=csrf-token]")["content"]
        return client

    return make


@pytest.fixture
def signed_in(site, visitor):
    """Makes an account, and a client that is signed in to it. `client.actor` is the account."""

    def make(name, **roles):
        client = visitor()
        client.actor = add_user(site, CONSOLE, name, PASSWORD, **roles)
        assert client.post("/sign-in", data={"name": name, "password": PASSWORD}).status_code == 303
        return client

    return make


@pytest.fixture
def owner(signed_in):
    """A designer who is no site admin."""
    return signed_in("owner", designer=True)


_read_once = cache(read_file)


@pytest.fixture
def import_case(site, owner):
    """Imports a file of tests/cases as the owner's."""
    return lambda name: import_document(site, owner.actor, _read_once(f"tests/cases/{name}.yaml"))


@pytest.fixture
def server(app):
    """The address of the app on a real server."""
    app.config["PROPAGATE_EXCEPTIONS"] = False
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sockets = {}
    listening = create_server(app, sockets, host="127.0.0.1", port=0, threads=4)
    thread = Thread(target=listening.run, daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{listening.effective_port}"
    listening.task_dispatcher.shutdown()
    listening.trigger.pull_trigger(lambda: [channel.close() for channel in list(sockets.values())])
    thread.join(5)


@pytest.fixture(scope="session")
def chromium():
    with running_chromium() as browser:
        yield browser


@pytest.fixture
def browse(chromium, server):
    """Opens a browser signed in to an existing account, on a blank page. An error in its console fails the test."""
    visitors = []

    def open_browser(name, **options):
        context = chromium.new_context(**{"base_url": server, "viewport": {"width": 1440, "height": 900}, **options})
        visitors.append(Visitor(context.new_page()))
        if name:
            visitors[-1].sign_in_unseen(name)
        return visitors[-1]

    yield open_browser
    for each in visitors:
        each.page.context.close()
    assert [error for each in visitors for error in each.errors] == []
