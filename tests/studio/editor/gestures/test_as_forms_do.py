"""Seeded random gestures. Each is undone and made again in forms, and in the end all are undone."""

import json
import random
from itertools import count

import pytest

from engine.definition.editing.arrows import successor
from engine.definition.spec.places import Place, part_at
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from tests.random_processes import KEY, random_document
from tests.seeds import seeds
from tests.studio.forms import HTMX, Panel


class Twice:
    """Each method gives a gesture, and a call that makes the same change in forms."""

    def __init__(self, hand, seed):
        self.hand, self.chance, self._numbers = hand, random.Random(seed), count()

    @property
    def spec(self):
        return self.hand.design.spec

    def form(self, at):
        return Panel(self.hand.client, self.hand.key, at)

    def name(self, noun):
        return f"{noun} {next(self._numbers)}"

    def state(self, kinds=("start", "normal")):
        return self.chance.choice([key for key, state in self.spec.states.items() if state.kind in kinds])

    def arrows(self):
        outcomes = (
            (f"{key}.{name}", each) for key, state in self.spec.states.items() for name, each in state.outcomes.items()
        )
        return [(at, number, option.to) for at, each in outcomes for number, option in enumerate(each.next)]

    def arrow(self):
        return self.chance.choice([arrow for arrow in self.arrows() if arrow[2] != "previous"])

    def part(self):
        return self.chance.choice([self.state(), self.arrow()[0]])

    def rename(self):
        at, label = self.part(), self.name("이름")
        return ("rename", at, {"label": label}), lambda: self.form(at).save(label=label)

    def who(self):
        at, by = self.state(), self.chance.choice([[], ["manager"], ["admins", f"new:{self.name('Team')}"]])
        return ("who", at, {"by": by}), lambda: self.form(at).save(by=by)

    def due(self):
        at, due_in = self.state(), self.chance.choice([["", "d"], ["1,5", "h"], ["3", "bd"]])
        return ("due", at, {"due_in": due_in}), lambda: self.form(at).save(due_in__time=due_in)

    def disable(self):
        at = self.part()
        off = None if part_at(self.spec, Place.read(at)).child_disabled else "y"
        return ("disable", at, {"off": off}), lambda: self.form(at).save(child_disabled=off)

    def lead(self):
        (at, option, _), to = self.arrow(), self.state()
        return ("lead", at, {"option": option, "target": to}), lambda: self.form(at).save(**{f"next-{option}-to": to})

    def connect(self):
        at, to, label = self.state(), self.state(), self.name("Way")
        return ("connect", at, {"outcome": label, "target": to}), lambda: self.form(f"{at}.").save(
            label=label, next__0__to=to
        )

    def _number_field(self, label):
        Panel(self.hand.client, self.hand.key, "field:", "form").save(label=label, type="number", required="y")
        return label.lower().replace(" ", "_")

    def _save_with_test(self, form, option, field, **more):
        row = f"next-{option}-when-0"
        form.send("refresh:", **{f"{row}-subject": field, f"{row}-row": "1"}, **more)
        form.save(**{f"{row}-test": "gt", f"{row}-operand": "1,000"})

    def condition(self):
        plain = [each for each in self.arrows() if not part_at(self.spec, Place.read(each[0])).next[each[1]].when]
        (at, option, _), field = self.chance.choice(plain), self.name("Sum")

        def in_forms():
            key = self._number_field(field)
            self._save_with_test(self.form(at), option, key)

        return ("condition", at, {"option": option, "subject": field, "test": "gt", "value": "1,000"}), in_forms

    def _step_in_forms(self, label, kind, onward, after):
        self.form("state:").save(label=label, kind="normal")
        key, states = label.upper().replace(" ", "_"), self.spec.states
        if kind == "task":
            self.form(f"{key}.").save(label="Done", next__0__to=onward)
        else:
            self.form(f"{key}.").save(label="Approved", type="approve", next__0__to=onward)
            ends = (name for name, each in states.items() if each.kind == "denied" and not each.outcomes)
            self.form(f"{key}.").save(label="Rejected", type="deny", next__0__to=next(ends, "new:Rejected"))
        self._move(key, after)
        return key

    def _move(self, key, after):
        moved = {"item": key, "position": list(self.spec.states).index(after) + 1}
        assert (
            self.hand.client.post(f"/processes/{self.hand.key}/design/move", data=moved, headers=HTMX).status_code
            == 200
        )

    def insert(self):
        (at, option, onward), label, kind = self.arrow(), self.name("Step"), self.chance.choice(["approval", "task"])

        def in_forms():
            key = self._step_in_forms(label, kind, onward, at.partition(".")[0])
            self.form(at).save(**{f"next-{option}-to": key})

        return ("add", at, {"option": option, "kind": kind, "label": label}), in_forms

    def branch(self):
        (at, option, onward), field, then = self.arrow(), self.name("Sum"), self.state()

        def in_forms():
            key, state = self._number_field(field), f"By {field}".upper().replace(" ", "_")
            self.form("state:").save(label=f"By {field}", kind="normal")
            settings = {"label": "Forwarded", "after": ["0", "h"], "only_clock": "y"}
            settings |= {"next-0-to": then, "next-1-to": onward}
            self._save_with_test(self.form(f"{state}."), 0, key, **settings)
            self._move(state, at.partition(".")[0])
            self.form(at).save(**{f"next-{option}-to": state})

        test = {"subject": field, "test": "gt", "value": "1,000", "label": self.hand.design.process.states[then].label}
        return ("add", at, {"option": option, "kind": "branch", **test}), in_forms

    def end(self):
        at, label, outcome = self.state(), self.name("End"), self.name("Way")

        def in_forms():
            self.form("state:").save(label=label, kind="cancelled")
            self.form(f"{at}.").save(label=outcome, type="cancel", next__0__to=f"new:{label}")

        return ("add", at, {"kind": "end", "label": label, "outcome": outcome, "ends": "cancelled"}), in_forms

    def delete_arrow(self):
        at, option, _ = self.arrow()

        def in_forms():
            form = self.form(at)
            if len(part_at(self.spec, Place.read(at)).next) == 1:
                form.send("ask")
                return form.send("delete")
            form.html.select_one(f'[data-item="next-{option}"]').decompose()
            if len(part_at(self.spec, Place.read(at)).next) == 2:
                form.html.select_one(f'[name="next-{1 - option}-otherwise"]').attrs.pop("checked", None)
            return form.save()

        return ("delete", at, {"option": option}), in_forms

    def delete_state(self):
        at = self.state(["normal"])
        onward = successor(self.spec, Place("state", at))

        def in_forms():
            (form := self.form(at)).send("ask")
            form.send("delete")
            for source, option, to in self.arrows():
                if onward and to == at and source.partition(".")[0] != onward.partition(".")[0]:
                    self.form(source).save(**{f"next-{option}-to": onward})

        return ("delete", at, {"joins": "y"}), in_forms


