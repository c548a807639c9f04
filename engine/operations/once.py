from engine.operations.idempotency import KeyInUse as KeyInUse
from engine.operations.idempotency import KeyReused, answer_once

UsedForAnother = KeyReused


def once(site, actor, key, call, work) -> bytes:  # type: ignore[no-untyped-def]
    return answer_once(site, actor, key, "", work)
