import random

import pytest

from engine.formats.errors import FileError
from engine.formats.process_file import read_document
from engine.formats.syntax.text import text_of

NAMES = {
    "cp949": ["김민수", "이서연", "박지훈", "홍길동", "강도윤"],
    "cp932": ["山田太郎", "佐藤花子", "田中", "渡辺さくら"],
    "gbk": ["张三", "李四", "王伟", "陈静", "赵磊", "谢伟"],
    "big5": ["陳怡君", "林志明", "黃雅婷"],
    "cp1252": ["Jörg Müller", "José", "Zoë", "Renée Lefèvre"],
}


def table(names):
    return "name,full name\n" + "".join(f"u{number},{name}\n" for number, name in enumerate(names))


@pytest.mark.parametrize("encoding", NAMES)
def test_a_short_file_is_never_read_by_an_untold_guess_and_a_choice_settles_it(encoding):
    for name in NAMES[encoding]:
        content = table([name]).encode(encoding)
        assert "The encoding was guessed" in text_of(content).notes[0]
        assert (text_of(content, encoding).text, text_of(content, encoding).notes) == (table([name]), [])


@pytest.mark.parametrize("encoding", NAMES)
def test_a_few_names_are_enough_to_guess_by(encoding):
    assert text_of(table(NAMES[encoding]).encode(encoding)).text == table(NAMES[encoding])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_always_read_as_it_is(encoding):
    chance = random.Random(1)
    for _ in range(100):
        text = table(chance.sample([name for names in NAMES.values() for name in names], chance.randrange(4)))
        assert text_of(text.encode(encoding)).text == text


@pytest.mark.parametrize("name", ["klingon", "base64", "unicode_escape", "a\0"])
def test_an_unknown_encoding_is_refused_with_the_known_ones(name):
    with pytest.raises(FileError, match="The encodings are utf_8"):
        text_of(b"a", name)


@pytest.mark.parametrize("syntax", ["yaml", "json"])
def test_a_process_file_is_unicode_unless_another_encoding_is_named(syntax):
    content = '{"format": 1, "processes": {"P": {"label": "휴가 신청", "states": {}}}}'.encode("cp949")
    with pytest.raises(FileError, match="not UTF-8 text"):
        read_document(content, syntax)
    assert read_document(content, syntax, "EUC-KR").processes["P"].label == "휴가 신청"
