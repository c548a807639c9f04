"""Ten more shapes, written as an owner would. The search was not tuned on them."""

from benchmarks.shapes import DENY, DONE, numbered

YES = {"type": "boolean", "required": True}


def _row(keys, state):
    """`state(number, following)` for each key. The first is the start, and the last leads to DONE."""
    states = {key: state(number, [*keys, "DONE"][number + 1]) for number, key in enumerate(keys)}
    states[keys[0]]["kind"] = "start"
    return states | DONE


def _unless(when, to, otherwise):
    return [{"to": to, "when": when}, {"to": otherwise, "otherwise": True}]


def checklist(size=25):
    """Onboarding: tasks are ticked off in any order, and all that apply must be done."""
    ticks = {f"DID{n}": {"stays": True, "when": {f"done{n}": {"empty": True}}, "then": f"TICK{n}"} for n in range(size)}
    finished = {"when": {f"done{n}": {"empty": False} for n in range(size)}, "next": "DONE"}
    return {
        "fields": {key: {"type": "boolean", "at_start": False} for key in numbered("done", size)},
        "activities": {f"TICK{n}": {"type": "set_field", "field": f"done{n}", "value": "true"} for n in range(size)},
        "states": {"PREPARE": {"kind": "start", "outcomes": ticks | {"FINISHED": finished}}} | DONE,
    }


def spending_limits(size=12):
    """Each level signs up to its limit, which is lower for two categories."""

    def level(number, following):
        enough = [{"amount": {"le": 1000 * 2**number}, "category": {"not_in": ["C0", "C1"]}}]
        enough.append({"amount": {"le": 300 * 2**number}})
        onward = "DONE" if following == "DONE" else _unless(enough, "DONE", following)
        outcomes = {"APPROVED": {"next": onward}, "RETURNED": {"next": "REWORK"}, "REJECTED": DENY}
        return {"by": f"group:G{number}", "outcomes": outcomes}

    rework = {"by": "requester", "edit": ["amount", "category"], "outcomes": {"SENT": {"next": "L0"}}}
    category = {"type": "choice", "choices": numbered("C", 20), "required": True}
    return {
        "fields": {"amount": {"type": "number", "required": True}, "category": category},
        "groups": numbered("G", size),
        "states": _row(numbered("L", size), level) | {"REWORK": rework},
        "rules": [
            {"reach": "DONE", "only_after": f"L{n}.APPROVED", "when": {"amount": {"gt": 500 * 2**n}}}
            for n in range(1, size)
        ],
    }


def named_reviewers(size=20):
    """The requester names up to so many reviewers, and a blank one is skipped."""

    def review(number, following):
        skip = {"after": 0, "when": {f"reviewer{number}": {"empty": True}}, "next": following}
        return {"by": f"field:reviewer{number}", "outcomes": {"OK": {"next": following}, "NO": DENY, "SKIP": skip}}

    fields = {key: {"type": "person"} for key in numbered("reviewer", size)}
    return {"fields": fields, "states": _row(numbered("R", size), review)}


def no_own_department(size=20):
    """A department's step is skipped if the requester belongs to it."""

    def step(number, following):
        skip = {"after": 0, "when": {"requester": {"in": f"group:G{number}"}}, "next": following}
        return {"by": f"group:G{number}", "outcomes": {"OK": {"next": following}, "NO": DENY, "SKIP": skip}}

    return {"groups": numbered("G", size), "states": _row(numbered("D", size), step)}


def questions(size=20):
    """Any approver may ask the requester, who may ask finance in turn. Each answer goes back."""

    def step(number, following):
        return {"by": f"group:G{number}", "outcomes": {"OK": {"next": following}, "ASK": {"next": "ASKED"}, "NO": DENY}}

    asked = {"by": "requester", "outcomes": {"ANSWERED": {"next": "previous"}, "ASK": {"next": "FINANCE"}}}
    finance = {"by": "group:G0", "outcomes": {"ANSWERED": {"next": "previous"}}}
    states = _row(numbered("A", size), step) | {"ASKED": asked, "FINANCE": finance}
    return {"groups": numbered("G", size), "states": states}


def all_who_were_involved(size=20):
    """Each optional approver becomes a stakeholder, and any stakeholder may stop the request."""

    def step(number, following):
        skip = {"after": 0, "when": {f"need{number}": {"eq": False}}, "next": following}
        return {"by": f"group:G{number}", "outcomes": {"OK": {"next": following, "then": f"ADD{number}"}, "SKIP": skip}}

    return {
        "fields": dict.fromkeys(numbered("need", size), YES),
        "groups": numbered("G", size),
        "activities": {f"ADD{n}": {"type": "add_stakeholders", "to": f"group:G{n}"} for n in range(size)},
        "states": _row(numbered("A", size), step),
        "everywhere": {"STOP": {"by": "stakeholders", "ends": "cancelled"}},
    }


