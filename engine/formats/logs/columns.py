"""Which column of a table holds what. Headings suggest it, and values where headings do not."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.definition.keys import fold
from engine.formats.errors import Problem
from engine.formats.importing.choices import Question, Unclear
from engine.formats.logs.choices import LogChoices
from engine.formats.logs.gathering import PHASES
from engine.formats.logs.moments import looks_like_a_time
from engine.formats.tables.headings import IGNORED
from engine.formats.tables.reading.cells import ROWS_SEARCHED, Row, column_letter
from engine.messages import list_of, say, say_in, sentences

HOLDS: dict[str, str] = {
    IGNORED: say("Left out"),
    "case": say("Case"),
    "activity": say_in("event log", "Activity"),
    "time": say_in("event log", "Time"),
    "clock": say("Time of day, beside a date"),
    "start": say("Start time"),
    "lifecycle": say("Start or complete"),
    "role": say("Role"),
}
_NEEDED = ("case", "activity", "time")
# The likeliest first.
_HEADINGS = {  # not a message
    "case": """caseconceptname caseid case casenumber caseno casekey casename traceid trace processinstanceid
        processinstance procinstid instanceid requestid request requestno requestnumber ticketid ticket ticketno
        ticketnumber issuekey issueid issue incidentid incident orderid orderno ordernumber order applicationid
        claimid documentid reference number key id fallid 케이스id 케이스 사례 사례번호 문서번호 요청번호 접수번호
        신청번호 건번호 ケースid ケース 案件id 案件番号 案件 申請番号 受付番号 案例id 案例 案例编号 单号 工单号""",
    "activity": """conceptname activity activityname task taskname step stepname event eventname action state
        status newstatus tostatus stage operation eventtype aktivität 활동 액티비티 활동명 작업 작업명 업무 단계
        처리단계 처리내용 상태 アクティビティ 活動 作業 作業名 作業内容 タスク 工程 工程名 ステップ 処理 処理名 処理内容
        ステータス 状態 活动 任务 步骤 节点 状态""",
    "time": """timetimestamp completetimestamp endtimestamp completetime completiontime endtime completedat
        completed complete finished finishedat ended endedat end enddate timestamp datetime eventtime date time
        when at changedat changed updated createdat created zeitstempel 완료일시 종료일시 완료시각 처리일시
        타임스탬프 일시 날짜 일자 시각 시간 完了日時 終了日時 処理日時 タイムスタンプ 日時 日付 時刻 完成时间
        结束时间 时间戳 日期 时间""",
    "clock": "time timeofday uhrzeit 시각 시간 時刻 時間 时间",
    "start": """starttimestamp starttime startedat started start startdate began begin 시작일시 시작시각 開始日時
        开始时间""",
    "lifecycle": "lifecycletransition lifecycle transition eventtype phase type status",
    "role": """orgrole role rolename userrole resourcerole orggroup group team department dept rolle 역할 부서 팀
        役割 ロール 部署 角色 部门""",
    "person": """orgresource resource resourcename user username userid performer performedby assignee actor
        person employee employeename name fullname originator agent owner by decidedby email 담당자 처리자 사용자
        이름 성명 担当者 ユーザー 氏名 处理人 用户 姓名""",
}
_RANKS = {holds: {word: rank for rank, word in enumerate(words.split())} for holds, words in _HEADINGS.items()}
_TIME_OF_DAY = re.compile(r"\D{0,3}\d{1,2}:\d\d")


class Layout(NamedTuple):
    header: Row  # with the number 0 and no cells, if there is none
    columns: dict[str, int]  # by what they hold
    person: int | None  # a column of people's names
    questions: tuple[Question, ...]
    is_headed_as_a_log: bool

    @property
    def problem(self) -> Problem | None:
        if missing := [HOLDS[each] for each in _NEEDED if each not in self.columns]:
            problem = say("No column is known to hold these: %(names)s.", names=list_of(missing))
            return Problem(self.header.number or None, sentences(problem, say("Say what each column holds.")))
        if _word(role := self.header.cell(self.columns.get("role"))) in _RANKS["person"]:
            problem = say("“%(name)s” names people, who never become groups.", name=role)
            return Problem(self.header.number, sentences(problem, say("If it holds roles, head it Role.")))
        return None


def _word(heading: str) -> str:
    return re.sub(r"\(.*\)$|[\W_]", "", fold(heading))


def layout_of(rows: Sequence[Row], choices: LogChoices) -> Layout:
    """`rows` are the first of the table."""
    header = _header(rows, choices.header)
    below = [row for row in rows if row.number > header.number]
    width = max((len(row.cells) for row in (header, *below)), default=0)
    values = [[cell for row in below if (cell := row.cell(column))] for column in range(width)]
    columns = _by_headings(header, values)
    is_headed = all(each in columns for each in _NEEDED)
    if "time" not in columns:
        free = (column for column in range(width) if column not in columns.values())
        timed = [columns.pop("start")] if "start" in columns else [c for c in free if _are_times(values[c])]
        columns |= {"time": timed[0]} if len(timed) == 1 else {}
    person = columns.pop("person", None)
    names = {fold(name): column for column in range(width) for name in (header.cell(column), column_letter(column))}
    problems, told = [], set()
    for name, holds in choices.columns:
        if (column := names.get(fold(name))) is None:
            problems.append(say("There is no column “%(name)s”.", name=name[:60]))
        elif holds not in HOLDS:
            problems.append(say("A column of a log holds %(kinds)s.", kinds=list_of(HOLDS, "or")))
        elif holds in told:
            problems.append(say("Only one column can be “%(holds)s”.", holds=HOLDS[holds]))
        else:
            columns = {each: place for each, place in columns.items() if place != column}
            if holds != IGNORED:
                columns[holds] = column
                told.add(holds)
    held = {column: holds for holds, column in columns.items()}
    questions = [Question("header", "", say("Row of headings"), str(header.number))]
    for column, letter in enumerate(map(column_letter, range(width))):
        label = header.cell(column)[:60] or say("Column %(letter)s", letter=letter)
        questions.append(Question("columns", letter, label, held.get(column, IGNORED), HOLDS))
    if problems:
        raise Unclear(tuple(questions), *problems)
    return Layout(header, columns, person, tuple(questions), is_headed)


def _header(rows: Sequence[Row], chosen: str) -> Row:
    """The row with the most known headings, or else the last one above the first that has a time."""
    none, searched = Row(0, ()), rows[:ROWS_SEARCHED]
    if chosen:
        if not (found := next((row for row in (none, *rows) if str(row.number) == chosen.strip()), None)):
            question = Question("header", "", say("Row of headings"), chosen)
            raise Unclear((question,), say("There are no headings in row %(row)s.", row=chosen[:20]))
        return found

    def known(row: Row) -> int:
        words = set(map(_word, row.cells))
        return sum(not words.isdisjoint(_RANKS[each]) for each in _NEEDED)

    if known(best := max(searched, key=known, default=none)) >= 2:
        return best
    events = (n for n, row in enumerate(searched) if len(row.cells) > 2 and any(map(looks_like_a_time, row.cells)))
    above = searched[: next(events, 1)]
    return above[-1] if above and len(above[-1].cells) > 2 else none


def _are_times(values: Sequence[str]) -> bool:
    return 2 * sum(map(looks_like_a_time, values)) > len(values)


def _by_headings(header: Row, values: Sequence[Sequence[str]]) -> dict[str, int]:
    def suits(holds: str, cells: Sequence[str]) -> bool:
        if holds == "clock":
            return bool(cells) and all(map(_TIME_OF_DAY.match, cells))
        if holds == "lifecycle":
            return bool(cells) and all(fold(cell) in PHASES for cell in cells)
        return holds != "start" or _are_times(cells)

    words, columns = list(map(_word, header.cells)), dict[str, int]()
    for holds in ("case", "clock", "time", "start", "activity", "lifecycle", "role", "person"):
        ranks = _RANKS[holds]
        named = [column for column, word in enumerate(words) if word in ranks and column not in columns.values()]
        if fitting := [column for column in named if suits(holds, values[column])]:
            # A column that is headed Completed may hold a yes or a no.
            columns[holds] = min(
                fitting, key=lambda c: (holds == "time" and not _are_times(values[c]), ranks[words[c]])
            )
    return columns
