"""Putting a document together from a file that knows only states, outcomes and roles."""

from collections.abc import Container, Iterable, Mapping
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from engine.definition.editing.merge import completed, merge
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.document import FORMAT, Document
from engine.definition.spec.faults import faults
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.targets import NEWER_WORDS, Group, Target, as_older_target, as_target
from engine.definition.words.parts import status_words
from engine.formats.errors import FileError
from engine.formats.importing.choices import Question, Unclear
from engine.formats.importing.naming import Names
from engine.formats.importing.words import REQUESTER
from engine.formats.process_file import MAX_PROBLEMS
from engine.messages import list_of, say, say_number, worded

K = TypeVar("K")
V = TypeVar("V")
Plain = dict[str, Any]  # settings as a process file says them

_GUESSED = {
    "complete": say("Guessed to close a request as complete"),
    "denied": say("Guessed to close a request as denied"),
    "cancelled": say("Guessed to close a request as cancelled"),
}
MAX_PROCESSES = 200
MOST_NAMED = 12


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups: dict[K, list[V]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def headed(heading: str, text: str) -> str:
    return say("%(heading)s: %(text)s", heading=heading, text=text) if heading else text


def quoted(name: str) -> str:
    return say("“%(name)s”", name=" ".join(worded(name).split())[:MAX_LABEL_LENGTH])


def some_of(names: Iterable[str]) -> str:
    """For a note, which names the first few and counts the rest."""
    return list_of(map(quoted, dict.fromkeys(names)), most=MOST_NAMED)


def check_count(processes: int) -> None:
    if processes > MAX_PROCESSES:
        counts = {"number": say_number(processes), "most": MAX_PROCESSES}
        raise FileError(say("The file has %(number)s processes, and the limit is %(most)s.", **counts))


def assembled(library: Plain, processes: Plain) -> Document:
    try:
        document = Document.model_validate({"format": FORMAT, "library": library, "processes": processes})
    except ValidationError as error:
        found = faults(error, Document)[:MAX_PROBLEMS]
        raise FileError(*(headed(" › ".join(map(str, each.path[1:])), each.message) for each in found)) from None
    return completed(document).only(document.processes)


def together(document: Document, part: Document) -> Document:
    """The library of the first stays as it is, and gains what it lacks."""
    part = merge(document.library, part)
    return part.model_copy(update={"processes": KeyMap({**document.processes, **part.processes})})


def provide_for(piece: Plain, user: Plain) -> None:
    """A piece's fields and groups are its user's. Where both have a choice field, it has the choices of both."""
    for section in ("fields", "groups", "test_people"):
        for key, settings in piece.get(section, {}).items():
            own = user.setdefault(section, {}).setdefault(KeyMap(user[section]).respell(key), settings)
            if all(isinstance(each.get("choices"), list) for each in (own, settings)):
                settings["choices"] += [each for each in own["choices"] if each not in settings["choices"]]
                own["choices"] = settings["choices"]


class Remarks:
    """Notes that each have a heading, and list what they apply to."""

    def __init__(self) -> None:
        self.made: dict[tuple[str, str], None] = {}

    def add(self, heading: str, name: str) -> None:
        self.made[heading, name] = None

    def notes(self) -> list[str]:
        named = grouped(self.made)
        return [say("%(heading)s: %(names)s.", heading=h, names=list_of(named[h], most=MOST_NAMED)) for h in named]


def role_of(target: Target) -> str:
    """A newer word stands in brackets, since a role called Managers has always been a group."""
    return f"({target})" if target.is_newer_word else str(target)


class Roles:
    """One process's roles. Each becomes a group, unless it is a word such as Requester."""

    def __init__(self) -> None:
        self.groups = Names("GROUP")
        self.needs_managers = False
        self._person_fields: Plain = {}

    def group(self, name: str) -> str:
        return str(Group(self.groups.key(name)))

    def target(self, role: str) -> str:
        is_requester = not self.groups.find(role) and REQUESTER.are(role)  # A draft may have a group of that name.
        target = as_older_target("requester" if is_requester else role)
        if fold(role) in (f"({word})" for word in NEWER_WORDS):
            target = as_target(role[1:-1])
        if target is None or target.is_only_for_email:
            return self.group(role)
        if target.group:
            return self.group(target.key)
        if target.field:
            self._person_fields[target.key] = {"type": "person"}
        self.needs_managers |= target.kept_in == "manager"
        return str(target)

    def settings(self, but: Container[str] = ()) -> Plain:
        """With test people for each role, so that the process can be tried as it comes."""
        people: Plain = {"requester": {"manager": "manager"}, "manager": {}} if self.needs_managers else {}
        groups = {key: self.groups.settings(key) for key in self.groups.labels if key not in but}
        for index, key in enumerate(groups):  # Two, as nobody may decide their own request.
            name = key.lower() if len(key) < 90 else f"person_{index}"
            people |= {f"{name}_{number}": {"groups": key} for number in (1, 2)}
        return {"fields": self._person_fields, "groups": groups, "test_people": people}


class Kinds:
    """How each closing state and ending closes a request: as the importer chose, or else as its name suggests."""

    def __init__(self, chosen: Mapping[str, str], remarks: Remarks) -> None:
        self.questions: list[Question] = []
        self._chosen = chosen
        self._remarks = remarks

    def is_chosen(self, subject: str) -> bool:
        return subject in self._chosen

    def settle(self, subject: str, process: str, name: str, guess: str, doubtful: bool = False) -> str:
        options: dict[str, str] = {"normal": say("Stays open")} if guess == "normal" else {}
        options |= {kind: status_words(kind) for kind in get_args(Ending)}
        question = Question("kinds", subject, headed(process, name), guess, options)
        if (answer := self._chosen.get(subject, guess)) not in options:
            names = list_of(options, "or")
            raise Unclear((question,), say("The kind of %(name)s is %(names)s.", name=name, names=names))
        self.questions.append(question._replace(answer=answer, open=doubtful and not self.is_chosen(subject)))
        if guess in _GUESSED and not self.is_chosen(subject):
            self._remarks.add(_GUESSED[guess], quoted(name))
        return answer
