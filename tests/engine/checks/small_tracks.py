"""Seeded processes with tracks, small enough that a plain search can try every interleaving."""

import random

from benchmarks.processes import document_of
from engine.definition.compile import compile_document
from tests.engine.checks.small_processes import Designer

FLAVOURS = ("data", "ways back", "timers", "people", "lines")
STATUSES = ("complete", "denied")


def small_tracks(seed, flavour):
    designer = TracksDesigner(random.Random(f"tracks{flavour}{seed}"), flavour)
    return compile_document(document_of("SMALL", **designer.process()))["SMALL"]


class TracksDesigner(Designer):
    """One level has the timers that take time, since the search lets those of different levels come in any order."""

    def __init__(self, chance, flavour):
        super().__init__(chance, flavour)
        self.fields = self.fields[:1] if flavour != "data" or chance.random() < 0.7 else self.fields
        self.keys, self.level = ["S0", "S1"], ""
        self.sizes = {"X": self.pick([1, 2]), "Y": self.pick([1, 2])}
        self.sizes |= {self.pick(["Z", "X/IN"]): 1} if chance.random() < 0.3 else {}
        self.paths = [*self.keys, *(f"{track}/S{n}" for track, size in self.sizes.items() for n in range(size))]
        self.timed, self.tested, self.has_a_line = self.pick(["", *self.sizes]), [], False

    def decider(self):
        return f"decider:{self.pick(self.paths)}"

    def test(self):
        if self.tested and self.chance.random() < 0.5:
            named = (
                f"track:{self.pick(self.tested)}",
                {self.pick(["eq", "ne"]): self.pick([*STATUSES, "open", "skipped"])},
            )
            return self.pick([named, ("tracks", {self.pick(["all", "any"]): self.some(STATUSES)})])
        if self.has_a_line and self.chance.random() < 0.3:
            return "turn", {self.pick(["in", "not_in"]): "user:one"}
        return super().test()

    def outcome(self):
        outcome = super().outcome()
        if outcome.get("after", "0") != "0" and self.level != self.timed:
            outcome["after"] = "0"
        if self.level and "next" in outcome and self.chance.random() < 0.4:
            return {name: value for name, value in outcome.items() if name != "next"} | {"ends": self.pick(STATUSES)}
        return outcome

    def state(self, key):
        held = [path.rpartition("/")[2] for path in self.sizes if path.rpartition("/")[0] == self.level]
        held = held if key == ("S0" if self.level else self.holder) else []
        has_a_line = self.flavour == "lines" and self.chance.random() < 0.5
        self.tested, self.has_a_line = held, has_a_line
        state, self.tested, self.has_a_line = super().state(key), [], False
        if self.level != self.timed:
            state.pop("reminders", None)
        if has_a_line:
            state["line"] = ["user:one", "user:two"]
            state["outcomes"]["SIGN"] = {
                "next": ["next_in_line", {"to": self.pick([*self.keys, "DONE"]), "otherwise": True}]
            }
        if held:
            state["outcomes"] = dict(list(state["outcomes"].items())[: self.pick([0, 1, 1])]) | self.joins()
            state["tracks"] = {name: self.track(name) for name in held}
        return state

    def joins(self):
        joins = {"ALL": {"tracks": {"all": "complete"}}, **self.maybe(ANY=(0.8, {"tracks": {"any": "denied"}}))}
        return {
            name: {"after": "0", "when": when, "next": self.pick(["DONE", "DONE", *self.keys])}
            for name, when in joins.items()
        }

    def track(self, name):
        outer, keys = self.level, self.keys
        self.level = f"{outer}/{name}" if outer else name
        self.keys = [f"S{number}" for number in range(self.sizes[self.level])]
        states = {key: self.state(key) for key in self.keys}
        self.outcomes += [f"{self.level}/{key}.{each}" for key in states for each in states[key]["outcomes"]]
        self.level, self.keys = outer, keys
        return {"states": states | {"DONE": {"kind": "complete"}}, **self.maybe(when=(0.3, self.when()))}

    def process(self):
        self.holder, self.outcomes = self.pick(["S0", "S0", "S1"]), []
        process = super().process()
        paths = [*self.paths, *self.outcomes]
        rules = [{"reach": self.pick(["DONE", *paths]), "only_after": self.pick(paths)} for _ in range(2)]
        process["rules"] = [process["rules"][0], *(rule | self.maybe(when=(0.5, self.when())) for rule in rules)]
        return process | {"test_people": ["one", "two"] * (self.flavour == "lines")}
