import json
import random
from pathlib import Path

import pytest

from engine.definition.compile import compile_document
from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.definition.spec.process import MAX_STATES
from engine.examples import examples
from engine.formats.errors import FileError
from engine.formats.process_file import MAX_FILE_BYTES, read_document, read_file, write_document
from engine.formats.syntax import yaml_file
from engine.scenarios.playing.runner import run_scenarios
from tests.random_processes import random_document

CASES = sorted((Path(__file__).parents[2] / "cases").glob("*.yaml"))
SYNTAXES = pytest.mark.parametrize("syntax", ["yaml", "json"])
STATE = "format: 1\nprocesses:\n  P:\n    states:\n      A:\n"
AWKWARD = [
    *(
        "심사",
        "面接",
        "HR: review",
        "<b>",
        "a\\",
        'R&D "x"',
        "NO",
        "null",
        "~",
        "1.10",
        "007",
        "1e3",
        "true",
        "🎉 done",
    ),
    *("  leading", "trailing ", "<<", "# x", "*a", "!a", "- a", "{title}", "2024-01-08", "a\n  b\n\n", "a\tb"),
    *("\x85", "a\n\u2028b", "\x1b[0m", "\ufeffa", "\\ud800"),
]


def problems(content, syntax="yaml"):
    with pytest.raises(FileError) as caught:
        read_document(content if isinstance(content, bytes) else content.encode(), syntax)
    return caught.value.problems


def assert_round_trip(document, syntax):
    written = write_document(document, syntax)
    again = read_document(written, syntax)
    assert again == document
    assert write_document(again, syntax) == written


@SYNTAXES
def test_a_document_reads_back_the_same_and_writes_the_same_bytes(syntax):
    for document in (*map(read_file, CASES), *examples(), *map(random_document, range(30))):
        assert_round_trip(document, syntax)


@SYNTAXES
@pytest.mark.parametrize("text", AWKWARD, ids=ascii)
def test_awkward_text_stays_as_written(text, syntax):
    process = {
        "label": text,
        "fields": {"f": {"type": "choice", "choices": [text], "help": text}},
        "activities": {"SET": {"type": "set_field", "field": "f", "value": text}},
        "states": {"A": {"phase": text, "outcomes": {"GO": {"when": {"f": {"eq": text}}}}}},
        "scenarios": {text: [{"start": {"title": text, "data": {"f": text}}}]},
    }
    document = completed(Document(format=1, library={"states": {"A": {"label": text}}}, processes={"P": process}))
    assert_round_trip(document, syntax)
    assert compile_document(document)["P"].states["A"].label == text


@SYNTAXES
@pytest.mark.parametrize("key", ["심사", "面接", "NO", "null", "on", "1", "010", "1_0", "label", "states"])
def test_awkward_keys_stay_as_written(key, syntax):
    states = {key: {"kind": "start", "outcomes": {key: {"next": key, "qualifiers": [key]}}}}
    steps = [{"start": {}}, {"decide": key, "qualifier": key}, {"expect": {"path": [key, key], "outcome": key}}]
    document = completed(Document(format=1, processes={key: {"states": states, "scenarios": {key: steps}}}))
    assert_round_trip(document, syntax)
    assert [result.message for result in run_scenarios(compile_document(document)[key])] == [""]


def test_unquoted_words_and_numbers_are_read_as_they_were_typed():
    state = (
        read_document(f"{STATE}        {{label: 1.10, phase: NO, description: !!str null}}".encode())
        .processes["P"]
        .states["A"]
    )
    assert (state.label, state.phase, state.description) == ("1.10", "NO", "null")


def test_anchors_and_merges_share_settings():
    states = read_document(
        f"{STATE}        &a {{by: manager, phase: One}}\n      B: {{<<: *a, phase: Two}}\n---\n".encode()
    )
    assert states.processes["P"].states["B"].plain() == {"phase": "Two", "by": "manager"}


@SYNTAXES
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding, syntax):
    text = write_document(examples()[-1], syntax).decode().replace("\n", "\r\n")
    assert read_document(text.encode(encoding), syntax) == examples()[-1]


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("", 1, "begins with format: 1"),
        ("processes: {}", 1, "begin with format: 1"),
        ("format: 2", 1, "reads format 1"),
        ("format: 1\nprocesses:\n  P: {}", 3, "states is missing"),
        (STATE + "        outcoms: {}", 6, "Did you mean outcomes?"),
        (STATE + "        outcoms:\n---\n", 6, "Did you mean outcomes?"),
        (STATE + "        kind: finished", 6, "Write start, normal"),
        (STATE + "        by: FINANCE", 6, "write group:FINANCE"),
        (STATE + "        due_in: 3 weeks", 6, "not a duration"),
        (STATE + "        label: {title}", 6, "Put quotes around"),
        (STATE + "        label: !urgent fix", 6, "Put quotes around"),
        (STATE + "        label: HR: review", 6, "quote text"),
        ("format:\xa01\nprocesses: {}", 2, "no-break space"),
        (STATE + "\tlabel: x", 6, "Indent with spaces"),
        (
            STATE
            + "        outcomes:\n          GO:\n            next:\n            - A\n            - {too: A, to: A}",
            10,
            "mean to?",
        ),
        (STATE + "        outcomes:\n          GO:\n            when:\n              n: {gte: 1}", 9, "not a test"),
        (STATE + "      Make offer: {}", 6, "Write MAKE_OFFER"),
        (STATE + "      A: {}", 6, "given twice"),
        (STATE + "      a: {}", 6, "same key"),
        (STATE + "      Previous: {}", 6, "meaning of its own"),
        (STATE + "    fields: {note: {}}", 6, "meaning of its own"),
        (STATE + "    scenarios:\n      S:\n      - {wait: 1d, as: boss}", 8, "cannot stand beside wait"),
        (STATE + "      B: &x {}\n      C: &x {}", 7, "defined twice"),
        (STATE + "      B: &x [*x]", 6, "refers to nothing"),
        ("format: 1\n---\n---\nprocesses: {}", 3, "one document"),
        (STATE.encode() + "        label: 심사".encode("cp949"), 6, "Save the file as UTF-8"),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_broken_yaml_is_refused_with_its_line_and_a_sentence(content, line, words):
    (problem,) = problems(content)
    assert problem.line == line
    assert words in problem.message


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        (b'"proceses": {}', "Did you mean processes?"),
        (b'"format": 1', "given twice"),
        (b"processes: {}", "not valid JSON"),
        (b'"processes": {"\\ud800": {}}', "half a character"),
        (b'"processes": {"\xbd\xc9": {}}', "Save the file as UTF-8"),
        (b'"processes": {"P": {"label": "\\ud83c\\udf89\x7f"}}', "states is missing"),
    ],
)
def test_broken_json_is_refused_with_its_line_and_a_sentence(rest, words):
    (problem,) = problems(b'{\n\t"format": 1,\n\t' + rest + b"\n}", "json")
    assert problem.line == 3
    assert words in problem.message


