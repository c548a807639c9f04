"""Damaged tables, workbooks, BPMN and durations are read or refused. Process files are fuzzed beside theirs."""

import re
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from engine.checks.quick import quick_findings
from engine.definition.compile import compile_document
from engine.definition.time.durations import read_duration
from engine.formats.catalog import read_any, write_any
from engine.formats.errors import FileError
from tests.engine.formats.samples import EXAMPLES, TABLES
from tests.limits.oddities import ODDITIES

_PIECES = re.compile(r'([,;\n"<>= ])')


def damaged(text, random):
    """Pieces are replaced, swapped, dropped or repeated, which gets further into a reader than noise does."""
    pieces = _PIECES.split(text)
    for _ in range(random.randint(1, 3)):
        at, other = (random.randrange(0, len(pieces), 2) for _ in "ab")
        pieces[at] = random.choice([random.choice(ODDITIES), pieces[other], pieces[other], "", f"{pieces[at]}\n"])
    return "".join(pieces)


def rewired(text, random):
    """Still XML, with an attribute or a text changed, or an element dropped."""
    for _ in range(random.randint(1, 3)):
        spots = list(re.finditer(r'(?<=Ref=")[^"]*|(?<= id=")[^"]*|(?<=name=")[^"]*|(?<=>)[^<\s][^<]*', text))
        spot, other = random.sample(spots, 2)
        new = random.choice([other[0], other[0], random.choice(ODDITIES).replace("<", "")])
        text = text[: spot.start()] + new + text[spot.end() :]
    return text


def with_damaged_part(workbook, random):
    with ZipFile(BytesIO(workbook)) as source, ZipFile(packed := BytesIO(), "w") as target:
        chosen = random.choice([name for name in source.namelist() if "sheet" in name or "workbook" in name])
        for name in source.namelist():
            target.writestr(name, damaged(source.read(name).decode(), random) if name == chosen else source.read(name))
    return packed.getvalue()


@pytest.mark.parametrize("extension", ["csv", "xlsx", "bpmn"])
def test_a_damaged_file_is_refused_or_gives_a_process_that_works(extension, rounds):
    random, results = Random(8), set()
    samples = [write_any(document, extension).content for document in list(EXAMPLES.values())[:3]]
    if extension == "csv":
        samples += [file.read_bytes() for file in sorted(TABLES.glob("*.csv"))]
    if extension == "bpmn":  # Also as another tool would have written them.
        ours = re.compile(
            rb"<(\w+:)?extensionElements>.*?</(\w+:)?extensionElements>|<\w+:BPMNDiagram.*BPMNDiagram>", re.S
        )
        samples += [ours.sub(b"", sample) for sample in samples] * 2
    for _ in rounds(150 if extension == "csv" else 50):
        sample = random.choice(samples)
        if extension == "xlsx":
            content = with_damaged_part(sample, random)
        else:
            content = random.choice([damaged, rewired if extension == "bpmn" else damaged])(
                sample.decode(), random
            ).encode()
        try:
            document = read_any(content, f"sample.{extension}").document
        except FileError as error:
            assert 10 < len(str(error)) < 10_000
            results.add("refused")
        else:
            for process in compile_document(document).values():
                quick_findings(process)
            assert read_any(write_any(document, "json").content, "again.json").document == document
            results.add("read")
    assert results == {"read", "refused"}


def test_any_duration_is_refused_or_reads_back(rounds):
    random, read = Random(8), 0
    amounts, units = (
        ["1", "0.5", "007", "3660", "3661", *ODDITIES],
        ["m", "H", " days", "bd", " working hours", "s", ""],
    )
    for _ in rounds(2000):
        try:
            duration = read_duration(random.choice(amounts) + random.choice([*units, random.choice(ODDITIES)]))
        except ValueError as error:
            assert "duration" in str(error)
        else:
            read += 1
            assert read_duration(str(duration)) == duration or not duration.amount
    assert read
