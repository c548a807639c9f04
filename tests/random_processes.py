"""Seeded random small processes that use the whole model, and random things to do to them.

Every reference in a process exists, but nothing else is promised: one may loop, get stuck or never close.
"""

import random
from dataclasses import replace
from datetime import timedelta

from engine.definition.compile import compile_document
from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.definition.spec.scenario import Step
from engine.run.commands import AddStakeholders, Decide, Edit, HandOver, Move, Start
from engine.run.moving.routing import offered
from engine.run.seats.eligibility import is_eligible
from engine.run.standing.waiting import waiting_for
from engine.scenarios.playing.dry_run import DryRun

KEY = "RANDOM"
GROUPS = ("RED", "BLUE")
PEOPLE = ("requester", "admin", "boss", "p1", "p2", "p3", "p4")
OUTCOMES = ("YES", "NO", "BACK", "LATER")
QUALIFIERS = ("COST", "RISK", "TIME")
VALUES = {
    "amount": (0, 10, 11, 100, 101, None),
    "size": ("S", "M", "L", None),
    "urgent": (True, False, None),
    "owner": ("p1", "p2", "requester", None),
}


def random_document(seed, **without):
    """`timers=False`, `conditions=False` or `people=False` leave that part out. `tracks=True` adds tracks."""
    return completed(Document.model_validate(random_file(seed, **without)))


def random_process(seed, **without):
    return compile_document(random_document(seed, **without))[KEY]


def random_file(seed, timers=True, conditions=True, people=True, tracks=False):
    """The plain data of a file that holds one process."""
    return (_TracksDesigner if tracks else _Designer)(random.Random(seed), timers, conditions, people).file()


