"""Processes of the shapes that owners draw, at any size. Each gives the settings of one process."""

DONE = {"DONE": {"kind": "complete"}}
DENY = {"ends": "denied"}


def numbered(stem, size):
    return [f"{stem}{number}" for number in range(size)]


def chain(size):
    """Each state may go on or be rejected to the end, and every third may be sent back."""
    end = f"S{size - 1}"
    states = {}
    for number in range(size - 1):
        outcomes = {"PASSED": {"next": f"S{number + 1}"}, "REJECTED": {"next": end}}
        if number and number % 3 == 0:
            outcomes["RETURNED"] = {"next": f"S{number - 1}"}
        states[f"S{number}"] = {"kind": "normal" if number else "start", "outcomes": outcomes}
    return {"states": {**states, end: {"kind": "complete"}}}


def parallel(size):
    """One state that needs an approval from each of so many groups."""
    keys = numbered("G", size)
    states = {"SIGN": {"kind": "start", "outcomes": {"SIGNED": {"needs": keys, "next": "DONE"}}}}
    return {"groups": keys, "actions": {key: {"by": f"group:{key}"} for key in keys}, "states": states | DONE}


def conditional(size, fields):
    """Each state routes on two numbers and may send the request back, so no field is ever finished with."""
    keys = numbered("f", fields)
    steps = [*numbered("S", size - 3), "DONE", "DONE"]
    states = {}
    for number, step in enumerate(steps[:-2]):
        when = {
            keys[number % fields]: {"gt": 100 * (1 + number // fields % 2)},
            keys[(number + 3) % fields]: {"le": 100},
        }
        options = [{"to": steps[number + 2], "when": when}, {"to": steps[number + 1], "otherwise": True}]
        outcomes = {"PASSED": {"next": options}, "RETURNED": {"next": "REWORK"}, "REJECTED": {"next": "REFUSED"}}
        states[step] = {"kind": "normal" if number else "start", "outcomes": outcomes}
    states["REWORK"] = {"by": "requester", "edit": keys, "outcomes": {"SENT": {"next": "S0"}}}
    return {
        "fields": {key: {"type": "number", "required": True} for key in keys},
        "states": states | DONE | {"REFUSED": {"kind": "denied"}},
        "rules": [{"reach": "DONE", "only_after": "S0.PASSED", "when": {"f0": {"gt": 100}}}],
    }


def skippable(size, rework_leads_to="START"):
    """Approvals that each apply by their own field, with a rework loop and a rule for each."""
    fields, rules, steps = {}, [], [*numbered("A", size), "DONE"]
    states = {"START": {"kind": "start", "by": "manager", "outcomes": {"APPROVED": {"next": "A0"}}}}
    for number in range(size):
        key, following = f"need{number}", steps[number + 1]
        applies, skips = ({"eq": True}, {"eq": False}) if number % 2 else ({"gt": 1000}, {"le": 1000})
        fields[key] = {"type": "boolean" if number % 2 else "number", "required": True}
        outcomes = {"APPROVED": {"next": following}, "RETURNED": {"next": "REWORK"}, "REJECTED": DENY}
        outcomes["SKIP"] = {"after": 0, "when": {key: skips}, "next": following}
        states[f"A{number}"] = {"by": f"group:G{number}", "outcomes": outcomes}
        rules.append({"reach": "DONE", "only_after": f"A{number}.APPROVED", "when": {key: applies}})
    states["REWORK"] = {"by": "requester", "edit": list(fields), "outcomes": {"RESUBMITTED": {"next": rework_leads_to}}}
    return {"fields": fields, "groups": numbered("G", size), "states": states | DONE, "rules": rules}


def different_signers(size, one_group=False):
    """The same, and each signer differs from all before."""
    process, actions = skippable(size), {}
    for number in range(size):
        earlier = [f"decider:{key}" for key in ("START", *numbered("A", number))]
        actions[f"SIGN{number}"] = {"by": f"group:G{0 if one_group else number}", "not_by": earlier}
        process["states"][f"A{number}"]["outcomes"]["APPROVED"]["needs"] = f"SIGN{number}"
    return process | {"actions": actions}


def any_to_any(size, back=True):
    keys, states = numbered("S", size), {}
    for key in keys:
        outcomes = {f"TO_{other}": {"next": other} for other in keys if other != key}
        outcomes |= {"FINISHED": {"next": "DONE"}, "HOLD": {"next": "HOLD"}}
        outcomes |= {"BACK": {"next": "previous"}} if back and key != "S0" else {}
        states[key] = {"kind": "start" if key == "S0" else "normal", "by": "group:TEAM", "outcomes": outcomes}
    states["HOLD"] = {"by": "group:TEAM", "outcomes": {"RESUME": {"next": "previous"}}}
    return {"groups": ["TEAM"], "states": states | DONE}


def timers(size):
    """Conditional timers in mixed units, with reminders."""
    steps, states = [*numbered("S", size), "DONE"], {}
    reminders = [{"after": "4h", "every": "1d"}, {"after": "2bd", "every": "4bh"}, {"after": "3bd"}]
    for number in range(size):
        outcomes = {"OK": {"next": steps[number + 1]}, "NO": DENY}
        outcomes |= {"BACK": {"next": steps[number - 1]}} if number else {}
        for rank, after in enumerate(("1bd", "2d", "3bh", "4bd")):
            outcomes[f"LATE{rank}"] = {"after": after, "when": {"priority": {"eq": f"P{rank}"}}, "next": "ESC"}
        states[steps[number]] = {
            "kind": "normal" if number else "start",
            "due_in": "5bd",
            "edit": ["priority"],
            "reminders": [reminder | {"run": "NUDGE"} for reminder in reminders],
            "outcomes": outcomes,
        }
    return {
        "calendar": {"timezone": "Europe/Berlin", "country": "DE"},
        "fields": {"priority": {"type": "choice", "choices": numbered("P", 4), "required": True}},
        "activities": {"NUDGE": {"type": "email", "to": "waiting"}},
        "states": states | DONE | {"ESC": {"outcomes": {"BACK": {"next": "previous"}, "NO": DENY}}},
    }


def centres(size, approvers):
    """Each cost centre goes to its approver."""
    names = numbered("CC", size)
    options = [{"to": f"A{n}", "when": {"centre": {"in": names[n::approvers]}}} for n in range(approvers)]
    states = {"SUBMIT": {"kind": "start", "by": "manager", "outcomes": {"OK": {"next": options}}}}
    for number in range(approvers):
        states[f"A{number}"] = {"by": f"group:G{number}", "outcomes": {"APPROVED": {"next": "DONE"}, "REJECTED": DENY}}
    fields = {"centre": {"type": "choice", "choices": names, "required": True}}
    return {"fields": fields, "groups": numbered("G", approvers), "states": states | DONE}


def trap_form(size):
    return {f"q{number}": number % 3 == 0 for number in range(size)}


def trap(size):
    """Each answer is marked as the request arrives. Only one way to fill in the form gets no mark, and no way out."""
    steps, states = [*numbered("Q", size), "DESK"], {}
    for number, (key, answer) in enumerate(trap_form(size).items()):
        marking = {"to": steps[number + 1], "when": {key: {"ne": answer}}, "then": f"MARK{number}"}
        outcomes = {"SORTED": {"after": 0, "next": [marking, {"to": steps[number + 1], "otherwise": True}]}}
        states[steps[number]] = {"kind": "normal" if number else "start", "outcomes": outcomes}
    marked = [{key: {"empty": False}} for key in numbered("mark", size)]
    return {
        "fields": {key: {"type": "boolean", "required": True} for key in trap_form(size)}
        | {key: {"at_start": False} for key in numbered("mark", size)},
        "activities": {f"MARK{n}": {"type": "set_field", "field": f"mark{n}", "value": "x"} for n in range(size)},
        "states": states | DONE | {"DESK": {"outcomes": {"HANDLED": {"when": marked, "next": "DONE"}}}},
    }


def tracks(count, length=5, varied=False, forgotten=False):
    """Independent tracks, each a row of states that its own group moves along.

    `varied` gives each a `when`, a deadline, a way back, a refusal, a field of its own and a rule. `forgotten` leaves
    out the holder's outcome for a refusal.
    """

    def track(number):
        keys = [f"S{place}" for place in range(length)]
        states = {
            key: {
                "by": f"group:G{number}",
                "outcomes": {"DONE": {"next": following} if following else {"ends": "complete"}},
            }
            for key, following in zip(keys, [*keys[1:], None], strict=True)
        }
        states["S0"]["kind"] = "start"
        if not varied:
            return {"states": states}
        states["S0"]["outcomes"]["LATE"] = {"after": "3d", "next": "S1"}
        states["S1"]["outcomes"]["DONE"] |= {"edit": f"tag{number}", "require": f"tag{number}"}
        states["S2"]["outcomes"] |= {"BACK": {"next": "previous"}, "REFUSED": {"ends": "denied"}}
        return {"when": {f"wanted{number}": {"eq": True}}, "states": states}

    numbers = range(count)
    joins = {"READY": {"after": "0", "when": {"tracks": {"all": "complete"}}, "next": "END"}}
    process = {"groups": [f"G{number}" for number in numbers]}
    if varied:
        ended = {"tracks": {"all": ["complete", "denied"], "any": "denied"}}
        joins |= {} if forgotten else {"FAILED": {"after": "0", "when": ended, "ends": "denied"}}
        process["fields"] = {f"wanted{number}": {"type": "boolean"} for number in numbers}
        process["fields"] |= {f"tag{number}": {"at_start": False} for number in numbers}
        process["rules"] = [
            {"reach": "END", "only_after": f"T{number}/S3", "when": {f"wanted{number}": {"eq": True}}}
            for number in numbers
        ]
    holder = {"kind": "start", "tracks": {f"T{number}": track(number) for number in numbers}, "outcomes": joins}
    return process | {"states": {"WORK": holder, "END": {"kind": "complete"}}}
