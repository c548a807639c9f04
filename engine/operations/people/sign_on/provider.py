"""The exchange with an OpenID Connect provider: the authorization code flow, with PKCE, state and nonce."""

import hmac
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.requests_client import OAuth2Session
from requests import RequestException
from requests.exceptions import SSLError

from engine.operations.errors import Invalid
from engine.store.site.settings import Provider

TIME_LIMIT_SECONDS = 10
ATTEMPT_SECONDS = 900
MAX_SUBJECT_LENGTH = 255
_DISCOVERY_SECONDS = 3_600
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")


class Attempt(NamedTuple):
    """What the browser's session keeps while its owner is at the provider."""

    state: str
    nonce: str
    code_verifier: str
    began: float


class Identity(NamedTuple):
    issuer: str
    subject: str
    claims: Mapping[str, Any]


class _Client(OAuth2Mixin, OpenIDMixin, BaseApp):
    client_cls = OAuth2Session


@contextmanager
def _asking(provider: Provider) -> Iterator[None]:
    try:
        yield
    except AuthlibBaseError as error:
        raise Invalid(f"Sign-on with {provider.label} failed: {str(error)[:300]}") from None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise Invalid(f"{provider.issuer} did not answer as an OpenID Connect provider does.", "issuer") from None
    except SSLError:
        raise Invalid(
            f"No secure connection to {provider.issuer} could be made. Check that its certificate is valid for that "
            "name, and from an authority that this server trusts.",
            "issuer",
        ) from None
    except RequestException as error:
        said = "cannot be reached" if error.response is None else f"answered {error.response.status_code}"
        raise Invalid(f"{provider.issuer} {said}.", "issuer") from None


def discover(provider: Provider) -> _Client:
    client = _Client(
        FrameworkIntegration("provider"),
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        issuer=provider.issuer,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": provider.scopes,
            "code_challenge_method": "S256",
            "default_timeout": TIME_LIMIT_SECONDS,
        },
    )
    with _asking(provider):
        _require_https(provider.issuer)
        metadata = client.load_server_metadata()
        for name in _ENDPOINTS:
            _require_https(metadata[name])
        _require_https(metadata.get("userinfo_endpoint", provider.issuer))
        if "client_secret_basic" not in metadata.get("token_endpoint_auth_methods_supported", ["client_secret_basic"]):
            client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client


def _require_https(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")):
        raise Invalid(f"{url[:200]} is not an https:// address.", "issuer")


@lru_cache(maxsize=1)
def _discovered(provider: Provider, _period: float) -> _Client:
    return discover(provider)


def _client(provider: Provider) -> _Client:
    """Fresh every hour, so that a key which the provider has withdrawn stops being trusted."""
    return _discovered(provider, time.monotonic() // _DISCOVERY_SECONDS)


def begin(provider: Provider, redirect_address: str) -> tuple[str, Attempt]:
    """Where to send the browser, and what to keep until it is back."""
    with _asking(provider):
        made = _client(provider).create_authorization_url(redirect_address)
    return made["url"], Attempt(made["state"], made["nonce"], made["code_verifier"], time.time())


def finish(provider: Provider, redirect_address: str, attempt: Attempt | None, answer: Mapping[str, str]) -> Identity:
    """`answer` is the query that the browser came back with."""
    if (
        attempt is None
        or time.time() - attempt.began > ATTEMPT_SECONDS
        or not hmac.compare_digest(attempt.state.encode(), answer.get("state", "").encode())
        or answer.get("iss", provider.issuer) != provider.issuer
    ):
        raise Invalid("This sign-on has expired, or was begun in another browser. Try again.")
    if "error" in answer or not answer.get("code"):
        raise Invalid(f"{provider.label} did not sign you in ({answer.get('error', 'it gave no code')[:60]}).")
    client = _client(provider)
    with _asking(provider):
        token = client.fetch_access_token(redirect_address, code=answer["code"], code_verifier=attempt.code_verifier)
        claims = token["userinfo"] = client.parse_id_token(token, attempt.nonce)
        subject = claims and claims["sub"]
        if not claims or not isinstance(subject, str) or not _is_subject(subject):
            raise Invalid(f"{provider.label} did not say who you are.")
        return Identity(provider.issuer, subject, {**_user_info(client, token), **claims})


def _user_info(client: _Client, token: Mapping[str, Any]) -> Mapping[str, Any]:
    """A provider may keep names and groups out of the ID token. But that is the proof, and AD FS answers 401 here."""
    if "userinfo_endpoint" in client.server_metadata:
        with suppress(RequestException):
            return dict(client.userinfo(token=token))
    return {}


def _is_subject(text: str) -> bool:
    return 0 < len(text) <= MAX_SUBJECT_LENGTH and text.isprintable()
