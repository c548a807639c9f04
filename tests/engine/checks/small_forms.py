"""Seeded small processes whose fields follow one another."""

import random

from benchmarks.processes import document_of
from engine.definition.compile import compile_document
from tests.engine.checks.small_processes import Designer

NUMBER, ABOVE, FLAGGED = {"type": "number"}, {"amount": {"gt": 10}}, {"flag": {"eq": True}}
TABLE = {"type": "table", "columns": {"cost": NUMBER}}
TAGS = {"type": "choice", "choices": ["A", "B", "C"], "multiple": True}
FORMS = (
    {"flag": {"type": "boolean"}, "amount": NUMBER | {"shown_when": FLAGGED}},
    {"amount": NUMBER, "flag": {"type": "boolean", "shown_when": ABOVE, "required": True}},
    {"amount": NUMBER, "flag": {"type": "boolean", "required": ABOVE}},
    {"amount": NUMBER, "agreed": NUMBER | {"max": {"field": "amount"}}},
    {"amount": NUMBER | {"default": 20}, "flag": {"type": "boolean", "default": True, "at_start": False}},
    {"amount": NUMBER, "agreed": NUMBER, "total": NUMBER | {"computed": {"difference": ["amount", "agreed"]}}},
    {"flag": {"type": "boolean"}, "rows": TABLE, "total": NUMBER | {"computed": {"sum": "rows.cost"}}},
    {
        "rows": TABLE,
        "total": NUMBER | {"computed": {"largest": "rows.cost"}},
        "flag": {"type": "boolean", "shown_when": {"total": {"gt": 10}}},
    },
    {"tags": TAGS, "flag": {"type": "boolean", "shown_when": {"tags": {"in": ["A"]}}}},
    {
        "size": {"type": "choice", "choices": ["A", "B", "C"]},
        "total": NUMBER | {"computed": {"lookup": "size", "values": {"A": 1, "B": 20}}},
    },
)


def small_form(seed):
    return compile_document(document_of("SMALL", **_FormDesigner(seed).process()))["SMALL"]


class _FormDesigner(Designer):
    def __init__(self, seed):
        super().__init__(random.Random(f"form{seed}"), "data")
        self.form = FORMS[seed % len(FORMS)]
        self.fields = [key for key, field in self.form.items() if "computed" not in field]

    def test(self):
        key = self.pick([*self.form, *["total"] * ("total" in self.form)])
        if key == "rows" or self.chance.random() < 0.2:
            return key, {"empty": self.pick([True, False])}
        if key in ("tags", "size"):
            return key, {self.pick(["in", "not_in"]): self.some(["A", "B"])}
        return key, {"eq": self.pick([True, False])} if key == "flag" else {self.pick(["gt", "le"]): 10}

    def activities(self):
        found = {"NOTE": {"type": "note", "text": "Noted"}}
        for key in {"flag", "amount", "size"} & self.form.keys():
            found[f"SET_{key}"] = {
                "type": "set_field",
                "field": key,
                "value": {"amount": "20", "size": "B"}.get(key, "true"),
            }
            found[f"CLEAR_{key}"] = {"type": "set_field", "field": key, "value": None}
        return dict(sorted(found.items()))

    def process(self):
        process, first = super().process(), self.fields[0]
        return process | {"fields": self.form | {first: self.form[first] | self.maybe(required=(0.5, True))}}
