"""Getting the token with which we sign in to a mail server, by OAuth's client credentials grant."""

import math
import ssl
import time
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

from pydantic import BaseModel, Field, ValidationError

from engine.cache import Cache
from engine.delivery.attempts import NotDelivered, unreachable
from engine.store.site.settings import OAuthClient

TIME_LIMIT_SECONDS = 20
MAX_ANSWER_BYTES = 100_000
# A token must still be good when the mail server comes to look at it.
MARGIN_SECONDS = 60


class _Granted(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float = 0


class _Refused(BaseModel):
    error: str
    error_description: str = ""


class _Token(NamedTuple):
    text: str
    good_until: float


_tokens: Cache[_Token] = Cache(1)


def access_token(client: OAuthClient) -> str:
    token = _tokens.peek(client)
    if token is None or token.good_until <= time.time():
        granted = _ask(client)
        good_until = time.time() + granted.expires_in - MARGIN_SECONDS
        token = _tokens.put(client, None, _Token(granted.access_token, good_until))
    return token.text


def forget_token(client: OAuthClient) -> None:
    """Once it has been refused. A permission that an admin then grants is only in a new one."""
    _tokens.put(client, None, _Token("", -math.inf))


def _ask(client: OAuthClient) -> _Granted:
    host = urlsplit(client.token_address).hostname or ""
    form = client.model_dump(include={"client_id", "client_secret", "scope"}) | {"grant_type": "client_credentials"}
    content, tls = urlencode(form).encode(), ssl.create_default_context()
    try:
        try:
            with urlopen(client.token_address, content, TIME_LIMIT_SECONDS, context=tls) as answer:
                return _Granted.model_validate_json(answer.read(MAX_ANSWER_BYTES))
        except HTTPError as answer:
            with answer:
                raise _refusal(host, answer.code, answer.read(MAX_ANSWER_BYTES)) from None
    except ValidationError:
        raise NotDelivered(f"The answer of {host} holds no token. Check the token address.") from None
    except (OSError, HTTPException) as error:
        raise unreachable(host, error.reason if isinstance(error, URLError) else error) from None


def _refusal(host: str, status: int, content: bytes) -> NotDelivered:
    try:
        said = _Refused.model_validate_json(content)
    except ValidationError:
        return NotDelivered(f"{host} gave no token, but answered with the status {status}. Check the token address.")
    return NotDelivered(f"{host} gave no token: {said.error}. {said.error_description}".strip())
