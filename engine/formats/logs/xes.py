"""Reading XES (IEEE 1849) as it streams by, so that no tree is ever built."""

from array import array
from collections.abc import Iterable
from typing import Any, get_args
from xml.parsers import expat

from engine.definition.spec.scenario import Status
from engine.formats.errors import FileError
from engine.formats.logs import gathering
from engine.formats.logs.gathering import UNKNOWN, Gathering, too_many_events
from engine.formats.logs.moments import Clock
from engine.messages import say, sentences

MAX_DEPTH = 50
MAX_TAG_BYTES = 4 * 1024 * 1024


def gather_xes(chunks: Iterable[bytes], clock: Clock) -> Gathering:
    reader, fed = _Reader(clock), 0
    try:
        for chunk in chunks:
            reader.parser.Parse(chunk)
            fed += len(chunk)
            # The parser's count of bytes has only 32 bits on some systems.
            if (fed - reader.parser.CurrentByteIndex) % 2**32 > MAX_TAG_BYTES:
                raise FileError(say("A tag is far too long."), line=reader.parser.CurrentLineNumber)
        reader.parser.Parse(b"", True)
    except expat.ExpatError as error:
        problem = say("This is not well-formed XML: %(cause)s.", cause=expat.ErrorString(error.code))
        raise FileError(problem, line=error.lineno) from None
    except (ValueError, LookupError):
        raise FileError(say("This XML is in an encoding that cannot be read. Save it as UTF-8."), line=1) from None
    return reader.gathered


class _Reader:
    """The log is at depth 1, a trace at 2, an event at 3 and its attributes at 4. Deeper ones are passed over."""

    def __init__(self, clock: Clock) -> None:
        self.gathered, self._clock = Gathering(), clock
        self.parser = expat.ParserCreate(intern=None)
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._trace: dict[Any, str] | None = None
        self._events, self._count = array("d"), 0
        # The handlers run millions of times, so what they share is in local names.
        depth = line = 0
        event: dict[Any, Any] | None = None

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth, event, line
            depth += 1
            if depth == 4:
                if event is not None:
                    event[attributes.get("key")] = attributes.get("value", "")
            elif depth == 3 and self._trace is not None:
                if tag.endswith("event"):
                    event, line = {}, self.parser.CurrentLineNumber
                else:
                    self._trace[attributes.get("key")] = attributes.get("value", "")
            else:
                self._start_other(tag.rpartition(":")[2], depth)

        def end(tag: str) -> None:
            nonlocal depth, event
            depth -= 1
            if depth < 3:
                if event is not None:
                    self._add(event, line)
                    event = None
                elif depth == 1 and self._trace is not None:
                    self._end_trace(self._trace)

        self.parser.StartElementHandler, self.parser.EndElementHandler = start, end

    def _refuse_doctype(self, *_: object) -> None:
        raise FileError(say("An event log may not have a DOCTYPE."), line=self.parser.CurrentLineNumber)

    def _start_other(self, tag: str, depth: int) -> None:
        line = self.parser.CurrentLineNumber
        if depth == 1 and tag != "log":
            problem = say("This XML is not an event log.")
            raise FileError(sentences(problem, say("XES begins with a log element.")), line=line)
        if depth == 2 and tag == "event":
            raise FileError(say("This event has no case, since it is in no trace."), line=line)
        if depth == 2 and tag == "trace":
            self._trace = {}
        if depth > MAX_DEPTH:
            raise FileError(say("The XML is nested more than %(most)s deep.", most=MAX_DEPTH), line=line)

    def _add(self, event: dict[Any, str], line: int) -> None:
        self._count += 1
        if self._count > gathering.MAX_EVENTS:
            raise too_many_events(line)
        get, seconds = event.get, self._clock.seconds
        role, began = get("org:role") or get("org:group", ""), get("start_timestamp")
        kind = (
            get("concept:name", ""),
            "" if role == get("org:resource") else role,
            get("lifecycle:transition", ""),
            get("state", "") if began else "",
            get("intervention") == "true",
        )
        if (code := self.gathered.kinds.get(kind)) is None:
            code = self.gathered.new_kind(kind, line)
        moment = seconds(get("time:timestamp", ""), line)
        self._events.extend((moment, code, seconds(began, line) if began else UNKNOWN))

    def _end_trace(self, trace: dict[Any, Any]) -> None:
        number = len(self.gathered.cases) + 1
        key = (trace.get("concept:name", "")[: gathering.MAX_CASE_LENGTH] or f"#{number}", number)
        if self._events:
            self.gathered.cases[key] = self._events
            if "requester" in trace and "version" in trace and trace.get("status") in get_args(Status):
                self.gathered.statuses[key] = trace["status"]
        self._trace, self._events = None, array("d")
