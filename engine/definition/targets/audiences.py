"""How the index of requests spells those for whom a request is filed. These are stored, so they must not change."""

from engine.definition.keys import fold

ANYONE = "anyone"
# Stands beside each `managers_of`, so that one look tells whether there are any.
SOME_MANAGERS = "managers"


def user(name: str) -> str:
    return f"user/{fold(name)}"


def manager_of(name: str) -> str:
    return f"manager/{fold(name)}"


def managers_of(name: str) -> str:
    return f"managers/{fold(name)}"


def group(process_id: int, key: str) -> str:
    return f"group/{process_id}/{fold(key)}"


def admins(process_id: int) -> str:
    return f"admins/{process_id}"
