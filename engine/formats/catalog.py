"""Every format, by extension. A format's module is imported only when it is used."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import NamedTuple

from engine.definition.compile import compile_process
from engine.definition.keys import KeyMap, fold, key_from_label, label_from_key
from engine.definition.spec.document import Document
from engine.definition.spec.settings import MAX_LABEL_LENGTH, check_text
from engine.formats import process_file
from engine.formats.errors import FileError, Problem
from engine.formats.exporting.options import CSV_TYPE, XLSX_TYPE, ExportOptions, Written
from engine.formats.importing.choices import Drafts, ImportChoices, Question, Reading, Unclear
from engine.formats.syntax.text import encoding_question

__all__ = [
    "MEDIA_TYPES",
    "PICTURES",
    "READABLE",
    "WRITABLE",
    "ExportOptions",
    "ImportChoices",
    "Reading",
    "Written",
    "read_any",
    "write_any",
]


class _Format(NamedTuple):
    label: str
    media_type: str
    writer: str = ""  # none for the process file itself
    reader: str = ""
    one_process: bool = True  # its writer takes a compiled process, and otherwise the document


_TABLE_READER = "tables.reading.reader:read_table"
_BPMN_READER = "bpmn.reading.reader:read_bpmn"
_FORMATS = {
    "svg": _Format("SVG picture", "image/svg+xml", "exporting.pictures:write_svg"),
    "png": _Format("PNG picture", "image/png", "exporting.pictures:write_png"),
    "pdf": _Format("PDF", "application/pdf", "exporting.pictures:write_pdf"),
    "mmd": _Format("Mermaid", "text/plain; charset=utf-8", "exporting.mermaid:write_mermaid"),
    "dot": _Format("Graphviz DOT", "text/vnd.graphviz; charset=utf-8", "exporting.pictures:write_dot"),
    "html": _Format("Handbook (HTML)", "text/html; charset=utf-8", "handbook.writer:write_handbook"),
    "xlsx": _Format(
        "Excel workbook", XLSX_TYPE, "tables.writing.writer:write_workbook", _TABLE_READER, one_process=False
    ),
    "csv": _Format("Table (CSV)", CSV_TYPE, "tables.writing.writer:write_csv", _TABLE_READER, one_process=False),
    "bpmn": _Format("BPMN 2.0", "application/xml", "bpmn.writing.writer:write_bpmn", _BPMN_READER, one_process=False),
    "yaml": _Format("Process file (YAML)", "application/yaml", one_process=False),
    "json": _Format("Process file (JSON)", "application/json", one_process=False),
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
        raise _unknown(extension, "read", READABLE)
    reader = _FORMATS[_OTHER_SPELLINGS.get(extension, extension)].reader
    if reader == _TABLE_READER:
        reading = resolve_name(f"engine.formats.{reader}")(content, filename, choices, drafts)
    elif reader:
        reading = resolve_name(f"engine.formats.{reader}")(content, filename, choices)
    else:
        asked = (encoding_question(choices.encoding),) if choices.encoding else ()
        reading = Reading(process_file.read_document(content, extension, choices.encoding), (), asked)
    return _named(reading, choices.names)


def write_any(document: Document, extension: str, options: ExportOptions = _DEFAULTS) -> Written:
    extension = extension.lower().removeprefix(".")
    extension = "yaml" if extension == "yml" else extension
    if extension not in WRITABLE:
        raise _unknown(extension, "write", WRITABLE)
    chosen = _FORMATS[extension]
    if not chosen.writer:
        return Written(process_file.write_document(document, extension), chosen.media_type)
    if not document.processes:
        raise FileError(Problem(None, "There is no process to write."))
    if chosen.one_process and len(document.processes) > 1:
        keys = ", ".join(document.processes)
        raise FileError(Problem(None, f"A .{extension} file holds one process. Choose one of {keys}."))
    key, spec = next(iter(document.processes.items()))
    subject = compile_process(key, spec, document.library) if chosen.one_process else document
    content, notes = resolve_name(f"engine.formats.{chosen.writer}")(subject, options)
    return Written(content, chosen.media_type, tuple(notes))


def _unknown(extension: str, verb: str, known: Mapping[str, str]) -> FileError:
    what = f".{extension[:20]} files" if extension else "a file whose name has no extension"
    return FileError(Problem(None, f"Waypost cannot {verb} {what}. It can {verb} .{', .'.join(known)}."))


def _named(reading: Reading, names: Mapping[str, str]) -> Reading:
    """A process that is given another name takes its key from that, so it no longer replaces its namesake."""
    questions, renamed, problems, keys = [], {}, [], set()
    several = len(reading.document.processes) > 1
    for key, spec in reading.document.processes.items():
        label = spec.label or label_from_key(key)
        name = " ".join(names.get(key, "").split()) or label
        questions.append(Question("names", key, f"Name of {label}" if several else "Name", name))
        if name.split() != label.split():
            try:
                spec = spec.model_copy(update={"label": check_text(name, MAX_LABEL_LENGTH)})
            except ValueError as error:
                problems.append(Problem(None, f"{label} cannot have that name. {error}."))
            key = key_from_label(name, key)
        if fold(key) in keys:
            problems.append(Problem(None, f"Two processes would have the key {key}. Give them different names."))
        keys.add(fold(key))
        renamed[key] = spec
    asked = (*questions, *reading.questions)
    if problems:
        raise Unclear(asked, *problems)
    return Reading(reading.document.model_copy(update={"processes": KeyMap(renamed)}), reading.notes, asked)
