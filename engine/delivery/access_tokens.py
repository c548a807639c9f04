"""Getting the token with which we sign in to a mail server, by OAuth's client credentials grant."""

import time
from http.client import HTTPException
from threading import Condition
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

from cachetools import TLRUCache, cached
from pydantic import BaseModel, Field, ValidationError

from engine.delivery.attempts import NotDelivered, quoted, unreachable
from engine.delivery.tls import tls_context
from engine.messages import say, sentences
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


def access_token(client: OAuthClient) -> str:
    return _ask(client).access_token


def forget_token() -> None:
    """Once it has been refused. A permission that an admin then grants is only in a new one."""
    _ask.cache_clear()


def _good_until(client: object, granted: _Granted, now: float) -> float:
    return now + granted.expires_in - MARGIN_SECONDS


@cached(TLRUCache(1, _good_until, timer=time.time), condition=Condition())
def _ask(client: OAuthClient) -> _Granted:
    host = urlsplit(client.token_address).hostname or ""
    form = client.model_dump(include={"client_id", "client_secret", "scope"}) | {"grant_type": "client_credentials"}
    content, tls = urlencode(form).encode(), tls_context()
    try:
        try:
            with urlopen(client.token_address, content, TIME_LIMIT_SECONDS, context=tls) as answer:
                return _Granted.model_validate_json(answer.read(MAX_ANSWER_BYTES))
        except HTTPError as answer:
            with answer:
                raise _refusal(host, answer.code, answer.read(MAX_ANSWER_BYTES)) from None
    except ValidationError:
        raise NotDelivered(say("The answer of %(host)s holds no token. Check the token address.", host=host)) from None
    except (OSError, HTTPException) as error:
        raise unreachable(host, error.reason if isinstance(error, URLError) else error) from None


def _refusal(host: str, status: int, content: bytes) -> NotDelivered:
    try:
        said = _Refused.model_validate_json(content)
    except ValidationError:
        problem = say("%(host)s gave no token, but answered with the status %(status)s.", host=host, status=status)
        return NotDelivered(sentences(problem, say("Check the token address.")))
    problem = say("%(host)s gave no token: %(code)s.", host=host, code=quoted(said.error))
    return NotDelivered(sentences(problem, quoted(said.error_description)))
