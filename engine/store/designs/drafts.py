"""A draft in its tables: one loader, and one writer."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import RowMapping, select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.definition.paths import TOP, key_of, path_in, track_of
from engine.definition.spec.levels import LevelSpec
from engine.definition.spec.places import SECTIONS, Place, siblings
from engine.definition.spec.process import OutcomeSpec, ProcessSpec, QualifierSpec, StateSpec
from engine.definition.spec.settings import Settings
from engine.store.designs.row_sets import RowSet, save_difference
from engine.store.tables import drafts as tables

EVERYWHERE = "*"
KEYED_TABLES: dict[str, type[tables.KeyedPart]] = {
    "field": tables.FieldRow,
    "group": tables.GroupRow,
    "action": tables.ActionRow,
    "activity": tables.ActivityRow,
    "rule": tables.RuleRow,
    "person": tables.TestPersonRow,
    "scenario": tables.ScenarioRow,
}
TARGET_TABLES: dict[str, tuple[type[tables.TargetRow], tuple[str, ...]]] = {
    "action": (tables.ActionTarget, ("by", "not_by")),
    "activity": (tables.ActivityTarget, ("to",)),
}


def load_draft(session: Session, process: tables.ProcessRow) -> ProcessSpec:
    def rows(model: type[tables.OfProcess]) -> Sequence[RowMapping]:
        table = model.__table__
        query = select(table).where(table.c.process_id == process.id).order_by(table.c.alt_sequence)
        return session.connection().execute(query).mappings().all()

    data: dict[str, Any] = {**process.settings, "label": process.label, "description": process.description}
    for section, table in KEYED_TABLES.items():
        data[SECTIONS[section]] = {row["key"]: row["settings"] for row in rows(table)}
    for section, (target_table, _) in TARGET_TABLES.items():
        for row in rows(target_table):
            data[SECTIONS[section]][row["key"]].setdefault(row["setting"], []).append(row["target"])
    data["rules"] = list(data["rules"].values())
    data["scenarios"] = {name: scenario["steps"] for name, scenario in data["scenarios"].items()}

    contexts = _contexts(data, rows(tables.Context), rows(tables.TrackRow))
    for row in rows(tables.ContextAction):
        contexts[row["path"]].setdefault("needs", []).append(row["action_key"])
    for row in rows(tables.ContextActivity):
        setting = "then" if "." in row["path"] else "on_enter"
        contexts[row["path"]].setdefault(setting, []).append(row["activity_key"])
    for row in rows(tables.OptionRow):
        to = f"{row['state_key']}.{row['ending_key']}" if row["ending_key"] else row["state_key"]
        contexts[row["path"]].setdefault("next", []).append({**row["settings"], "to": to})
    for row in rows(tables.OptionActivity):
        contexts[row["path"]]["next"][row["option_sequence"]].setdefault("then", []).append(row["activity_key"])
    return ProcessSpec.model_validate({"states": {}} | data)


def _contexts(top: dict[str, Any], rows: Sequence[RowMapping], tracks: Sequence[RowMapping]) -> dict[str, Any]:
    """Each context's settings by its path, nested in its parent's and so in `top`."""
    levels = {TOP: top} | {row["path"]: row["settings"] for row in tracks}
    contexts = {}
    for row in rows:
        columns = {"kind": row["state_type"], "child_disabled": row["child_disabled"]}
        contexts[row["path"]] = row["settings"] | {name: value for name, value in columns.items() if value}
    for row in rows:
        parent, level = row["path"].rpartition(".")[0], levels[track_of(row["path"])]
        if key_of(parent) == EVERYWHERE:
            parts = level.setdefault("everywhere", {})
        else:
            parts = (contexts[parent] if parent else level).setdefault(f"{row['level']}s", {})
        parts[row["item_key"]] = contexts[row["path"]]
    for row in tracks:
        contexts[row["holder"]].setdefault("tracks", {})[key_of(row["path"])] = levels[row["path"]]
    return contexts


class _Position(NamedTuple):
    number: int
    is_over_a_piece: bool = False  # Then it counts which settings are given, even as their defaults.
    holder: str = ""


def save_draft(session: Session, row: tables.ProcessRow, before: ProcessSpec, after: ProcessSpec) -> None:
    """Parts are immutable, so one that is the same object as before is skipped."""
    row.label, row.description = after.label, after.description
    row.settings = after.plain(without={"label", "description", *SECTIONS.values()})
    old_rows, new_rows = RowSet(process_id=row.id), RowSet(process_id=row.id)
    old, new = dict(_parts(before)), dict(_parts(after))
    for parts, others, rows in ((old, new, old_rows), (new, old, new_rows)):
        for place, (position, part) in parts.items():
            other_position, other = others.get(place, (position, None))
            is_same = other is part and other_position.is_over_a_piece == position.is_over_a_piece
            if not is_same or other_position != position:
                _add_part(rows, place, position, part, with_children=not is_same)
    save_difference(session, old_rows, new_rows)


def _parts(process: ProcessSpec) -> Iterator[tuple[Place, tuple[_Position, Any]]]:
    yield from _parts_of_level(process, TOP, False)
    for section in KEYED_TABLES:
        for number, (key, part) in enumerate(siblings(process, Place(section)).items()):
            yield Place(section, key), (_Position(number), part)


def _parts_of_level(level: LevelSpec, path: str, is_over: bool) -> Iterator[tuple[Place, tuple[_Position, Any]]]:
    for number, (key, outcome) in enumerate(level.everywhere.items()):
        yield Place("everywhere", path_in(path, key)), (_Position(number, is_over), outcome)
    for number, (key, state) in enumerate(level.states.items()):
        yield Place("state", holder := path_in(path, key)), (_Position(number, is_over), state)
        for order, (name, track) in enumerate(state.tracks.items()):
            yield Place("track", path_in(path, name)), (_Position(order, is_over, holder), track)
            yield from _parts_of_level(track, path_in(path, name), is_over or bool(track.uses))


def _add_part(rows: RowSet, place: Place, position: _Position, part: Any, with_children: bool) -> None:
    if place.section == "state":
        _add_context(rows, "state", place.key, position, part, {"kind", "on_enter", "outcomes", "tracks"})
        if with_children:
            rows.add_each(tables.ContextActivity, "activity_key", part.on_enter, path=place.key)
            for number, (key, outcome) in enumerate(part.outcomes.items()):
                _add_outcome(rows, f"{place.key}.{key}", position._replace(number=number), outcome)
    elif place.section == "everywhere":
        _add_outcome(rows, path_in(place.track, f"{EVERYWHERE}.{place.own_key}"), position, part)
    elif place.section == "track":
        where = {"path": place.key, "holder": position.holder, "alt_sequence": position.number}
        settings = _settings(part, position, {"states", "everywhere"})
        rows.add(tables.TrackRow, **where, folded_piece=part.uses and fold(part.uses), settings=settings)
    else:
        _add_keyed(rows, place, position.number, part)


def _settings(part: Settings, position: _Position, elsewhere: set[str]) -> dict[str, Any]:
    """What is kept `elsewhere` leaves no trace there if it is blank."""
    if not position.is_over_a_piece:
        return part.plain(without=elsewhere)
    return part.model_dump(mode="json", exclude_unset=True, exclude={name for name in elsewhere if getattr(part, name)})


def _add_keyed(rows: RowSet, place: Place, number: int, part: Settings | tuple[Settings, ...]) -> None:
    target_table, lists = TARGET_TABLES.get(place.section, (tables.TargetRow, ()))
    settings = part.plain(without=set(lists)) if isinstance(part, Settings) else {"steps": [s.plain() for s in part]}
    rows.add(KEYED_TABLES[place.section], key=place.key, alt_sequence=number, settings=settings)
    for setting in lists:
        rows.add_each(target_table, "target", getattr(part, setting), key=place.key, setting=setting)


def _add_context(
    rows: RowSet, level: str, path: str, at: _Position, spec: StateSpec | OutcomeSpec | QualifierSpec, others: set[str]
) -> None:
    is_inherited = at.is_over_a_piece and "kind" not in spec.model_fields_set
    rows.add(
        tables.Context,
        path=path,
        level=level,
        item_key=key_of(path).rpartition(".")[2],
        alt_sequence=at.number,
        child_disabled=spec.child_disabled,
        state_type=spec.kind if isinstance(spec, StateSpec) and not is_inherited else None,
        settings=_settings(spec, at, {"child_disabled", *others}),
    )


def _add_outcome(rows: RowSet, path: str, position: _Position, outcome: OutcomeSpec) -> None:
    _add_context(rows, "outcome", path, position, outcome, {"needs", "then", "next", "qualifiers"})
    rows.add_each(tables.ContextAction, "action_key", outcome.needs, path=path)
    rows.add_each(tables.ContextActivity, "activity_key", outcome.then, path=path)
    for number, (key, qualifier) in enumerate(outcome.qualifiers.items()):
        _add_context(rows, "qualifier", f"{path}.{key}", _Position(number), qualifier, set())
    for number, option in enumerate(outcome.next):
        state, _, ending = option.to.partition(".")
        way = {"state_key": state, "ending_key": ending or None, "settings": option.plain(without={"to", "then"})}
        rows.add(tables.OptionRow, path=path, alt_sequence=number, **way)
        rows.add_each(tables.OptionActivity, "activity_key", option.then, path=path, option_sequence=number)
