"""A field's type and a target's kind are told apart only by their own classes, and neither can be half added."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

from engine.definition import fields, targets
from engine.definition.fields import FIELD_TYPES, Field
from engine.definition.keys import KeyMap
from engine.definition.targets import TARGET_KINDS, Target
from studio.inputs.widgets import WIDGETS

ROOT = Path(__file__).parents[3]
HOMES = ("engine/definition/fields/", "engine/definition/targets/", "studio/inputs/widgets.py")


def any_of(words):
    return f"(?:{'|'.join(words)})"


def compared(subject, words):
    """In a comparison, a `match`, a lookup or a template's filter."""
    word = rf"""["']{any_of(words)}["']"""
    among = rf"""(?:[(\[{{](?:["']\w+["'], )*)?{word}"""
    return rf"{subject} (?:[=!]=|in|not in) {among}|{word} [=!]= {subject}\b|match {subject}:\s+case {word}"


# Activities have the type `email` too, and these have kinds of their own.
_TYPE = r"(?:\w+(?<!activity)|\])\.type"
_KIND = r"(?:\b(?!(?:fact|claim|item|place|cause|OutboxRow)\.)\w+|\])\.kind"
_CLASSES = [each.__name__ for each in (*FIELD_TYPES.values(), *TARGET_KINDS.values())]
BRANCH = re.compile(
    "|".join(
        (
            compared(_TYPE, FIELD_TYPES.keys() - {"email"}),
            compared(r"(?:field\.type|\w+\.type_name)", FIELD_TYPES),
            compared(_KIND, TARGET_KINDS),
            rf"""attr\(["'](?:type|type_name|kind)["'], ["']\w+["'], \W*{any_of([*FIELD_TYPES, *TARGET_KINDS])}["']""",
            rf"(?:isinstance\([^,]+, [\w |(]*|case |type\([\w.]+\) is )\b{any_of(_CLASSES)}\b",
            rf"""(?:startswith|startsWith|removeprefix)\(["']{any_of(TARGET_KINDS)}:""",
        )
    )
)
BY_VALUE = re.compile(r"isinstance\(\w+, (?:Decimal|date|tuple)\)")
# These go by Python's classes because they handle settings, cells, JSON or other systems' expressions.
NOT_ONLY_FIELDS = ("engine/definition/", "engine/formats/", "studio/api/answers.py")


def sources():
    for path in (path for top in ("engine", "studio") for path in sorted((ROOT / top).rglob("*"))):
        name = path.relative_to(ROOT).as_posix()
        if path.suffix in (".py", ".html", ".js") and "/vendor/" not in name and not name.startswith(HOMES):
            yield name, path.read_text("utf-8")


def test_nothing_else_branches_on_a_type_or_a_kind():
    found = []
    for name, text in sources():
        patterns = [BRANCH] if name.startswith(NOT_ONLY_FIELDS) else [BRANCH, BY_VALUE]
        found += [f"{name}: {match[0]}" for pattern in patterns for match in pattern.finditer(text)]
    assert not found, "\n".join(["Ask the field, its widget or the target:", *found])


@pytest.mark.parametrize(
    "line",
    [
        'if field.type == "email":',
        'if process.fields[key].type != "file":',
        '{% if spec.type in ("long_text", "link") %}',
        '{{ fields|selectattr("type_name", "eq", "person") }}',
        'if each.type_name == "date":',
        "if isinstance(field, NumberField | DateField):",
        'if t.kind not in ("other", "manager"):',
        'match target.kind:\n    case "group":',
        "case Decider():",
        'if text.startswith("group:"):',
    ],
)
def test_a_branch_is_recognised(line):
    assert BRANCH.search(line)


@pytest.mark.parametrize(
    ("package", "base", "name", "listed"),
    [(fields, Field, "type_name", FIELD_TYPES), (targets, Target, "kind", TARGET_KINDS)],
    ids=["fields", "targets"],
)
def test_each_class_is_listed_under_a_name_of_its_own(package, base, name, listed):
    modules = [import_module(f"{package.__name__}.{each.name}") for each in pkgutil.iter_modules(package.__path__)]
    classes = {each for module in modules for each in vars(module).values() if base in getattr(each, "__mro__", ())}
    assert {each for each in classes if name in vars(each)} == set(listed.values())


@pytest.mark.parametrize("name", FIELD_TYPES)
def test_a_type_has_its_words_and_widget_and_reads_back_what_it_writes(name):
    assert {"type_label", "noun"} <= vars(FIELD_TYPES[name]).keys()
    assert name in WIDGETS
    field = FIELD_TYPES[name](choices=("S", "L"), columns=KeyMap(day=FIELD_TYPES["date"]("day")))
    samples = field.samples()
    assert len(samples) >= 2
    for value in samples:
        assert type(value) is field.holds
        assert field.read(field.as_json(value)) == fields.value_from_stored(fields.stored_value(value)) == value


def test_a_type_or_a_kind_that_lacks_an_answer_is_refused_at_once():
    with pytest.raises(TypeError, match=r"candidates.*parse"):
        type("Colour", (Field,), {"type_name": "colour"})()
    with pytest.raises(TypeError, match="Turn lacks audiences, people, words, kept_in"):
        type("Turn", (Target,), {"kind": "turn"})