class _Designer:
    level = ""

    def __init__(self, chance, timers, conditions, people):
        self.chance, self.timers, self.conditions, self.people = chance, timers, conditions, people
        self.working = [f"S{number}" for number in range(chance.randint(1, 4))]

    def some(self, items, most=2):
        return self.chance.sample(list(items), self.chance.randint(1, most))

    def maybe(self, **settings):
        """Each setting is (odds, value)."""
        return {name: value for name, (odds, value) in settings.items() if self.chance.random() < odds}

    def targets(self):
        common = ["group:RED", "group:BLUE"] * 4 + ["anyone"] * 2
        rare = ["requester", "manager", "admins", "stakeholders", "user:p1", "field:owner"]
        return self.some([*common, *rare, f"decider:{self.level}{self.chance.choice(self.working)}"])

    def when(self):
        pick = self.chance.choice
        tests = [
            ("amount", {pick(["eq", "ne", "lt", "le", "gt", "ge"]): pick([10, 100])}),
            ("amount", {"gt": 10, "le": 100}),
            ("size", {pick(["in", "not_in"]): self.some("SML")}),
            ("urgent", {"eq": pick([True, False])}),
            (pick(list(VALUES)), {"empty": pick([True, False])}),
        ]
        if self.people:
            tests.append((pick(["requester", "manager", "field:owner"]), {pick(["in", "not_in"]): "group:RED"}))
        return [dict(self.some(tests)) for _ in range(pick([1, 1, 2]))]

    def activities(self):
        return self.some(["MAIL", "NOTE", "WATCH", "UNWATCH", "HOOK", "SET", "CLAIM"])

    def options(self):
        paths = [*self.working * 2, "DONE", "DONE", "CLOSED", "CLOSED.WON", "CLOSED.LOST", "previous"]
        odds = 0.4 * self.conditions
        options = [
            {"to": path, **self.maybe(when=(odds, self.when()), then=(0.1, self.activities()))}
            for path in self.some(paths, self.chance.choice([1, 3]))
        ]
        if any("when" in option for option in options) and self.chance.random() < 0.6:
            options.append({"to": self.chance.choice(paths), "otherwise": True})
        return options

    def outcome(self, has_due):
        outcome = self.maybe(
            child_disabled=(0.05, True),
            when=(0.15 * self.conditions, self.when()),
            optional=(0.1, True),
            also_by=(0.1 * self.people, self.targets()),
            edit=(0.2, self.some(VALUES)),
            require=(0.15, self.some(["note", *VALUES], 1)),
            then=(0.25, self.activities()),
        )
        if self.chance.random() < 0.2:
            outcome["qualifiers"] = {key: self.maybe(child_disabled=(0.3, True)) for key in self.some(QUALIFIERS)}
        roll = self.chance.random()
        if roll < 0.1:
            return outcome | {"stays": True} | self.maybe(by=(self.people, self.targets()))
        if self.timers and self.chance.random() < 0.25:
            outcome["after"] = self.chance.choice(["0", "4h", "2d", "3bh", "1bd", *["due"] * has_due])
        if self.people and self.chance.random() < (0.25 if "after" in outcome else 0.8):
            outcome |= self.maybe(needs=(0.6, self.some(["A0", "A1", "A2"], 3))) or {"by": self.targets()}
        elif "after" in outcome:
            outcome.pop("also_by", None)
        return outcome | ({"ends": "denied"} if roll < 0.15 else {"next": self.options()})

    def state(self, number):
        reminder = {"after": self.chance.choice(["1h", "1bd"]), "run": "MAIL"}
        reminder |= self.maybe(every=(0.6, self.chance.choice(["1d", "4bh"])))
        state = self.maybe(
            kind=(0.15 if number else 1, "start"),
            child_disabled=(0.08 * bool(number), True),
            by=(0.6 * self.people, self.targets()),
            edit=(0.35, self.some(VALUES)),
            due_in=(0.3 * self.timers, self.chance.choice(["1d", "2bd"])),
            reminders=(0.25 * self.timers, [reminder]),
            on_enter=(0.2, self.activities()),
        )
        return state | {"outcomes": {key: self.outcome("due_in" in state) for key in self.some(OUTCOMES, 4)}}

    def action(self):
        count = self.chance.choice([1, 1, 1, 2, 2, "all", "majority"])
        extras = self.maybe(not_by=(0.2, self.targets()[:1]), own_requests=(0.1, True))
        return {"by": self.targets(), "count": count, **extras}

    def library(self):
        def items(keys, **more):
            return {key: self.maybe(label=(0.3, f"{key} {self.chance.randint(1, 2)}"), **more) for key in keys}

        outcomes = {key: items([key], qualifiers=(0.4, self.some(QUALIFIERS, 3)))[key] for key in OUTCOMES}
        states = items(self.working, outcomes=(0.5, self.some(OUTCOMES, 3)))
        return {"states": states, "outcomes": outcomes, "qualifiers": items(QUALIFIERS)}

    def file(self):
        reopening = self.maybe(
            REOPEN=(0.3, {"by": "requester", "next": self.chance.choice([*self.working, "previous"])}),
            ARCHIVE=(0.15 * self.timers, {"after": "3d", "next": "DROPPED"}),
        )
        states = {key: self.state(number) for number, key in enumerate(self.working)} | {
            "DONE": {"kind": "complete", "outcomes": reopening},
            "CLOSED": {"kind": "complete", "outcomes": {"WON": {}, "LOST": {"ends": "denied", "then": "MAIL"}}},
            "DROPPED": {"kind": "cancelled"},
        }
        field = self.chance.choice(list(VALUES)[1:])
        rule = self.chance.choice([{"never": "CLOSED.WON"}, {"reach": "DONE", "only_after": self.working[-1]}])
        members = {name: {"groups": self.some(GROUPS)} for name in PEOPLE[3:]}
        process = {
            **self.maybe(own_requests=(0.1, True), calendar=(0.3, {"timezone": "Europe/Berlin"})),
            "fields": {
                "amount": {"type": "number", "min": 0, **self.maybe(required=(0.6, True))},
                "size": {"type": "choice", "choices": list("SML")},
                "urgent": {"type": "boolean"},
                "owner": {"type": "person", **self.maybe(at_start=(0.3, False))},
            },
            "groups": list(GROUPS),
            "actions": {f"A{number}": self.action() for number in range(3 * self.people)},
            "activities": {
                "MAIL": {"type": "email", "to": ["waiting", "requester"], "subject": "{title}: {outcome} {amount}"},
                "NOTE": {"type": "note", "text": "{actor} said {note}"},
                "WATCH": {"type": "add_stakeholders", "to": self.targets()},
                "UNWATCH": {"type": "remove_stakeholders", "to": self.targets()},
                "HOOK": {"type": "webhook", "endpoint": "ledger"},
                "SET": {"type": "set_field", "field": field, "value": self.chance.choice(VALUES[field])},
                "CLAIM": {"type": "set_field", "field": "owner", "value": "{actor}"},
            },
            "states": states,
            "everywhere": self.maybe(WITHDRAW=(0.4, {"by": "requester", "next": "DROPPED"}))
            | self.maybe(LATER=(0.15, self.outcome(False))),
            **self.maybe(rules=(0.4, [rule | self.maybe(when=(0.5 * self.conditions, self.when()))])),
            "test_people": {
                "requester": self.maybe(manager=(0.8, "boss"), groups=(0.5, self.some(GROUPS))),
                "boss": self.maybe(groups=(0.3, self.some(GROUPS))),
                **members,
            },
        }
        return {"format": 1, "library": self.library(), "processes": {KEY: process}}


