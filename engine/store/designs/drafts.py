"""A draft in its tables: one loader, and one writer."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import RowMapping, select
from sqlalchemy.orm import Session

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

    contexts = _contexts(rows(tables.Context))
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
    data["states"] = contexts[""].get("states", {})
    data["everywhere"] = contexts[EVERYWHERE].get("outcomes", {})
    return ProcessSpec.model_validate(data)


def _contexts(rows: Sequence[RowMapping]) -> dict[str, dict[str, Any]]:
    """Each context's settings by its path, with its children nested inside it."""
    contexts: dict[str, dict[str, Any]] = {"": {}, EVERYWHERE: {}}
    for row in rows:
        kind = {"kind": row["state_type"]} if row["state_type"] else {}
        contexts[row["path"]] = {**row["settings"], **kind, "child_disabled": row["child_disabled"]}
    for row in rows:
        parent = contexts[row["path"].rpartition(".")[0]]
        parent.setdefault(f"{row['level']}s", {})[row["item_key"]] = contexts[row["path"]]
    return contexts


def save_draft(session: Session, row: tables.ProcessRow, before: ProcessSpec, after: ProcessSpec) -> None:
    """Parts are immutable, so one that is the same object as before is skipped."""
    row.label, row.description = after.label, after.description
    row.settings = after.plain(without={"label", "description", *SECTIONS.values()})
    old_rows, new_rows = RowSet(process_id=row.id), RowSet(process_id=row.id)
    old, new = dict(_parts(before)), dict(_parts(after))
    for parts, others, rows in ((old, new, old_rows), (new, old, new_rows)):
        for place, (number, part) in parts.items():
            other_number, other = others.get(place, (None, None))
            if other is not part or other_number != number:
                _add_part(rows, place, number, part, with_children=other is not part)
    save_difference(session, old_rows, new_rows)


def _parts(process: ProcessSpec) -> Iterator[tuple[Place, tuple[int, Any]]]:
    for section in SECTIONS:
        for number, (key, part) in enumerate(siblings(process, Place(section)).items()):
            yield Place(section, key), (number, part)


def _add_part(rows: RowSet, place: Place, number: int, part: Any, with_children: bool) -> None:
    if place.section == "state":
        _add_context(rows, "state", place.key, number, part, {"kind", "on_enter", "outcomes"})
        if with_children:
            rows.add_each(tables.ContextActivity, "activity_key", part.on_enter, path=place.key)
            for position, (key, outcome) in enumerate(part.outcomes.items()):
                _add_outcome(rows, f"{place.key}.{key}", position, outcome)
    elif place.section == "everywhere":
        _add_outcome(rows, f"{EVERYWHERE}.{place.key}", number, part)
    else:
        _add_keyed(rows, place, number, part)


def _add_keyed(rows: RowSet, place: Place, number: int, part: Settings | tuple[Settings, ...]) -> None:
    target_table, lists = TARGET_TABLES.get(place.section, (tables.TargetRow, ()))
    settings = part.plain(without=set(lists)) if isinstance(part, Settings) else {"steps": [s.plain() for s in part]}
    rows.add(KEYED_TABLES[place.section], key=place.key, alt_sequence=number, settings=settings)
    for setting in lists:
        rows.add_each(target_table, "target", getattr(part, setting), key=place.key, setting=setting)


def _add_context(
    rows: RowSet, level: str, path: str, number: int, spec: StateSpec | OutcomeSpec | QualifierSpec, elsewhere: set[str]
) -> None:
    rows.add(
        tables.Context,
        path=path,
        level=level,
        item_key=path.rpartition(".")[2],
        alt_sequence=number,
        child_disabled=spec.child_disabled,
        state_type=spec.kind if isinstance(spec, StateSpec) else None,
        settings=spec.plain(without={"child_disabled", *elsewhere}),
    )


def _add_outcome(rows: RowSet, path: str, position: int, outcome: OutcomeSpec) -> None:
    _add_context(rows, "outcome", path, position, outcome, {"needs", "then", "next", "qualifiers"})
    rows.add_each(tables.ContextAction, "action_key", outcome.needs, path=path)
    rows.add_each(tables.ContextActivity, "activity_key", outcome.then, path=path)
    for number, (key, qualifier) in enumerate(outcome.qualifiers.items()):
        _add_context(rows, "qualifier", f"{path}.{key}", number, qualifier, set())
    for number, option in enumerate(outcome.next):
        state, _, ending = option.to.partition(".")
        way = {"state_key": state, "ending_key": ending or None, "settings": option.plain(without={"to", "then"})}
        rows.add(tables.OptionRow, path=path, alt_sequence=number, **way)
        rows.add_each(tables.OptionActivity, "activity_key", option.then, path=path, option_sequence=number)
