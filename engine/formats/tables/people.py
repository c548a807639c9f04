"""A table of people and their groups, one person a row."""

import re
from typing import NamedTuple

from engine.formats.errors import FileError
from engine.formats.importing.choices import Unclear
from engine.formats.syntax.text import Text, encoding_question
from engine.formats.tables.headings import squeezed
from engine.formats.tables.reading.cells import ROWS_SEARCHED, Row, Sheet, column_letter, read_sheets
from engine.messages import say, say_number

MAX_PEOPLE = 20_000
SEPARATORS = ";,\n；，、"

_HEADINGS = {  # not a message
    "name": """username, user id, login, login name, login id, account, account name, 아이디, 사용자명, 사용자 이름,
        사용자 ID, 계정, ユーザー名, ユーザ名, ユーザーID, ユーザID, ログインID, アカウント, 用户名, 账号, 帐号, 登录名,
        使用者名稱, 用戶名, 帳號""",
    "display_name": "full name, display name, 성명, 전체 이름, 氏名, 表示名, 姓名, 全名",
    "email": """email, email address, mail, 이메일, 이메일 주소, 메일, メール, メールアドレス, Eメール, 邮箱, 电子邮件,
        电子邮箱, 邮件, 電子郵件, 信箱""",
    "manager": """manager, manager email, manager username, line manager, supervisor, reports to, 상사, 상급자, 매니저,
        上司, 上長, マネージャー, 上级, 直属上级, 经理, 主管, 上級, 經理""",
    "groups": "group, 그룹, グループ, 组, 群组, 用户组, 群組",
    "teams": "team, 팀, チーム, 团队, 團隊",
}
_COLUMNS = {squeezed(heading): column for column, headings in _HEADINGS.items() for heading in headings.split(",")}
# The user name, unless another column is that: then the full name.
_EITHER_NAME = ("name", "user", "이름", "名前", "名称", "名字")


class PersonRow(NamedTuple):
    line: int
    name: str
    display_name: str
    email: str
    manager: str
    groups: tuple[str, ...]  # as they stand between semicolons or commas, with any values in brackets
    teams: tuple[str, ...] = ()


class PeopleTable(NamedTuple):
    rows: list[PersonRow]
    ignored_columns: list[str]
    source: Text | None  # none for a workbook
    unread_sheets: tuple[str, ...] = ()


def read_people(content: bytes, filename: str, encoding: str | None = None) -> PeopleTable:
    sheet, *unread = [sheet for sheet in read_sheets(content, filename, encoding) if sheet.rows] or [Sheet("", [])]
    try:
        return _table(sheet)._replace(unread_sheets=tuple(each.name for each in unread))
    except FileError as error:  # A wrong encoding garbles the headings.
        if sheet.source and (encoding or sheet.source.guessed):
            raise Unclear((encoding_question(sheet.source.encoding),), *error.problems) from None
        raise


def _table(sheet: Sheet) -> PeopleTable:
    headed = [n for n, row in enumerate(sheet.rows[:ROWS_SEARCHED]) if "name" in _meanings(row)]
    if not headed:
        raise FileError(
            say("No column is headed “name”. The headings are name, full name, email, manager, groups and teams.")
        )
    heading = sheet.rows[headed[0]]
    body = [row for row in sheet.rows[headed[0] + 1 :] if row.cells != heading.cells]
    if not 0 < len(body) <= MAX_PEOPLE:
        raise FileError(say("Put from 1 to %(most)s people below the headings.", most=say_number(MAX_PEOPLE)))
    columns = _columns(heading)
    ignored = [
        cell or column_letter(number)
        for number, cell in enumerate(heading.cells)
        if number not in columns.values() and (cell or any(row.cell(number) for row in body))
    ]
    return PeopleTable([_person(row, columns, len(heading.cells)) for row in body], ignored, sheet.source)


def _meanings(heading: Row) -> list[str | None]:
    words = list(map(squeezed, heading.cells))
    known = [_COLUMNS.get(word) for word in words]
    either = "name" if "name" not in known else None if "display_name" in known else "display_name"
    return [either if word in _EITHER_NAME else meaning for word, meaning in zip(words, known, strict=True)]


def _columns(heading: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for number, column in enumerate(_meanings(heading)):
        if column and columns.setdefault(column, number) != number:
            first, second = heading.cells[columns[column]], heading.cells[number]
            message = say("“%(first)s” and “%(second)s” head the same column. Rename one.", first=first, second=second)
            raise FileError(message, line=heading.number)
    return columns


def _person(row: Row, columns: dict[str, int], width: int) -> PersonRow:
    if len(row.cells) > width:
        raise FileError(say("This row has more cells than there are headings."), line=row.number)
    name, display_name, email, manager, groups, teams = (row.cell(columns.get(column)) for column in _HEADINGS)
    listed = filter(None, map(str.strip, re.findall(rf"(?:\[[^][]*\]|[^{SEPARATORS}])+", groups)))
    return PersonRow(
        row.number, name, display_name.replace("\xa0", " "), email, manager, tuple(listed), split_list(teams)
    )


def split_list(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(f"[{SEPARATORS}]", text))))
