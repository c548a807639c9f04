"""Who decides an outcome of a draft, after a table has named its roles. How many must agree stays as it was."""

from collections.abc import Iterable, Sequence

from engine.definition.compiled import Action, Outcome, Process
from engine.definition.keys import KeyMap, fold, unused_key
from engine.definition.spec.places import Place
from engine.definition.spec.references import references_to
from engine.definition.targets import Admins, read_target
from engine.formats.errors import FileError
from engine.formats.exporting.responsibilities import deciders
from engine.formats.importing.assembly import Plain, Remarks, Roles, role_of
from engine.messages import say, sentences


def _among(targets: Iterable[object], others: Iterable[object], wanted: bool = True) -> list[str]:
    folded = {fold(str(other)) for other in others}
    return [str(target) for target in targets if (fold(str(target)) in folded) == wanted]


class Cast:
    def __init__(self, draft: Process, settings: Plain, roles: Roles, remarks: Remarks) -> None:
        """`settings` are the process's, to which it adds actions, groups and test people."""
        self._draft = draft
        self._settings = settings
        self._roles = roles
        self._remarks = remarks
        self._newcomers = Roles()
        self._copies: dict[tuple[str, ...], str] = {}

    def welcome(self, targets: Sequence[str]) -> Sequence[str]:
        for target in map(read_target, targets):
            if not target.group:
                self._newcomers.target(role_of(target))
            elif target.key not in self._draft.groups:
                self._newcomers.groups.keep(target.key, self._roles.groups.labels[target.key])
        return targets

    def add_newcomers(self) -> None:
        for section, added in self._newcomers.settings().items():
            known = KeyMap(self._settings.get(section, {}))
            self._settings[section] = known | {key: each for key, each in added.items() if not known.spelling(key)}

    def recast(self, settings: Plain, was: Outcome, said: list[str], where: str) -> None:
        before = deciders(was)
        gone, added = _among(before, said, wanted=False), _among(said, before, wanted=False)
        if not said and before not in ([], [Admins()]):
            self._remarks.add(say("The table names no role, so the people stay as they were"), where)
        if not said or not (gone or added):
            return
        self.welcome(added)
        alone = _among(was.also_by.by, said) if was.also_by else []
        seats = [action for action in was.actions if _among(action.by, gone)]
        if added and not seats and len(alone) < len(was.also_by.by if was.also_by else ()):
            settings["also_by"] = [*alone, *added]
            return
        seats = seats or list(was.actions)
        if added and len(seats) > 1:
            problem = say("%(outcome)s needs several approvals.", outcome=where)
            why = say("A table cannot say which of them a new role gives.")
            raise FileError(sentences(problem, why, say("Replace one role at a time, or change it in the studio.")))
        needs, plain = [], [] if was.actions else added
        for action in was.actions:
            by = [*_among(action.by, gone, wanted=False), *(added if action in seats else ())]
            if not action.key:
                plain = by
            elif by or not action.by:
                needs.append(self._action(action, by))
        if not needs and not plain:
            plain, alone = alone, []
        settings |= {"needs": needs, "by": plain, "also_by": alone}

    def _action(self, action: Action, by: list[str]) -> str:
        """Other outcomes may need the action as it is, so other people get a copy of it."""
        if by == list(map(str, action.by)):
            return action.key
        if (copy := (action.key, *by)) not in self._copies:
            actions = self._settings.setdefault("actions", {})
            is_shared = len(references_to(self._draft.written, Place("action", action.key))) > 1
            self._copies[copy] = key = unused_key(action.key, actions) if is_shared else action.key
            actions[key] = actions.get(action.key, {}) | {"by": by}
        return self._copies[copy]
