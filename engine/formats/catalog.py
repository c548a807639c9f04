"""Every format, by extension. A format's module is imported only when it is used."""

from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from typing import NamedTuple

from engine.definition.design import Design
from engine.definition.keys import KeyMap, fold, key_from_label, label_from_key
from engine.definition.spec.document import Document
from engine.definition.spec.levels import levels, with_level
from engine.definition.spec.process import ProcessSpec, TrackSpec
from engine.definition.spec.settings import MAX_LABEL_LENGTH, check_text
from engine.formats import process_file
from engine.formats.errors import FileError
from engine.formats.exporting.options import CSV_TYPE, XLSX_TYPE, ExportOptions, Written
from engine.formats.exporting.selecting import main_process
from engine.formats.importing.choices import Drafts, ImportChoices, Question, Reading, Unclear
from engine.formats.syntax.text import encoding_question
from engine.messages import list_of, say, sentences

__all__ = ["ExportOptions", "ImportChoices", "Reading", "Written", "read_any", "write_any"]  # not a message


class _Format(NamedTuple):
    label: str
    media_type: str
    writer: str = ""  # none for the process file itself
    reader: str = ""  # With none, the writer takes one compiled process, and otherwise the document.


_TABLE_READER = "tables.reading.reader:read_table"
_FORMATS = {
    "svg": _Format(say("SVG picture"), "image/svg+xml", "exporting.pictures:write_svg"),
    "png": _Format(say("PNG picture"), "image/png", "exporting.pictures:write_png"),
    "pdf": _Format(say("PDF"), "application/pdf", "exporting.pictures:write_pdf"),
    "mmd": _Format(say("Mermaid"), "text/plain; charset=utf-8", "exporting.mermaid:write_mermaid"),
    "dot": _Format(say("Graphviz DOT"), "text/vnd.graphviz; charset=utf-8", "exporting.pictures:write_dot"),
    "html": _Format(say("Handbook (HTML)"), "text/html; charset=utf-8", "handbook.writer:write_handbook"),
    "xlsx": _Format(say("Excel workbook"), XLSX_TYPE, "tables.writing.writer:write_workbook", _TABLE_READER),
    "csv": _Format(say("Table (CSV)"), CSV_TYPE, "tables.writing.writer:write_csv", _TABLE_READER),
    "bpmn": _Format("BPMN 2.0", "application/xml", "bpmn.writing.writer:write_bpmn", "bpmn.reading.reader:read_bpmn"),
    "yaml": _Format(say("Process file (YAML)"), "application/yaml"),
    "json": _Format(say("Process file (JSON)"), "application/json"),
}
_OTHER_SPELLINGS = {"yml": "yaml", "tsv": "csv", "txt": "csv", "md": "csv", "xml": "bpmn"}

# Extensions and their labels, in the order for a menu.
WRITABLE = {extension: each.label for extension, each in _FORMATS.items()}
READABLE = {
    extension: each.label
    for extension, name in {**{name: name for name in _FORMATS}, **_OTHER_SPELLINGS}.items()
    if (each := _FORMATS[name]).reader or not each.writer
}
PICTURES = ("svg", "png", "pdf", "mmd", "dot")  # These can show a part of a process.
MEDIA_TYPES = sorted({each.media_type.partition(";")[0] for each in _FORMATS.values()})

_GUESS = ImportChoices()
_DEFAULTS = ExportOptions()


def read_any(
    content: bytes, filename: str, choices: ImportChoices = _GUESS, drafts: Drafts = lambda key: None
) -> Reading:
    """Raises `FileError`, which is an `Unclear` where other choices might help."""
    extension = process_file.extension(filename)
    if extension not in READABLE:
        what = _files(extension)
        raise FileError(say("Waypost cannot read %(what)s. It can read %(known)s.", what=what, known=_dotted(READABLE)))
    if reader := _FORMATS[_OTHER_SPELLINGS.get(extension, extension)].reader:
        reading = resolve_name(f"engine.formats.{reader}")(content, filename, choices, drafts)
    else:
        asked = (encoding_question(choices.encoding),) if choices.encoding else ()
        reading = Reading(process_file.read_document(content, extension, choices.encoding), (), asked)
    return _named(reading, choices.names)


def write_any(document: Document, extension: str, options: ExportOptions = _DEFAULTS) -> Written:
    extension = extension.lower().removeprefix(".")
    extension = "yaml" if extension == "yml" else extension
    if extension not in WRITABLE:
        what, known = _files(extension), _dotted(WRITABLE)
        raise FileError(say("Waypost cannot write %(what)s. It can write %(known)s.", what=what, known=known))
    chosen = _FORMATS[extension]
    if not chosen.writer:
        return Written(process_file.write_document(document, extension), chosen.media_type)
    if not document.processes:
        raise FileError(say("There is no process to write."))
    key = main_process(document)
    if not chosen.reader and not key:
        keys = list_of(document.processes, "commas")
        raise FileError(say("A .%(type)s file holds one process. Choose one of %(keys)s.", type=extension, keys=keys))
    subject = document if chosen.reader else Design.in_document(document, key).process
    content, notes = resolve_name(f"engine.formats.{chosen.writer}")(subject, options)
    return Written(content, chosen.media_type, tuple(notes))


def _files(extension: str) -> str:
    if not extension:
        return say("a file whose name has no extension")
    return say(".%(extension)s files", extension=extension[:20])


def _dotted(extensions: Iterable[str]) -> str:
    return ", ".join(f".{extension}" for extension in extensions)


def _named(reading: Reading, names: Mapping[str, str]) -> Reading:
    """A process that is given another name takes its key from that, so it no longer replaces its namesake."""
    questions, renamed, problems, keys = [], {}, [], set()
    several = len(reading.document.processes) > 1
    for key, spec in reading.document.processes.items():
        label = spec.label or label_from_key(key)
        name = " ".join(names.get(key, "").split()) or label
        asking = say("Name of %(process)s", process=label) if several else say("Name")
        questions.append(Question("names", key, asking, name))
        if name.split() != label.split():
            try:
                spec = spec.model_copy(update={"label": check_text(name, MAX_LABEL_LENGTH)})
            except ValueError as error:
                problems.append(sentences(say("%(process)s cannot have that name.", process=label), str(error)))
            key = key_from_label(name, key)
        if fold(key) in keys:
            problems.append(say("Two processes would have the key %(key)s. Give them different names.", key=key))
        keys.add(fold(key))
        renamed[key] = spec
    asked = (*questions, *reading.questions)
    if problems:
        raise Unclear(asked, *problems)
    new_keys = {fold(old): new for old, new in zip(reading.document.processes, renamed, strict=True) if old != new}
    processes = KeyMap({key: _using(spec, new_keys) for key, spec in renamed.items()})
    return Reading(reading.document.model_copy(update={"processes": processes}), reading.notes, asked)


def _using(spec: ProcessSpec, new_keys: Mapping[str, str]) -> ProcessSpec:
    """Its tracks follow the pieces that were given other keys."""
    for path, level in list(levels(spec)) if new_keys else ():
        if isinstance(level, TrackSpec) and (key := new_keys.get(fold(level.uses or ""))):
            spec = with_level(spec, path, {"uses": key})
    return spec
