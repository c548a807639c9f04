"""A published process, and callers whose every answer is held against the OpenAPI document."""

import json
from decimal import Decimal
from io import BytesIO

import msgspec
import pytest

from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from engine.operations.people.tokens import create_token
from studio.api.reference import openapi
from studio.api.wire import Problem
from studio.app import create_app
from tests.live import Live
from tests.studio.api.samples import ORDERS
from tests.studio.browsing import PASSWORD


class Caller:
    def __init__(self, app, token, client=None):
        self.app, self.token, self.client = app, token, client or app.test_client()

    def get(self, path, **query):
        return self.send("GET", path, query=query)

    def post(self, path, body=None, *, file=None, key=None, **query):
        return self.send("POST", path, body, file, key, query)

    def send(self, method, path, body=None, file=None, key=None, query=None):
        """`body` is sent as it is if it is bytes. The answer's `exact` is its JSON, with decimals."""
        headers = {"Authorization": self.token and f"Bearer {self.token}", "Idempotency-Key": key}
        data = body if isinstance(body, bytes | None) else msgspec.json.Encoder(decimal_format="number").encode(body)
        response = self.client.open(
            f"/api/v1{path}",
            method=method,
            data={"file": (BytesIO(file[1]), file[0])} if file else data,
            headers={name: value for name, value in headers.items() if value},
            query_string=query or None,
        )
        if response.is_json:
            response.exact = json.loads(response.data, parse_float=Decimal)
        response.refusal = (response.status_code, response.exact["code"]) if response.status_code >= 400 else None
        self._check_against_the_spec(method, response)
        return response

    def _check_against_the_spec(self, method, response):
        rule, _ = self.app.url_map.bind("").match(response.request.path, method, return_rule=True)
        path = rule.rule.replace("<int:", "<").replace("<", "{").replace(">", "}")
        with self.app.app_context():
            documented = openapi(self.app)["paths"][path][method.lower()]["responses"][str(response.status_code)]
        if "schema" in documented["content"][response.mimetype]:
            shape = Problem if response.refusal else self.app.view_functions[rule.endpoint].call.hints["return"]
            msgspec.json.decode(response.data, type=shape)
        assert "Set-Cookie" not in response.headers


class Api:
    """`api["boss"]` calls as that person."""

    def __init__(self, app, site):
        self.app, self.site, self._tokens = app, site, {}

    def __getitem__(self, name):
        if name not in self._tokens:
            self._tokens[name] = create_token(self.site, CONSOLE, "Tests", owner=name)
        return self.with_token(self._tokens[name])

    def with_token(self, token, client=None):
        return Caller(self.app, token, client)

    def start(self, **body):
        """The address of a new request."""
        started = self["requester"].post("/requests", {"process": "P", "data": {"amount": 5}, **body})
        assert started.status_code == 201, started.text
        return f"/requests/{started.json['id']}"


@pytest.fixture
def empty_api(app, site):
    return Api(app, site)


@pytest.fixture
def api(empty_api, site):
    Live(site, ORDERS)
    add_user(site, CONSOLE, "designer", PASSWORD, designer=True)
    return empty_api


@pytest.fixture
def api_on_any_database(any_site):
    Live(any_site, ORDERS)
    app = create_app(any_site.home)
    app.config["PROPAGATE_EXCEPTIONS"] = True
    with app.app_context():
        openapi(app)
    yield Api(app, any_site)
    app.extensions["site"].database.engine.dispose()