class _TracksDesigner(_Designer):
    """Its first state holds tracks, and now and then theirs do."""

    def state(self, number):
        state = super().state(number)
        if self.level and number:
            state.pop("kind", None)
        if number or self.level.count("/") > 1 or (self.level and self.chance.random() < 0.75):
            return state
        ways = {"ALL": {"all": "complete"}, "ANY": {"any": "denied"}}
        onward = [*self.working[1:], "DONE"]
        joins = {
            key: {"after": "0", "when": {"tracks": test}, "next": self.chance.choice(onward)}
            for key, test in ways.items()
        }
        own = dict(list(state["outcomes"].items())[:1])
        return state | {"outcomes": own | joins, "tracks": {key: self.track(key) for key in self.some("XYZ", 3)}}

    def track(self, key):
        outer = self.level, self.working
        self.level, self.working = f"{self.level}{key}/", [f"S{n}" for n in range(self.chance.randint(1, 3))]
        states = {name: self.state(number) for number, name in enumerate(self.working)}
        self.level, self.working = outer
        states |= {
            "DONE": {"kind": "complete"},
            "CLOSED": {"kind": "complete", "outcomes": {"WON": {}, "LOST": {"ends": "denied"}}},
        }
        return {"states": states, **self.maybe(when=(0.2 * self.conditions, self.when()), child_disabled=(0.05, True))}


def random_data(chance, keys):
    return {key: chance.choice(VALUES[key]) for key in sorted(keys) if chance.random() < 0.7}


def random_start(chance, process):
    data = random_data(chance, (key for key, field in process.fields.items() if field.at_start))
    return Start(
        "requester", data=data | {"amount": chance.choice(VALUES["amount"])}, state=chance.choice([*process.starts])
    )


def random_command(chance, situation):
    """Mostly a plausible decision, and sometimes an edit, an intervention or a mistake."""
    if situation.request.levels:
        situation = chance.choice(situation.running())
    actor, roll, state = chance.choice(PEOPLE), chance.random(), situation.state
    if roll < 0.08:
        return Edit(actor, random_data(chance, state.edit or VALUES))
    if roll < 0.14:
        return HandOver(
            "admin", chance.choice([actor, *sorted(waiting_for(situation))]), chance.choice(PEOPLE), "On leave"
        )
    if roll < 0.16 or (situation.request.status != "open" and roll < 0.6):
        return Move("admin", chance.choice([*situation.process.states]), "Put right")
    if roll < 0.18:
        return AddStakeholders("admin", (actor,))
    outcomes = offered(situation)
    if not outcomes or roll < 0.21:
        revision = situation.request.revision - chance.randint(0, 1)
        return Decide(actor, chance.choice(OUTCOMES), data=random_data(chance, VALUES), revision=revision)
    outcome = chance.choice(outcomes)
    eligible = [person for person in PEOPLE if is_eligible(situation, person, outcome)]
    return Decide(
        chance.choice(eligible) if eligible and chance.random() < 0.85 else actor,
        outcome.name,
        next=chance.choice([None, *(option.path for option in outcome.options)]),
        qualifier=chance.choice([None, *outcome.qualifiers]),
        note=chance.choice(["", "Because", "Because"]),
        data=random_data(chance, outcome.edit | state.edit) if chance.random() < 0.4 else None,
    )


def change_surroundings(chance, run):
    """Let time pass, or change who is in a group, away or deactivated."""
    person, other = chance.sample(PEOPLE, 2)
    roll = chance.random()
    if roll < 0.4:
        run.wait_until(run.now + timedelta(hours=chance.choice([1, 5, 30, 100])))
    elif roll < 0.65:
        run.play(Step.model_validate({chance.choice(["join", "leave"]): {person: chance.choice(GROUPS)}}))
    elif roll < 0.95:
        run.play(Step.model_validate({"away": {person: chance.choice([other, other, None])}}))
    else:
        run.people = replace(run.people, active=run.people.active ^ {chance.choice(PEOPLE[2:])})


def random_walk(seed, length=25, **without):
    """Yield (the dry run, the command that it is about to be sent) along one random life of one random process."""
    chance, run = random.Random(seed), DryRun(random_process(seed, **without))
    for _ in range(5):
        if run.request is None:
            run.send(random_start(chance, run.process))
    for _ in range(length if run.request else 0):
        if chance.random() < 0.25:
            change_surroundings(chance, run)
        command = random_command(chance, run.situation)
        yield run, command
        run.send(command)
