import gzip
import random
from datetime import UTC, datetime, timedelta, timezone
from io import BytesIO

import pytest
from openpyxl import Workbook

from engine.formats.errors import FileError
from engine.formats.logs import gathering, reader
from engine.formats.logs.choices import LogChoices
from engine.formats.logs.first_design import first_design
from engine.formats.logs.moments import Clock
from engine.formats.logs.reader import is_log, preview_of, read_log
from engine.progress import Stopped
from tests.event_logs import CLAIMS, csv_of, events_of, log_of

EVENTS = events_of(CLAIMS)
HEAD = "Case,Activity,Time\n"


def table(write=datetime.isoformat, separator=",", head=("Case", "Activity", "Time", "Role"), events=EVENTS):
    rows = [head, *((case, activity, write(moment), role) for case, activity, moment, role in events)]
    return "".join(separator.join(row) + "\n" for row in rows if row)


def in_any_zone(moment):
    return moment.astimezone(timezone(timedelta(hours=moment.hour * 7 % 23 - 11))).isoformat()


def workbook():
    book = Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet("Events")
    for number, row in enumerate([("Case", "Activity", "Time", "Role"), *EVENTS], 3):
        for column, value in enumerate(row, 2):
            sheet.cell(number, column, value.replace(tzinfo=None) if isinstance(value, datetime) else value)
    book.save(file := BytesIO())
    return file.getvalue()


def xes():
    traces = {}
    for case, activity, ended, role in EVENTS:
        for transition, moment in (("start", ended - timedelta(minutes=5)), ("COMPLETE", ended)):
            texts = {
                "concept:name": activity,
                "org:role": role,
                "org:resource": "Kim",
                "lifecycle:transition": transition,
            }
            event = "".join(f'<string key="{key}" value="{value}"/>' for key, value in texts.items())
            nested = '<list key="more"><string key="concept:name" value="Not this"/></list>'
            event += f'<date key="time:timestamp" value="{moment.isoformat()}"/>{nested}'
            traces[case] = traces.get(case, f'<string key="concept:name" value="{case}"/>') + f"<event>{event}</event>"
    return f"<log>{''.join(f'<trace>{each}</trace>' for each in traces.values())}</log>".encode()


SAME_LOG = {
    "semicolons": lambda: table(separator=";"),
    "tabs in UTF-16": lambda: table(separator="\t").encode("utf-16"),
    "a title and blank rows": lambda: "\ufeffClaims, January\n\n" + table().replace("\n", "\r\n") + ",,,\n\n",
    "shuffled": lambda: table(events=random.Random(1).sample(EVENTS, len(EVENTS))),
    "mixed time zones": lambda: table(in_any_zone),
    "day first": lambda: table(lambda moment: f"{moment:%d.%m.%Y %H:%M}"),
    "month first, shown late": lambda: table(lambda moment: f"{moment:%m/%d/%Y %I:%M %p}", events=EVENTS[::-1]),
    "milliseconds": lambda: table(lambda moment: f"{moment.timestamp() * 1000:.0f}"),
    "a date and a time": lambda: table(
        lambda m: f"{m:%Y-%m-%d,%H:%M}", head=("Ticket", "Step", "Date", "Time", "Team")
    ),
    "Korean headings": lambda: table(head=("문서번호", "활동", "처리일시", "부서")).encode("cp949"),
    "two files joined": lambda: table(events=EVENTS[:20]) + table(events=EVENTS[20:]),
    "other spellings": lambda: table().replace("c3,Review", " c３ , review "),
    "gzipped": lambda: gzip.compress(table().encode()),
    "a workbook": workbook,
    "XES with start events": xes,
    "gzipped XES": lambda: gzip.compress(xes()),
}


@pytest.mark.parametrize("form", SAME_LOG)
def test_a_log_as_people_save_it_gives_the_same_design_and_times(tmp_path, form):
    clean, log = log_of(tmp_path, CLAIMS), log_of(tmp_path, SAME_LOG[form]())
    assert first_design(log, 100).design.text == first_design(clean, 100).design.text
    assert {case.name: case.ended for case in log.cases()} == {case.name: case.ended for case in clean.cases()}


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-05T14:07:00Z", "2024-03-05 23:07 KST", "2024-03-05 09:07:00.000 -0500", "2024/3/5 14:07"),
        *("5 Mar 2024 2:07 pm", "Tue, 05 Mar 2024 14:07:00 GMT", "March 5th, 2024 at 2:07 PM", "05-MAR-24 14.07.00"),
        *("2024. 3. 5. 오후 2:07", "2024年3月5日 14:07", "20240305140700", "1709647620", "45356.588194"),
    ],
)
def test_times_are_read_as_they_are_written(text):
    assert Clock(LogChoices()).seconds(text, 1) == datetime(2024, 3, 5, 14, 7, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (HEAD + "1,A,2024-01-02\n,B,2024-01-03\n", 3, "no case"),
        (HEAD + "#N/A,A,2024-01-02\n", 2, "no case"),
        (HEAD + "1.2E+11,A,2024-01-02\n", 2, "rounded"),
        (HEAD + "1,A,2024-01-02\n1,,2024-01-03\n", 3, "no activity"),
        (HEAD + "1,A,2024-01-02\n1,B\n", 3, "no time"),
        (HEAD + "1,A,2024-01-02\n\n1,B,soon\n", 4, "“soon” cannot be read"),
        (HEAD + "1,A,2024-02-30\n", 2, "cannot be read"),
        (HEAD + "1,A,2024-01-02 10:00 IST\n", 2, "cannot be read"),
        (HEAD + "1,A,01/01/2024\n1,B,01/02/2024\n", 3, "day or its month first"),
        (HEAD + "1,A,13/02/2024\n1,B,02/14/2024\n", 3, "order"),
        (HEAD + "1,A,13/02/24\n", 2, "is the year"),
        (HEAD + "1,A,2024-01-02 10:00Z\n1,B,2024-01-02 11:00\n", 3, "no time zone"),
        (HEAD + '1,"A,2024-01-02\n1,B,2024-01-03\n', 2, "never closed"),
        ("Who,What,Whence\n1,A,2024-01-02\n", 1, "Case and Activity"),
        (HEAD, None, "no events"),
        ("", None, "no events"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", None, "not"),
        (gzip.compress(HEAD.encode())[:-9], None, "cut short"),
        ("<log>\n<trace>\n<event><string key='concept:name' value='A'/></event></trace></log>", 3, "no time"),
        ("<log>\n<event/></log>", 2, "no case"),
        ("<log>\n<trace>", 2, "well-formed"),
        ("<definitions/>", 1, "not an event log"),
        ("<!DOCTYPE log [<!ENTITY a 'b'>]><log/>", 1, "DOCTYPE"),
        ("<log>" + "<a>" * 60, 1, "nested"),
    ],
)
def test_what_cannot_be_read_is_told_with_its_row(tmp_path, content, line, words):
    with pytest.raises(FileError, match=words) as raised:
        log_of(tmp_path, content)
    assert raised.value.problems[0].line == line or line is None


