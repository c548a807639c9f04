"""The exchange with an OpenID Connect provider: the authorization code flow, with PKCE, state and nonce."""

import hmac
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from cachetools.func import ttl_cache
from requests import RequestException
from requests.exceptions import SSLError

from engine.messages import say, sentences
from engine.operations.errors import Invalid
from engine.store.site.settings import Provider

if TYPE_CHECKING:
    from engine.operations.people.sign_on.client import Client

TIME_LIMIT_SECONDS = 10
ATTEMPT_SECONDS = 900
MAX_SUBJECT_LENGTH = 255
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


@contextmanager
def _asking(provider: Provider) -> Iterator[None]:
    from authlib.common.errors import AuthlibBaseError

    issuer = provider.issuer
    try:
        yield
    except AuthlibBaseError as error:
        raise Invalid(say("Sign-on with %(name)s failed: %(why)s", name=provider.label, why=str(error)[:300])) from None
    except (ValueError, TypeError, KeyError, AttributeError):
        why = say("%(issuer)s did not answer as an OpenID Connect provider does.", issuer=issuer)
        raise Invalid(why, "issuer") from None
    except SSLError:
        why = say("No secure connection to %(issuer)s could be made.", issuer=issuer)
        advice = say("Its certificate must be valid for that name, and from an authority that this server trusts.")
        raise Invalid(sentences(why, advice), "issuer") from None
    except RequestException as error:
        if error.response is None:
            raise Invalid(say("%(issuer)s cannot be reached.", issuer=issuer), "issuer") from None
        why = say("%(issuer)s answered %(status)s.", issuer=issuer, status=error.response.status_code)
        raise Invalid(why, "issuer") from None


def discover(provider: Provider) -> "Client":
    from engine.operations.people.sign_on.client import Client

    client = Client(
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
        raise Invalid(say("%(url)s is not an https:// address.", url=url[:200]), "issuer")


# Fresh every hour, so that a key which the provider has withdrawn stops being trusted.
_client = ttl_cache(maxsize=1, ttl=3_600)(discover)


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
        raise Invalid(say("This sign-on has expired, or was begun in another browser. Try again."))
    if "error" in answer or not answer.get("code"):
        why = answer.get("error", "")[:60] or say("it gave no code")
        raise Invalid(say("%(provider)s did not sign you in (%(why)s).", provider=provider.label, why=why))
    client = _client(provider)
    with _asking(provider):
        token = client.fetch_access_token(redirect_address, code=answer["code"], code_verifier=attempt.code_verifier)
        claims = token["userinfo"] = client.parse_id_token(token, attempt.nonce)
        subject = claims and claims["sub"]
        if not claims or not isinstance(subject, str) or not _is_subject(subject):
            raise Invalid(say("%(provider)s did not say who you are.", provider=provider.label))
        return Identity(provider.issuer, subject, {**_user_info(client, token), **claims})


def _user_info(client: "Client", token: Mapping[str, Any]) -> Mapping[str, Any]:
    """A provider may keep names and groups out of the ID token. But that is the proof, and AD FS answers 401 here."""
    if "userinfo_endpoint" in client.server_metadata:
        with suppress(RequestException):
            return dict(client.userinfo(token=token))
    return {}


def _is_subject(text: str) -> bool:
    return 0 < len(text) <= MAX_SUBJECT_LENGTH and text.isprintable()
