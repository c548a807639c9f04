"""Seeded processes that are small enough for a plain search, and full of what the real one has short cuts for."""

import random

from benchmarks.processes import document_of
from engine.definition.compile import compile_document

# Two of each kind that the conditions below tell apart, so that a value can change unnoticed.
VALUES = {"amount": (1, 2, 20, 21, None), "agreed": (1, 2, 20, 21, None), "flag": (True, False, None)}
VALUES |= {
    "rows": ([{"cost": 1}], [{"cost": 1}, {"cost": 2}], [{"cost": 20}], [{"cost": 1}, {"cost": 21}], None),
    "tags": (["A"], ["B"], ["C"], ["A", "B"], ["A", "C"], ["B", "C"], None),
    "size": ("A", "B", "C", None),
}
FLAVOURS = ("data", "ways back", "timers", "people")


def small_process(seed, flavour):
    return compile_document(document_of("SMALL", **Designer(random.Random(f"{flavour}{seed}"), flavour).process()))[
        "SMALL"
    ]


class Designer:
    def __init__(self, chance, flavour):
        self.chance, self.pick, self.flavour = chance, chance.choice, flavour
        self.keys = [f"S{number}" for number in range(chance.randint(2, 4 if flavour == "ways back" else 3))]
        self.fields = {
            "data": self.pick([["amount", "flag"], ["amount", "agreed"]]),
            "people": self.pick([["flag"], ["owner"]]),
        }.get(flavour) or [self.pick(["amount", "flag"])]

    def maybe(self, **settings):
        return {name: value for name, (odds, value) in settings.items() if self.chance.random() < odds}

    def some(self, items, most=2):
        return self.chance.sample(items, self.chance.randint(1, min(most, len(items))))

    def decider(self):
        return f"decider:{self.pick(self.keys)}"

    def target(self):
        owner = ["field:owner"] * 2 * ("owner" in self.fields)
        return self.pick(["group:G", "group:G", "group:H", "manager", "stakeholders", self.decider(), *owner])

    def test(self):
        if self.flavour == "people" and self.chance.random() < 0.6:
            others = {self.pick(["in", "not_in"]): self.target()}
            return self.target(), self.pick([others, others, {"empty": self.pick([True, False])}])
        key = self.pick(self.fields)
        if key == "owner" or self.chance.random() < 0.2:
            return key, {"empty": self.pick([True, False])}
        return key, {"eq": self.pick([True, False])} if key == "flag" else {self.pick(["gt", "le"]): 10}

    def when(self):
        return [dict(self.test() for _ in range(self.pick([1, 1, 2]))) for _ in range(self.pick([1, 1, 1, 2]))]

    def activities(self):
        found = {"CLEAR": {"type": "set_field", "field": self.fields[-1], "value": None}}
        for key in self.fields:
            value = {"flag": "true", "owner": "{actor}", "agreed": "{amount}"}.get(key, "20")
            found[f"SET_{key}"] = {"type": "set_field", "field": key, "value": value}
        if self.flavour == "people":
            found["ADD"] = {"type": "add_stakeholders", "to": self.pick(["manager", "group:H", self.decider()])}
            found["DROP"] = {"type": "remove_stakeholders", "to": self.pick(["manager", "group:H", self.decider()])}
        return found

    def options(self):
        paths = [*self.keys, "DONE", *["previous"] * (3 if self.flavour == "ways back" else 1)]
        options = [
            {"to": self.pick(paths), **self.maybe(when=(0.4, self.when()), then=(0.1, self.pick(self.run)))}
            for _ in range(self.pick([1, 1, 1, 2, 3]))
        ]
        if any("when" in option for option in options) and self.chance.random() < 0.7:
            options.append({"to": self.pick(paths), "otherwise": True})
        return options

    def outcome(self):
        outcome = self.maybe(
            when=(0.25, self.when()),
            edit=(0.15, self.some(self.fields, 1)),
            require=(0.08, self.some(self.fields, 1)),
            then=(0.2, self.pick(self.run)),
            optional=(0.1, True),
        )
        roll = self.chance.random()
        if roll < 0.08:
            return outcome | {"stays": True}
        if self.chance.random() < (0.45 if self.flavour == "timers" else 0.15):
            outcome |= {"after": self.pick(["0", "0", "2h", "3h"]), **self.maybe(when=(0.6, self.when()))}
        elif self.flavour == "people":
            outcome |= self.maybe(needs=(0.5, self.some(["A", "B"])), also_by=(0.1, self.target()))
        return outcome | ({"ends": "denied"} if roll < 0.14 else {"next": self.options()})

    def state(self, key):
        reminder = {"after": self.pick(["0", "1h", "2h"]), "run": self.pick(self.run)}
        reminder |= self.maybe(every=(0.7, self.pick(["1h", "2h"])))
        return {
            "kind": "start" if key == "S0" else "normal",
            "outcomes": {name: self.outcome() for name in self.some(["YES", "NO", "LATER"], 3)},
            **self.maybe(
                by=(self.flavour == "people", self.target()),
                edit=(0.35, self.some(self.fields)),
                on_enter=(0.15, self.pick(self.run)),
                reminders=(0.5 * (self.flavour == "timers"), [reminder]),
            ),
        }

    def process(self):
        activities = self.activities()
        self.run = list(activities)
        types = {"flag": "boolean", "owner": "person"}
        fields = {key: {"type": types.get(key, "number")} for key in self.fields}
        fields[self.fields[0]] |= self.maybe(required=(0.6 * (len(self.fields) > 1), True))
        states = {key: self.state(key) for key in self.keys}
        paths = [*self.keys, *(f"{key}.{name}" for key in self.keys for name in states[key]["outcomes"])]
        rules = [{"reach": self.pick(["DONE", *paths]), "only_after": self.pick(paths)} for _ in range(2)]
        reopening = self.maybe(REOPEN=(0.15, {"next": self.pick([*self.keys, "previous"])}))
        actions = {
            key: {"by": self.target(), **self.maybe(count=(0.2, 2), not_by=(0.5, self.decider()))} for key in "AB"
        }
        return {
            "fields": fields,
            "groups": ["G", "H"],
            "actions": {key: each for key, each in actions.items() if self.flavour == "people"},
            "activities": activities,
            "states": states | {"DONE": {"kind": "complete", "outcomes": reopening}},
            "everywhere": self.maybe(WITHDRAW=(0.2, {"by": "requester", "ends": "cancelled"})),
            "rules": [rule | self.maybe(when=(0.7, self.when())) for rule in (*rules, {"never": self.pick(paths)})],
        }
