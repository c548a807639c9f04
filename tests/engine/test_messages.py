import pickle
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from babel.messages import Message as Entry
from markupsafe import escape

from engine.definition.fields.date import month_words
from engine.definition.time.public_holidays import place_name
from engine.messages import (
    as_stored,
    from_stored,
    joined,
    languages,
    list_of,
    read_in,
    say,
    say_day,
    say_moment,
    sentence_case,
    sentences,
    worded,
)
from engine.store.tables.base import MessageText
from tests.catalogues import problem_with, renewed
from tests.english import ROOT, loose_english


def message():
    return sentences(sentence_case(list_of(["<b>", "100%", "c", "d"], "or", most=2)), None, say("%(a)s!", a="%(b)s"))


def test_a_message_is_its_english_text():
    assert message() == "<b>, 100% or 2 more %(b)s!"
    assert list_of(map(str, range(1_002)), most=1) == "0 and 1,001 more"


@pytest.mark.parametrize(
    "carried",
    [lambda m: str(ValueError(m)), lambda m: pickle.loads(pickle.dumps(m)), lambda m: from_stored(as_stored(m))],
    ids=["in an error", "to a child process", "stored"],
)
def test_it_is_worded_for_its_reader_wherever_it_has_been(other_language, carried):
    assert worded(carried(message()), other_language) == "<b>, 100% oder ⟦2 MORE⟧ %(b)s!"


def test_a_template_words_it_and_keeps_what_users_typed_as_text(other_language):
    with read_in(other_language):
        assert escape(message()) == "&lt;b&gt;, 100% oder ⟦2 MORE⟧ %(b)s!"


@pytest.mark.parametrize("text", ["", "Saved", "\x1e", '\x1e{"$":["number",1]}'])
def test_other_text_comes_out_of_a_column_of_messages_as_it_went_in(text):
    column = MessageText()
    assert column.process_result_value(column.process_bind_param(text, None), None) == text


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "Tue 09 Jan 2024, 18:00 KST; Jan 2024; A, B; A and B; 済み。 次。"),
        ("ko", "2024년 1월 9일 (화) 18:00 KST; 2024년 1월; A, B; A 및 B; 済み。 次。"),
        ("ja", "2024年1月9日(火) 18:00 KST；2024年1月；A、B；A、B；済み。次。"),
    ],
)
def test_dates_lists_and_sentences_are_written_as_the_language_does(language, expected):
    when = datetime(2024, 1, 9, 18, tzinfo=ZoneInfo("Asia/Seoul"))
    parts = say_moment(when), say_day(when.date(), "month"), list_of("AB", "commas"), list_of("AB")
    assert worded(from_stored(as_stored(joined("; ", (*parts, sentences("済み。", "次。"))))), language) == expected


def test_countries_and_months_are_named_in_the_language():
    named = [place_name("JP"), place_name("GB-SCT"), month_words("2024-01"), month_words("other")]
    assert named == ["Japan", "United Kingdom (Scotland)", "2024-01", "other"]
    assert [worded(each, "ko") for each in named] == ["일본", "영국 (Scotland)", "2024년 1월", "other"]


@pytest.mark.parametrize("language", languages()[1:])
def test_every_message_is_translated_and_keeps_its_placeholders(language):
    problems = {entry.id: problem for entry in renewed(language) if entry.id and (problem := problem_with(entry))}
    assert problems == {}, f"Run python -m tests.catalogues {language}, and fill in what it lists."


@pytest.mark.parametrize(
    ("translation", "problem"),
    [
        ("<b>%(who)s</b> 님", None),
        ("", "is not translated"),
        ("<b>%(name)s</b> 님", "differs in %(name)s %(who)s"),
        ("<b>%(who)s 님", "differs in </b"),
        ("<b>%(who)s</b> 100%", "has a stray %"),
    ],
)
def test_a_faulty_translation_is_told(translation, problem):
    assert problem_with(Entry("By <b>%(who)s</b>", translation)) == problem


def test_the_source_has_no_english_outside_messages():
    assert list(loose_english(ROOT / "engine", ROOT / "studio")) == []
