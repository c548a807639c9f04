"""Processes to draw, and ways to read a picture."""

import random
import re
from pathlib import Path
from xml.etree.ElementTree import fromstring

from engine.definition.compile import compile_document
from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.diagram.drawing import draw
from engine.diagram.picture import inline_svg
from engine.diagram.view import View
from engine.formats.process_file import read_file

CASES = {
    key: process
    for path in sorted((Path(__file__).parents[2] / "cases").glob("*.yaml"))
    for key, process in compile_document(read_file(path)).items()
}


TRACKS = compile_document(read_file(Path(__file__).with_name("tracks.yaml")))["MOVE"]


def process_of(states, **settings):
    document = Document.model_validate({"format": 1, "processes": {"P": {"states": states, **settings}}})
    return compile_document(completed(document))["P"]


def random_process(seed, depth=0):
    """A draft with every kind of state, outcome and mistake, and tracks down to this depth."""
    level = _random_level(random.Random(seed), [2, 4] if depth else [1, 3, 6, 12, 30], depth)
    return process_of(level["states"], everywhere=level["everywhere"])


def _random_level(chance, sizes, depth):
    keys = [f"S{number}" for number in range(chance.choice(sizes))]
    paths = [*keys, *keys, "previous", "NOWHERE", f"{keys[-1]}.O0"]
    phases = ["", *"abcd"[: chance.randrange(5)]]

    def outcome():
        way = chance.choices(
            [{"next": chance.sample(paths, chance.randint(1, 2))}, {"ends": "denied"}, {"stays": True}, {}],
            [12, 1, 1, 1],
        )[0]
        timer = {"after": chance.choice(["0", "2d"])} if chance.random() < 0.2 else {}
        return {**way, **timer, "child_disabled": chance.random() < 0.1}

    def outcomes(most):
        return {f"O{number}": outcome() for number in range(chance.randint(0, most))}

    states = {
        key: {
            "kind": chance.choices(["start", "normal", "complete", "denied", "cancelled"], [1, 8, 1, 1, 1])[0],
            "phase": chance.choice(phases),
            "child_disabled": chance.random() < 0.1,
            "outcomes": outcomes(4),
        }
        for key in keys
    }
    for key in chance.sample(keys, 1) if depth else ():
        inner = (_random_level(chance, [1, 3], each) for each in (depth - 1, 0))
        tracks = {f"T{n}": {**level, "child_disabled": chance.random() < 0.2} for n, level in enumerate(inner)}
        states[key] |= {"kind": "normal", "tracks": tracks}
    return {"states": states, "everywhere": outcomes(2)}


def page(process, overlay=None, **switches):
    """Each element also says where its corner is in the whole picture."""

    def place(element, origin):
        moved = re.findall(r"-?[\d.]+", element.get("transform", "0 0"))
        element.set("origin", str(origin := origin + complex(*map(float, moved))))
        for child in element:
            place(child, origin)

    picture = fromstring(inline_svg(draw(process, View(**switches), overlay)))
    place(picture, 0j)
    return picture


def groups(picture, role, place=None):
    found = picture.findall(f".//g[@class='{role}']")
    return [group for group in found if place in (None, group.get("data-place"))]


def words(element):
    """Its own lines of text."""
    return [text.text for text in element.findall("text")]


def heading(picture):
    """The title and the legend."""
    return words(groups(picture, "heading")[0])


def box(group):
    """Left, top, right and bottom."""
    corner, outline = complex(group.get("origin")), group.findall("rect")[-1]
    return (
        corner.real,
        corner.imag,
        corner.real + float(outline.get("width")),
        corner.imag + float(outline.get("height")),
    )


def position(group):
    """Of its middle."""
    left, top, right, bottom = box(group)
    return (left + right) / 2, (top + bottom) / 2
