"""Generated processes of any size, shaped like real ones."""

import random

from benchmarks.peers.work import CLOSED, RULES, START, TRACKS
from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document


def document_of(key, **process):
    return completed(Document.model_validate({"format": 1, "processes": {key: process}}))


def long_process(size, seed=0, key="LONG"):
    """A main path whose every step can also fail into one closed state, and some of whose steps go back or skip."""
    chance = random.Random(seed)
    steps = [f"STEP_{number}" for number in range(1, size)]
    states = {}
    for index, step in enumerate(steps):
        outcomes = {"PASSED": {"next": [*steps, "CLOSED.DONE"][index + 1]}, "FAILED": {"next": "CLOSED.DROPPED"}}
        if index and chance.random() < 0.3:
            outcomes["RETURNED"] = {"next": steps[max(0, index - chance.randint(1, 3))]}
        if index + 2 < len(steps) and chance.random() < 0.1:
            outcomes["SKIPPED"] = {"next": steps[index + 2]}
        states[step] = {"kind": "normal" if index else "start", "outcomes": outcomes}
    states["CLOSED"] = {"kind": "complete", "outcomes": {"DONE": {}, "DROPPED": {"ends": "denied"}}}
    walk = [{"start": {}}, *({"decide": "PASSED"} for _ in steps), {"expect": {"status": "complete"}}]
    process = {"states": states, "scenarios": {"All the way": walk}}
    return document_of(key, **process)


def tangled_process(size, outcomes, seed=0, phases=0):
    """Every outcome leads to a state picked at random."""
    chance = random.Random(seed)
    keys = [f"STEP_{number}" for number in range(size)]
    states = {
        key: {
            "kind": "normal" if index else "start",
            "phase": f"Phase {chance.randrange(phases)}" if phases else "",
            "outcomes": {f"WAY_{number}": {"next": chance.choice(keys)} for number in range(outcomes)},
        }
        for index, key in enumerate(keys)
    }
    return document_of("TANGLED", states=states)


def job_application():
    """The process that the peers run. Each state is decided by a group of its own, with one member."""
    states = {
        state: {"by": f"group:{state}", "outcomes": {key: {"next": to} for key, to in outcomes.items()}}
        for state, outcomes in RULES.items()
    }
    states[START]["kind"] = "start"
    return _with_roles(states)


def parallel_block():
    """Its states side by side, each with only its first outcome."""

    def state(key, way):
        return {"by": f"group:{key}", "outcomes": {next(iter(RULES[key])): way}}

    tracks = {
        track: {
            "states": {first: state(first, {"next": last}) | {"kind": "start"}, last: state(last, {"ends": "complete"})}
        }
        for track, (first, last) in TRACKS.items()
    }
    join = {"after": "0", "when": {"tracks": {"all": "complete"}}, "next": CLOSED}
    return _with_roles({"BLOCK": {"kind": "start", "tracks": tracks, "outcomes": {"JOINED": join}}})


def _with_roles(states):
    people = {state.lower(): {"groups": state} for state in RULES}
    return document_of("P", states=states | {CLOSED: {"kind": "complete"}}, groups=list(RULES), test_people=people)
