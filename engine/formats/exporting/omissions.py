"""What a process has beyond its states and transitions, for the notes of formats that cannot say it."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.definition.compiled import Process
from engine.definition.spec.declarations import Topic, declared
from engine.definition.spec.document import excerpt
from engine.definition.spec.levels import levels
from engine.definition.spec.process import TrackSpec
from engine.definition.spec.settings import Settings
from engine.formats.exporting.responsibilities import outcomes_of
from engine.messages import list_of


def omitted(process: Process, *said: Topic) -> str:
    """As a list in words, or empty if there is nothing. `said` is what this format holds beside the outline."""
    found = dict.fromkeys(_topics((process.written, excerpt(process.library, {process.key: process.written}).library)))
    if any(len(outcome.actions) > 1 for outcome in outcomes_of(process)):
        found[Topic.AGREEMENT] = None
    # An import makes up test people, so nobody misses them.
    topics = [topic.value for topic in Topic if topic in found and topic not in (*said, Topic.TEST_PEOPLE)]
    return list_of([*topics, *(label for label in found if isinstance(label, str))])


def has_disabled_parts(process: Process) -> bool:
    parts = (process.states.values(), process.tracks.values(), outcomes_of(process))
    return any(part.disabled for several in parts for part in several)


def has_contexts(process: Process) -> bool:
    """Whether a track changes some setting of its piece."""
    tracks = (level for _, level in levels(process.written) if isinstance(level, TrackSpec))
    return any(track.uses and (track.states or track.everywhere) for track in tracks)


def _topics(value: Any) -> Iterator[Topic | str]:
    """Of the settings that are given within the outline. One without a topic goes by its label."""
    if isinstance(value, Settings):
        for name, setting in declared(type(value)).items():
            if (given := getattr(value, name)) not in (setting.default, ""):
                yield from () if setting.topic is Topic.OUTLINE else [setting.topic or setting.label]
                yield from _topics(given) if setting.topic in (Topic.OUTLINE, Topic.TRACKS) else ()
    elif isinstance(value, Mapping | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _topics(each)
