import pickle

import pytest
from markupsafe import escape

from engine.messages import as_stored, from_stored, list_of, read_in, say, sentence_case, sentences, worded
from engine.store.tables.base import MessageText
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


def test_the_source_has_no_english_outside_messages():
    assert list(loose_english(ROOT / "engine", ROOT / "studio")) == []