@pytest.mark.parametrize(
    ("rows", "choices", "steps"),
    [
        ("1,A,01/02/2024\n1,B,02/01/2024\n", {"dates": "dmy"}, "BA"),
        ("1,A,01/02/2024\n1,B,02/01/2024\n", {"dates": "mdy"}, "AB"),
        ("1,A,2024-01-02 10:00Z\n1,B,2024-01-02 11:00\n", {"timezone": "Asia/Seoul"}, "BA"),
        ("1,C,2024-01-03\n1,B,2024-01-02\n1,A,2024-01-02\n", {}, "BAC"),
    ],
)
def test_answers_settle_the_order_and_ties_keep_the_files(tmp_path, rows, choices, steps):
    assert log_of(tmp_path, HEAD + rows, LogChoices(**choices)).variants[0].steps == tuple(steps)


def test_a_time_that_came_twice_is_told(tmp_path):
    (path := tmp_path / "log.csv").write_text(HEAD + "1,A,2024-10-27 01:30\n1,B,2024-10-27 02:30\n")
    assert read_log(path, choices=LogChoices(timezone="Europe/Berlin")).notes[0].startswith("Line 3: ")


def test_a_step_that_began_and_did_not_end_leaves_its_case_unfinished(tmp_path):
    rows = "Case,Task,Start,End\n1,A,2024-01-02,2024-01-03\n1,B,2024-01-04,\n2,A,2024-01-02,2024-01-03\n"
    log = log_of(tmp_path, rows)
    assert [(each.steps, each.status) for each in log.variants] == [(("A",), None), (("A",), "open")]
    assert {case.ended[0] - case.began[0] for case in log.cases()} == {86_400}


def test_peoples_names_never_become_roles(tmp_path):
    rows = "Case,Task,Time,Resource,Role\n1,A,2024-01-02,Kim,Kim\n1,B,2024-01-03,Lee,Sales\n1,C,2024-01-04,,a@b\n"
    assert [each.role for each in log_of(tmp_path, rows).activities.values()] == ["", "Sales", ""]
    with pytest.raises(FileError, match="names people"):
        log_of(tmp_path, rows, LogChoices(columns=(("Resource", "role"),)))


def test_the_preview_suggests_columns_and_a_table_without_headings_can_be_told(tmp_path):
    (path := tmp_path / "log.csv").write_text(table(head=()))
    preview = preview_of(path)
    assert [each.answer for each in preview.questions if each.topic == "columns"] == [
        *["ignored"] * 2,
        "time",
        "ignored",
    ]
    assert preview.rows[0][:2] == ("c0", "Submit") and preview.problem
    assert read_log(path, choices=LogChoices(columns=(("A", "case"), ("B", "activity")))).log.step_count == len(EVENTS)


def test_a_table_of_transitions_is_not_taken_for_a_log(tmp_path):
    (path := tmp_path / "table.csv").write_text("ID,State,Action,Next state,Updated\n1,A,Go,B,2024-01-02\n")
    assert not is_log(path)
    path.write_text(csv_of(CLAIMS))
    assert is_log(path)


@pytest.mark.parametrize(
    ("module", "limit", "make"),
    [
        (gathering, "MAX_EVENTS", table),
        (gathering, "MAX_EVENTS", xes),
        (gathering, "MAX_ACTIVITIES", table),
        (reader, "MAX_UNPACKED_BYTES", SAME_LOG["gzipped"]),
    ],
)
def test_a_log_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit, make):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(FileError, match="more than"):
        log_of(tmp_path, make())


def test_the_reading_tells_its_progress_and_can_be_stopped(tmp_path):
    (path := tmp_path / "log.csv").write_text(HEAD + "1,A,2024-01-02\n" * 30_000)
    told = []
    with pytest.raises(Stopped):
        read_log(path, progress=lambda done, total: told.append(done / total) or len(told) < 2)
    assert 0.2 < told[0] < told[1] < 0.7


@pytest.mark.parametrize("head", ["申請番号,処理内容,処理日時", "문서번호,처리 내용,처리 일시"])
def test_an_offices_usual_headings_are_known(tmp_path, head):
    assert list(log_of(tmp_path, f"{head}\n1,A,2024-01-02\n1,B,2024-01-03\n").activities) == ["A", "B"]
