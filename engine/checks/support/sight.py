"""Whether those who may decide surely see a field. Membership of one group implies no other."""

from collections.abc import Iterator

from engine.definition.compiled import Outcome, State
from engine.definition.form.readers import are_among, readers_of
from engine.definition.targets import Target
from engine.scenarios.explore.telling_apart.survey import Survey


def deciders_of(*outcomes: Outcome) -> Iterator[Target]:
    return (target for outcome in outcomes for action in outcome.all_actions for target in action.by)


def editors_in(state: State) -> Iterator[Target]:
    return deciders_of(*(outcome for outcome in state.while_open.values() if outcome.awaited))


def surely_sees(survey: Survey, target: Target, key: str) -> bool:
    """Whoever decided earlier is one of those who could."""
    readers = readers_of(survey.process.restricted, key)
    sources = [each for each in survey.sources(target) if not each.state] if target.state else [target]
    return are_among(((target,),), readers) or all(are_among(((each,),), readers) for each in sources)
