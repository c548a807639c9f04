"""How the index of requests spells those for whom a request is filed. These are stored, so they must not change."""

from functools import lru_cache

from engine.definition.keys import fold

ANYONE = "anyone"
# Stands beside each `managers_of`, so that one look tells whether there are any.
SOME_MANAGERS = "managers"


@lru_cache(maxsize=4_096)  # Every decision spells each of its request's people twice.
def user(name: str) -> str:
    return f"user/{fold(name)}"


def manager_of(name: str) -> str:
    return f"manager/{fold(name)}"


def managers_of(name: str) -> str:
    return f"managers/{fold(name)}"


@lru_cache(maxsize=4_096)
def group(process_id: int, key: str) -> str:
    return f"group/{process_id}/{fold(key)}"


def admins(process_id: int) -> str:
    return f"admins/{process_id}"
