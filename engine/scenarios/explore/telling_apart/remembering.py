"""What a request must remember of people, and so for which votes it matters who casts them."""

from collections.abc import Iterator
from functools import cached_property

from engine.definition.compiled import Action, Outcome, State
from engine.definition.targets import Decider, Target, Turn
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.explore.lines.shape import MANAGERS, TURN
from engine.scenarios.explore.telling_apart.comparisons import ANYONE, MANAGER, THE_REQUESTER
from engine.scenarios.explore.telling_apart.survey import STAKEHOLDERS, Survey
from engine.scenarios.explore.telling_apart.world import Fact, World


class Remembered:
    """Groups are large enough. So that someone has decided matters only where no other could take their seat."""

    def __init__(self, survey: Survey, world: World) -> None:
        self._survey, self._world = survey, world
        self._candidates: dict[Action, list[str]] = {}
        held = [target for target in survey.targets if target.state or target == STAKEHOLDERS]
        self._people = {target: set[str]() for target in held}
        if held:
            self._find_who_matters()
        self.facts = [Fact(t, name) for t in held for name in world.may_name(t) if name in self._people[t]]
        self.facts += (Fact(Turn(level), name) for level in survey.lines.levels for name in world.may_name(TURN))

    def _find_who_matters(self) -> None:
        survey, world = self._survey, self._world
        named = {STAKEHOLDERS, *survey.tested, *survey.gathered, *(t for action in survey.actions for t in action.by)}
        exclusions: list[tuple[Target, Target]] = []
        for state in enabled_states(survey.process):
            for outcome in state.while_open.values():
                for action in outcome.all_actions:
                    named.update(() if isinstance(action.count, int) else [Decider(state.key)])
                    barred = [target for target in action.request_not_by if target in self._people]
                    named.update(barred if barred and survey.copies_of(outcome, "actor") else ())
                    scarce = (t for t in action.by if barred and not (t.has_members or t == ANYONE))
                    few = {name for target in scarce for name in world.may_name(target)}
                    for target in barred:
                        self._people[target] |= few
                        exclusions.append((target, Decider(state.key)))
        for target in named.intersection(self._people):
            self._people[target] = set(world.rank)
        # Whoever matters as a later decider matters in those that can keep them from being one.
        while lacking := [(a, b) for a, b in exclusions if not self._people[a].issuperset(self._people.get(b, ()))]:
            for barred_one, later in lacking:
                self._people[barred_one] |= self._people[later]

    def candidates(self, action: Action) -> list[str]:
        """Everyone who is eligible in some request, in the order in which they vote."""
        if action not in self._candidates:
            names = {name for target in action.by for name in self._world.may_name(target)}
            self._candidates[action] = sorted(names.intersection(self._world.rank), key=self._world.rank.__getitem__)
        return self._candidates[action]

    def voters_to_try(self, state: State, outcome: Outcome, actions: tuple[Action, ...]) -> Iterator[str]:
        """Those whose vote can lead elsewhere than another's. A blank stands for the first who is eligible."""
        telling: set[str] | dict[str, int] = set()
        if self._survey.copies_of(outcome, "actor"):
            telling = self._world.rank
        elif self._people and not outcome.stays:
            telling = self._people.get(Decider(state.key), telling)
        if not telling:
            yield ""
            return
        kinds: dict[object, list[str]] = {}
        for name in dict.fromkeys(name for action in actions for name in self.candidates(action)):
            kinds.setdefault(self._kinds[name] if name in telling else None, []).append(name)
        most = self._survey.voters_told_apart
        yield from (name for names in kinds.values() for name in names[:most])
        if any(len(names) > most for names in kinds.values()):
            yield ""

    @cached_property
    def _kinds(self) -> dict[str, object]:
        """People of one kind can be swapped for one another."""
        world, site = self._world, self._world.people
        singled_out = {fact.person for fact in world.facts}.union(*world.field_people.values())
        for target in (THE_REQUESTER, MANAGER, *(t for t in self._survey.targets if t.user or t == MANAGERS)):
            singled_out.update(world.may_name(target))
        groups: dict[str, list[str]] = {name: [] for name in world.rank}
        for key, members in site.groups.items():
            for name in members:
                groups[name].append(key)
        return {name: name if name in singled_out else (name in site.admins, *groups[name]) for name in world.rank}
