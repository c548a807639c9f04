"""Fingerprints of what the editor shows of a draft."""

from engine.definition.design import Design
from engine.definition.editing.workbench import settings_at
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.references import references_to
from engine.operations.seen import fingerprint
from engine.scenarios.writing.mentions import tests_mentioning


def form_fingerprint(design: Design, place: Place) -> str:
    """Changes when anything that the part's form edits does."""
    shown: list[object] = [settings_at(design.spec, place)]
    if place.kind in ("state", "outcome"):
        item = design.library.item(place.level, place.own_key)
        shown += [item.label, item.description]
    if place.kind == "outcome":
        qualifiers = dict.fromkeys((*item.children, *getattr(part_at(design.spec, place), "qualifiers", ())))
        shown += [item.children, [design.library.item("qualifier", key).description for key in qualifiers]]
    return fingerprint(*shown)


def whole_fingerprint(design: Design, place: Place) -> str:
    """Of a state, with its outcomes too."""
    outcomes = getattr(part_at(design.spec, place), "outcomes", ())
    inner = [(key, form_fingerprint(design, place._replace(outcome=key))) for key in outcomes]
    return fingerprint(form_fingerprint(design, place), inner)


def users_of(design: Design, place: Place) -> list[Place]:
    """The other parts that name this one, saved tests among them."""
    sources = (reference.source for reference in references_to(design.spec, place))
    found = dict.fromkeys((*sources, *tests_mentioning(design.process, place)))
    return [source for source in found if place not in (source, source.parent)]


def deletion_fingerprint(design: Design, place: Place) -> str:
    """What would go, and what would be left naming it."""
    return fingerprint(whole_fingerprint(design, place), users_of(design, place))


def copy_fingerprint(before: Design, after: Design, place: Place) -> str:
    """What a copy replaces, what it puts there, and the parts that it brings along."""
    sections = ("states", "fields", "groups", "actions", "activities")
    added = [
        (section, key, part)
        for section in sections
        for key, part in getattr(after.spec, section).items()
        if key not in getattr(before.spec, section)
    ]
    return fingerprint(whole_fingerprint(before, place), whole_fingerprint(after, place), added)
