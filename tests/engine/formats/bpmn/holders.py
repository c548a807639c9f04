"""Random processes whose states hold tracks, with every way of leaving a holder."""

import random

from tests.engine.formats.samples import document_of

_WAYS = [
    {"after": 0, "when": {"tracks": {"all": "complete"}}},
    {"after": 0, "when": {"tracks": {"all": ["complete", "cancelled"]}}},
    {"after": 0, "when": {"tracks": {"any": "denied"}}},
    {"after": 0, "when": {"tracks": {"any": "complete"}}},
    {"after": "2d"},
    {"when": {"tracks": {"all": "complete"}}},
    {"optional": True},
    {},
]


def random_holders(seed):
    chance = random.Random(seed)

    def states(depth):
        level = {}
        for number in range(size := chance.randint(1, 3)):
            is_holder = depth == 2 or (depth and chance.random() < 0.25)
            ways = chance.sample(_WAYS, chance.randint(1, 3)) if is_holder else [{}] * chance.randint(1, 2)
            ends = [{"next": f"S{n}"} for n in range(size)] + [{"ends": "complete"}, {"ends": "denied"}]
            level[f"S{number}"] = {
                "kind": "normal" if number else "start",
                "outcomes": {f"O{n}": way | chance.choice(ends) for n, way in enumerate(ways)},
                "tracks": {f"T{number}_{n}": track(depth - 1) for n in range(chance.randint(1, 3) * bool(is_holder))},
            }
        return level

    def track(depth):
        when = {"when": {"amount": {"gt": 5}}} if chance.random() < 0.4 else {}
        everywhere = {"DROP": {"ends": "cancelled"}} if chance.random() < 0.2 else {}
        return {"states": states(depth), "everywhere": everywhere, "child_disabled": chance.random() < 0.1, **when}

    return document_of(fields={"amount": {"type": "number"}}, states=states(2))