def help_desk(size=6):
    """Tiers claim a ticket, hand it up or put it on hold. It escalates by priority, and can be reopened."""

    def tier(number, following):
        outcomes = {
            "CLAIM": {"stays": True, "then": "ASSIGN"},
            "SOLVED": {"by": "field:agent", "require": "solution", "edit": "solution", "next": "DONE"},
            "HOLD": {"next": "HOLD"},
        }
        for rank, after in enumerate(("2h", "4bh", "2bd") if following != "DONE" else ()):
            outcomes[f"LATE{rank}"] = {"after": after, "when": {"priority": {"eq": f"P{rank}"}}, "next": following}
        outcomes |= {"UP": {"next": following}} if following != "DONE" else {}
        return {"by": f"group:G{number}", "outcomes": outcomes}

    hold = {"by": "requester", "outcomes": {"REPLIED": {"next": "previous"}, "SILENT": {"after": "7d"} | DENY}}
    done = {"kind": "complete", "outcomes": {"REOPEN": {"by": "requester", "next": "T0"}}}
    return {
        "fields": {
            "priority": {"type": "choice", "choices": numbered("P", 3), "required": True},
            "agent": {"type": "person", "at_start": False},
            "solution": {"at_start": False},
        },
        "groups": numbered("G", size),
        "activities": {"ASSIGN": {"type": "set_field", "field": "agent", "value": "{actor}"}},
        "states": _row(numbered("T", size), tier) | {"HOLD": hold, "DONE": done},
    }


def back_to_whoever_signed(size=15):
    """A step may send the request to whoever signed the step before, for a second look."""

    def step(number, following):
        query = {"QUERY": {"next": f"Q{number}"}} if number else {}
        return {"by": "group:STAFF", "outcomes": {"OK": {"next": following}, "NO": DENY} | query}

    looks = {
        f"Q{n}": {"by": f"decider:S{n - 1}", "outcomes": {"CONFIRMED": {"next": f"S{n}"}, "NO": DENY}}
        for n in range(1, size)
    }
    return {"groups": ["STAFF"], "states": _row(numbered("S", size), step) | looks}


def dispatcher(size=15):
    """A desk sends the request to any department that is needed and has not signed, until none is left."""
    waiting = [{f"need{n}": {"eq": True}, f"signed{n}": {"empty": True}} for n in range(size)]
    outcomes = {f"TO{n}": {"when": when, "next": f"D{n}"} for n, when in enumerate(waiting)}
    outcomes["CLOSE"] = {"next": _unless(waiting, "DESK", "DONE")}
    departments = {f"D{n}": {"outcomes": {"OK": {"next": "DESK", "then": f"SIGN{n}"}, "NO": DENY}} for n in range(size)}
    return {
        "fields": dict.fromkeys(numbered("need", size), YES)
        | {key: {"type": "boolean", "at_start": False} for key in numbered("signed", size)},
        "activities": {f"SIGN{n}": {"type": "set_field", "field": f"signed{n}", "value": "true"} for n in range(size)},
        "states": {"DESK": {"kind": "start", "outcomes": outcomes}} | departments | DONE,
        "rules": [{"reach": "DONE", "only_after": f"D{n}.OK", "when": {f"need{n}": {"eq": True}}} for n in range(size)],
    }


def stage_gates(size=10):
    """Each stage fills in its own eight fields. A board's majority passes it, or sends it back a stage."""
    stages = [numbered(f"stage{n}_", 8) for n in range(size)]
    states = {}
    for n, keys in enumerate(stages):
        sent = {"require": keys, "next": f"GATE{n}"}
        states[f"WORK{n}"] = {"kind": "normal" if n else "start", "by": "requester", "edit": keys}
        states[f"WORK{n}"]["outcomes"] = {"SENT": sent}
        passed = {"needs": "MOST", "next": f"WORK{n + 1}" if n + 1 < size else "DONE"}
        outcomes = {"PASSED": passed, "BACK": {"next": f"WORK{max(n - 1, 0)}"}, "STOPPED": DENY}
        states[f"GATE{n}"] = {"by": "group:BOARD", "outcomes": outcomes}
    return {
        "fields": {key: {"at_start": False} for keys in stages for key in keys},
        "groups": ["BOARD"],
        "actions": {"MOST": {"by": "group:BOARD", "count": "majority"}},
        "states": states | DONE,
    }


OWNERS_SHAPES = {
    "a checklist of 25 tasks": checklist(),
    "12 spending limits, by category": spending_limits(),
    "20 optional named reviewers": named_reviewers(),
    "20 departments, but not one's own": no_own_department(),
    "20 approvers, with questions within questions": questions(),
    "20 optional approvers who become stakeholders": all_who_were_involved(),
    "a help desk of 6 tiers": help_desk(),
    "15 steps that query the last signer": back_to_whoever_signed(),
    "a desk that dispatches to 15 departments": dispatcher(),
    "10 stage gates with 8 fields each": stage_gates(),
}
