"""Taking parts from another process, with what they name."""

from engine.definition.editing.workbench import Workbench
from engine.definition.keys import KeyMap
from engine.definition.spec.library import GrowingLibrary, Library
from engine.definition.spec.places import Place, part_at, siblings, with_part
from engine.definition.spec.process import CLOSING_KINDS, OutcomeSpec, ProcessSpec, StateSpec
from engine.definition.spec.references import named_in
from engine.definition.spec.settings import Settings


def adopt(bench: Workbench, source: ProcessSpec, library: Library, place: Place) -> None:
    """A state of the top level. States that it leads to come along bare, but a closing one keeps its endings."""
    bench.library = GrowingLibrary(library)
    theirs, ours = source.states[place.key], bench.spec.states.get(place.key, StateSpec())
    # Where a process starts is its own affair.
    kind = theirs.kind if theirs.kind in CLOSING_KINDS else "start" if ours.kind == "start" else "normal"
    bench.spec = with_named(with_part(bench.spec, place, theirs.model_copy(update={"kind": kind})), source, theirs)


def with_named(spec: ProcessSpec, source: ProcessSpec, settings: Settings) -> ProcessSpec:
    """With the parts of `source` that the settings name, however indirectly, and that it lacks."""
    wanted = named_in(settings)
    for target in (target for target in wanted if target.section != "track" and not target.track):
        unnamed = Place(target.section)
        key = KeyMap(siblings(source, unnamed)).spelling(target.key)
        if key is None or KeyMap(siblings(spec, unnamed)).spelling(key):
            continue
        part = part_at(source, unnamed.named(key))
        if isinstance(part, StateSpec):
            endings = {name: OutcomeSpec(ends=o.ends) for name, o in part.outcomes.items() if not o.next}
            part = StateSpec(kind=part.kind, outcomes=endings) if part.kind in CLOSING_KINDS else StateSpec()
        else:
            wanted += named_in(part)
        spec = with_part(spec, unnamed.named(key), part)
    return spec