KINDS = [
    "who",
    "due",
    "disable",
    "lead",
    "connect",
    "condition",
    "branch",
    "end",
    "delete_arrow",
    *["rename", "insert"] * 2,
]


def document(hand):
    """The order of states and outcomes counts, and that of the library's items does not."""
    states = hand.design.spec.states.items()
    return json.loads(hand.design.text), [(key, list(state.outcomes)) for key, state in states]


@pytest.mark.parametrize("seed", seeds(2))
def test_a_gesture_gives_what_its_forms_would_and_undo_takes_all_back(site, owner, hand_on, import_case, seed):
    import_document(site, owner.actor, random_document(seed)) if seed else import_case("purchase")
    hand = hand_on(KEY if seed else "PURCHASE")
    twice, first, made = Twice(hand, seed), hand.design.text, 0

    def latest_edit():
        undo = open_process(site, owner.actor, hand.key).undo
        return undo and undo.id

    for kind in [*twice.chance.sample(KINDS, len(KINDS)), "delete_state"]:
        (gesture, at, values), in_forms = getattr(twice, kind)()
        before, text = latest_edit(), hand.design.text
        in_forms()
        expected = document(hand)
        while latest_edit() != before:
            hand.undo()
        hand.make(gesture, at, **values)
        assert document(hand) == expected, (gesture, at, values)
        made += hand.design.text != text
    assert made > 10
    for _ in range(made):
        hand.undo()
    assert (hand.design.text, latest_edit()) == (first, None)
