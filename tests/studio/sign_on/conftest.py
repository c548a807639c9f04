"""A provider on loopback, made strict about PKCE, whose ID tokens a test can spoil."""

import json
import re
from operator import attrgetter
from threading import Thread
from urllib.parse import urlsplit

import oidc_provider_mock
import pytest
import requests
from authlib.oauth2.rfc6749 import OAuth2Request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import OpenIDCode
from flask import jsonify, request
from joserfc import jws, jwt
from joserfc.jwk import KeySet, RSAKey
from werkzeug.serving import make_server

from engine.operations.access import CONSOLE
from engine.operations.administration.sign_on_setup import set_up_sign_on
from engine.operations.administration.site_setup import set_site_address
from engine.store.site.settings import Provider


class LocalProvider:
    def __init__(self):
        self.key = RSAKey.generate_key(auto_kid=True)
        self.reset()
        app = oidc_provider_mock.app(require_nonce=True, issue_refresh_token=False)
        app.before_request(self._check_pkce)
        app.after_request(self._rewrite)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.issuer = f"http://127.0.0.1:{self.server.server_port}"

    def reset(self):
        """`spoiled` replaces claims of the ID token, and None removes one."""
        self.signing_key, self.spoiled, self.metadata, self._challenges = self.key, {}, {}, set()
        self.user_info_status = 200

    def _check_pkce(self):
        if request.path == "/oauth2/authorize" and request.args.get("code_challenge_method") == "S256":
            self._challenges.add(request.args["code_challenge"])
        is_token_call = request.path == "/oauth2/token"
        if is_token_call and create_s256_code_challenge(request.form["code_verifier"]) not in self._challenges:
            return jsonify(error="invalid_grant"), 400
        return None

    def _rewrite(self, response):
        if request.path == "/userinfo" and self.user_info_status != 200:
            response.status_code = self.user_info_status
        if request.path == "/jwks":
            return jsonify(KeySet([self.key]).as_dict(private=False))
        if request.path == "/.well-known/openid-configuration":
            return jsonify(response.json | self.metadata)
        if response.is_json and "id_token" in response.json:
            claims = json.loads(jws.extract_compact(response.json["id_token"].encode()).payload) | self.spoiled
            kept = {name: value for name, value in claims.items() if value is not None}
            signed = jwt.encode({"alg": "RS256", "kid": self.key.kid}, kept, self.signing_key)
            return jsonify(response.json | {"id_token": signed})
        if response.mimetype == "text/html":  # Its pages take their style from the internet.
            response.set_data(re.sub(r"<link[^>]*>", '<link rel="icon" href="data:,">', response.get_data(True)))
        return response

    def knows(self, subject, **claims):
        requests.put(f"{self.issuer}/users/{subject}", json=claims, timeout=10).raise_for_status()

    def answer(self, leaving, **form):
        """The address that the provider sends a browser back to."""
        url = leaving.location or leaving.headers["Refresh"].partition("url=")[2]
        assert url.startswith(f"{self.issuer}/")
        back = urlsplit(requests.post(url, data=form, allow_redirects=False, timeout=10).headers["Location"])
        return f"{back.path}?{back.query}"

    def sign_on(self, client, subject, **claims):
        self.knows(subject, **{"hd": "example.com"} | claims)
        return client.get(self.answer(client.get("/sign-on"), sub=subject))

    def serve(self, site, address="http://localhost", **more):
        set_site_address(site, CONSOLE, address)
        settings = {"label": "Company login", "issuer": self.issuer, "client_id": "waypost", "client_secret": "s3cret"}
        set_up_sign_on(site, CONSOLE, Provider(**settings | more))


@pytest.fixture(scope="session")
def running_provider():
    provider = LocalProvider()
    Thread(target=provider.server.serve_forever, args=(0.02,), daemon=True).start()
    yield provider
    provider.server.shutdown()
    provider.server.server_close()


@pytest.fixture
def provider(running_provider, site, monkeypatch):
    """Set up on the site, and creating accounts."""
    # The mock relies on what Authlib 1.10 took out of these two classes. Only servers use them.
    monkeypatch.setattr(OpenIDCode, "get_client_claims", lambda *_: {"iss": running_provider.issuer})
    monkeypatch.setattr(OpenIDCode, "resolve_client_private_key", lambda *_: running_provider.key)
    for name in ("redirect_uri", "data"):
        monkeypatch.setattr(OAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
    running_provider.reset()
    running_provider.serve(site, creates_accounts=True, domains=["example.com"])
    return running_provider
