"""Loading a draft from its tables."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import RowMapping, select
from sqlalchemy.orm import Session

from engine.definition.spec.places import SECTIONS
from engine.definition.spec.process import ProcessSpec
from engine.store.designs.draft_writer import EVERYWHERE, KEYED_TABLES, TARGET_TABLES
from engine.store.tables import drafts as tables

_CHILDREN = {"state": "states", "outcome": "outcomes", "qualifier": "qualifiers"}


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
        parent.setdefault(_CHILDREN[row["level"]], {})[row["item_key"]] = contexts[row["path"]]
    return contexts