def test_every_problem_is_listed_in_the_files_order():
    assert [problem.line for problem in problems(STATE + "        due_in: x\n        kind: y\n    labl: z")] == [
        6,
        7,
        8,
    ]


def test_a_file_that_is_missing_or_of_another_kind_says_so(tmp_path):
    with pytest.raises(FileError, match="cannot be opened"):
        read_file(tmp_path / "absent.yaml")
    assert ".yaml, .yml or .json" in problems("format: 1", "txt")[0].message


@SYNTAXES
def test_size_depth_and_the_number_of_states_are_limited(syntax):
    states = {f"S{number}": {} for number in range(MAX_STATES + 1)}
    assert (
        "limit is 5,000"
        in problems(json.dumps({"format": 1, "processes": {"P": {"states": states}}}), syntax)[0].message
    )
    assert "larger than 20 MB" in problems(b" " * (MAX_FILE_BYTES + 1), syntax)[0].message
    assert "more than 50 deep" in problems('{"format": ' + "[" * 50 + "]" * 50 + "}", syntax)[0].message
    assert "50 deep" in problems("[" * 100_000, syntax)[0].message


@SYNTAXES
def test_the_number_of_values_is_limited(syntax, monkeypatch):
    monkeypatch.setattr(yaml_file, "MAX_VALUES", 100)
    assert "more than 100 values" in problems(json.dumps({"format": [0] * 100}), syntax)[0].message


@pytest.mark.parametrize(
    ("first", "each", "words"),
    [
        ("x", "[@, @, @, @, @, @, @, @]", "aliases expand"),
        ("x" * 20_000, "[@, @]", "aliases expand"),
        ("x", "[[[[[@]]]]]", "deep"),
    ],
    ids=["many", "long", "deep"],
)
def test_aliases_cannot_multiply_a_file(first, each, words):
    levels = (f"a{n + 1}: &a{n + 1} {each.replace('@', f'*a{n}')}\n" for n in range(12))
    assert words in problems(f"a0: &a0 {first}\n{''.join(levels)}")[0].message


def assert_read_and_run_or_refused(content, syntax):
    try:
        document = read_document(content, syntax)
    except FileError as error:
        assert all(problem.line and problem.message.endswith((".", "?")) for problem in error.problems), error
        return False
    for process in compile_document(document).values():
        run_scenarios(process)
    assert_round_trip(document, syntax)
    return True


@SYNTAXES
def test_damaged_bytes_are_read_or_refused_and_never_crash(syntax, rounds=300):
    chance, sound = random.Random(0), write_document(read_file(CASES[-1]), syntax)
    debris = [
        *(bytes([byte]) for byte in b"{}[]:,-&*!|>'\"#%@\\\n\t 0x\0\xff"),
        b"",
        b"<<",
        b"\n---\n",
        b"? ",
        b"\\ud800",
    ]
    read = 0
    for _ in range(rounds):
        at = chance.randrange(len(sound))
        read += assert_read_and_run_or_refused(
            sound[:at] + chance.choice(debris) + sound[at + chance.randint(0, 4) :], syntax
        )
    assert 0 < read < rounds


def slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield data, key
        yield from slots(value)


def test_any_value_in_any_place_is_read_or_refused_and_never_crashes(rounds=400):
    chance, files = random.Random(0), [write_document(read_file(case), "json") for case in CASES]
    oddities = [
        None,
        "",
        " ",
        True,
        -1,
        0,
        1.5,
        "²",
        "previous",
        "due",
        "A.B.C",
        [],
        {},
        [None],
        [[]],
        {"": None},
        "waiting",
    ]
    read = 0
    for _ in range(rounds):
        data = json.loads(chance.choice(files))
        places = list(slots(data))
        (parent, key), (donor, other) = chance.sample(places, 2)
        parent[key] = chance.choice([*oddities, *[json.loads(json.dumps(donor[other]))] * 10])
        read += assert_read_and_run_or_refused(json.dumps(data).encode(), "json")
    assert 0 < read < rounds


def test_a_list_of_too_many_targets_is_refused():
    users = ", ".join(f"user:u{number}" for number in range(201))
    with pytest.raises(FileError, match="Line 2: by lists at most 200 items"):
        read_document(f"format: 1\nprocesses: {{P: {{states: {{A: {{by: [{users}]}}}}}}}}".encode())
