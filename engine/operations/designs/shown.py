"""Fingerprints of what the editor shows of a draft."""

from itertools import chain

from engine.definition.design import Design
from engine.definition.editing.contexts import part_shown, spec_showing
from engine.definition.editing.renaming import moved
from engine.definition.editing.workbench import settings_at
from engine.definition.paths import TOP, path_in
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.references import named_in, references, references_to
from engine.operations.seen import fingerprint
from engine.scenarios.writing.mentions import tests_mentioning


def form_fingerprint(design: Design, place: Place) -> str:
    """Changes when anything that the part's form edits does."""
    shown: list[object] = [settings_at(spec := spec_showing(design, place), place)]
    if place.kind in ("state", "outcome"):
        item = design.library.item(place.level, place.own_key)
        shown += [item.label, item.description]
    if place.kind == "outcome":
        qualifiers = dict.fromkeys((*item.children, *getattr(part_at(spec, place), "qualifiers", ())))
        shown += [item.children, [design.library.item("qualifier", key).description for key in qualifiers]]
    return fingerprint(*shown)


def whole_fingerprint(design: Design, place: Place) -> str:
    """Of a state or a track, with all that is in it."""
    part = part_shown(design, place)
    inner = [(key, form_fingerprint(design, place._replace(outcome=key))) for key in getattr(part, "outcomes", ())]
    tracks = part if place.section == "track" else dict(getattr(part, "tracks", {}))
    return fingerprint(form_fingerprint(design, place), inner, tracks)


def users_of(design: Design, place: Place) -> list[Place]:
    """The other parts that name this one or what is in its tracks, saved tests among them."""
    spec, held = design.process.spec, getattr(part_shown(design, place), "tracks", ())
    tracks = [place.key] if place.section == "track" else [path_in(place.track, key) for key in held]

    def is_inside(each: Place) -> bool:
        return any(moved(each, track, TOP) != each for track in tracks)

    naming = (
        *references_to(spec, place),
        *(each for each in (references(spec) if tracks else ()) if is_inside(each.target)),
    )
    tests = (
        name for name, steps in spec.scenarios.items() if tracks and any(map(is_inside, chain(*map(named_in, steps))))
    )
    found = (
        *(each.source for each in naming),
        *tests_mentioning(design.process, place),
        *(Place("scenario", name) for name in tests),
    )
    return [source for source in dict.fromkeys(found) if place not in (source, source.parent) and not is_inside(source)]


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
