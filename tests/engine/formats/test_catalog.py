import subprocess
import sys

import pytest

from engine.examples import examples
from engine.formats.catalog import PICTURES, READABLE, WRITABLE, ExportOptions, ImportChoices, read_any, write_any
from engine.formats.errors import FileError
from engine.formats.importing.choices import Unclear
from engine.messages import read_in, worded
from tests.engine.formats.samples import CONTRACTS, EXAMPLES, TESTS, document_of, only_process, transitions

PURCHASE = EXAMPLES["PURCHASE_REQUEST"]
JOBS = examples()[0]


@pytest.mark.parametrize("extension", [extension for extension in WRITABLE if extension in READABLE])
def test_what_can_be_read_comes_back_with_its_transitions(extension):
    back = read_any(write_any(PURCHASE, extension).content, f"ANY.{extension.upper()}").document
    assert transitions(only_process(back)) == transitions(only_process(PURCHASE))


@pytest.mark.parametrize("extension", WRITABLE)
def test_a_process_without_states_can_be_written(extension):
    assert write_any(document_of(states={}), extension).content


@pytest.mark.parametrize("extension", [*PICTURES, "html"])
def test_a_format_for_one_process_names_the_keys_of_several(extension):
    with pytest.raises(FileError, match="STANDARD_JOB_APPLICATION, TECHNICAL_JOB_APPLICATION"):
        write_any(JOBS, extension)


def test_an_unknown_extension_lists_the_known_ones():
    with pytest.raises(FileError, match=r"cannot read \.svg files.*\.bpmn"):
        read_any(b"", "a.svg")
    with pytest.raises(FileError, match=r"cannot write \.docx files.*\.pdf"):
        write_any(PURCHASE, "docx")


def test_another_name_gives_another_key():
    choices = ImportChoices(names={"PURCHASE_REQUEST": "Small purchase"})
    process = only_process(read_any(write_any(PURCHASE, "yaml").content, "a.yaml", choices).document)
    assert (process.key, process.label) == ("SMALL_PURCHASE", "Small purchase")


def test_two_processes_cannot_be_given_one_name():
    with pytest.raises(Unclear, match="Two processes would have the key SAME"):
        read_any(write_any(JOBS, "json").content, "a.json", ImportChoices(names=dict.fromkeys(JOBS.processes, "Same")))


def test_reading_yaml_loads_no_other_format():
    program = (
        "import sys; from engine.formats.catalog import read_any; read_any(b'format: 1', 'a.yaml'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=TESTS.parent, text=True).split()
    others = {"graphviz", "jinja2", "python_calamine", "engine.diagram", "engine.formats.bpmn"}
    assert "yaml" in loaded
    assert others.isdisjoint(loaded)


@pytest.mark.parametrize(("extension", "shape"), [("csv", "long"), ("csv", "wide"), ("xlsx", "long"), ("bpmn", "long")])
def test_a_file_reads_back_whatever_the_languages_of_its_writer_and_reader(other_language, extension, shape):
    def written():
        return write_any(EXAMPLES["PURCHASE_REQUEST"], extension, ExportOptions(shape=shape))

    def read(file):
        return read_any(file.content, f"a.{extension}")

    english = written()
    with read_in(other_language):
        other, read_by_other = written(), read(english)
    assert read(other) == read_by_other == read(english)
    assert other.notes
    assert all(worded(note, other_language).startswith("⟦") for note in (*other.notes, *read_by_other.notes))


@pytest.mark.parametrize("extension", ["svg", "mmd", "dot", "html", "csv", "bpmn", "json"])
def test_every_format_carries_a_piece(extension):
    assert b"Redrafting" in write_any(CONTRACTS.only(["SALES_CONTRACT"]), extension).content


def test_a_piece_that_is_given_another_name_is_still_used():
    choices = ImportChoices(names={"LEGAL_REVIEW": "Counsel"})
    document = read_any(write_any(CONTRACTS, "json").content, "a.json", choices).document
    assert list(document.only(["SALES_CONTRACT"]).processes) == ["SALES_CONTRACT", "COUNSEL"]
