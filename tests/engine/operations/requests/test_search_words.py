import io

import pytest

from engine.operations.people.profile import my_profile, update_profile
from engine.operations.requests.attachments import upload_file
from engine.store.requests.attachments import read_reference
from tests.live import Live

PROCESS = """
fields:
  amount: {type: number}
  day: {type: date}
  kind: {type: choice, choices: [bán, bàn, Café]}
  owner: {type: person}
  memo: {type: long_text}
  quote: {type: file}
test_people: {sio: {}}
states:
  A: {kind: start, outcomes: {OK: {ends: complete}}}
"""


@pytest.fixture
def live(any_site):
    live = Live(any_site, PROCESS)
    profile = my_profile(live.site, live["sio"])._replace(display_name="Siobhán Ní Example")
    update_profile(live.site, live["sio"], profile)
    return live


def test_words_find_what_the_page_shows(live):
    quote = upload_file(live.site, live["requester"], "Angebot.pdf", io.BytesIO(b"%PDF"))
    data = {"amount": "1200.50", "day": "2026-03-31", "owner": "sio", "quote": quote}
    live.start(title="Other", data={"amount": 12000, "day": "2026-03-30", "memo": "カス"})
    wanted = live.start(title="Café in İzmir", data=data | {"memo": "ガス 결재 报销"}).id
    for language, texts in {
        "en": ["cafe", "izmir", "İZMİR", "1,200", "1,200.50", "1200.5", f"#{wanted}", f"＃{wanted}", "siobhan ni"],
        "en_GB": ["angebot", "31 March 2026", "cafe March 31, 2026", "31/03/2026", "ｶﾞｽ", "결재", "报销"],
        "de": ["1.200,50", "31. März 2026", "31.03.2026"],
        "de_CH": ["1'200.50"],
        "fr": ["1 200,50", "31 mars 2026"],
        "es": ["31 de marzo de 2026"],
        "ko": ["2026년 3월 31일"],
        "ja": ["2026年3月31日", "１，２００"],
    }.items():
        for text in texts:
            assert live.found("admin", text=text, language=language) == [wanted], (language, text)
    for text in (read_reference(quote).key, "#99", "#" + "9" * 10, "1 March 2025"):
        assert live.found("admin", text=text) == [], text
    assert live.found("sio", text=f"#{wanted}") == []


def test_a_field_is_found_by_its_value_in_any_spelling(live):
    live.start(data={"amount": "1.2", "kind": "bàn", "owner": "admin"})
    wanted = live.start(data={"amount": 1200, "day": "2026-03-31", "kind": "bán", "owner": "sio", "memo": "Café"}).id
    for language, key, text in (
        ("en", "amount", "1,200"),
        ("en", "amount", "1200.00"),
        ("de", "amount", "1.200"),
        ("de", "amount", "1200.0"),
        ("fr", "amount", "1 200"),
        ("en", "day", "March 31, 2026"),
        ("de", "day", "31. März 2026"),
        ("ko", "day", "2026. 3. 31."),
        ("en", "kind", "bán"),
        ("en", "owner", "siobhan ni example"),
        ("en", "owner", "SIO"),
        ("en", "memo", "cafe"),
    ):
        assert live.found("admin", fields={key: text}, language=language) == [wanted], text


def test_long_entities_and_values_match_only_as_a_whole(live):
    first, second = (live.start(entity="x" * 250 + end, data={"memo": "y" * 250 + end}).id for end in "ab")
    assert live.found("admin", entity="x" * 250 + "A") == [first]
    assert live.found("admin", fields={"memo": "y" * 250 + "b"}) == [second]
    assert live.found("admin", entity="x" * 200) == live.found("admin", fields={"memo": "y" * 200}) == []


def test_a_full_name_finds_a_person_among_several_or_in_a_row_unless_they_are_hidden(any_site):
    fields = """
  signers: {type: person, multiple: true}
  rows: {type: table, columns: {who: {type: person}}}
  told: {type: person, multiple: true, visible_to: requester}
"""
    live = Live(any_site, PROCESS.replace("\nfields:\n", f"\nfields:{fields}"))
    update_profile(any_site, live["sio"], my_profile(any_site, live["sio"])._replace(display_name="Ní Example"))
    live.start(data={"signers": ["admin"], "memo": "passion"})
    hidden = live.start(data={"told": ["sio"]}).id
    shown = [live.start(data=data).id for data in ({"signers": ["admin", "sio"]}, {"rows": [{"who": "sio"}]})]
    assert live.found("admin", text="example") == shown[::-1]
    assert live.found("requester", text="example") == [*shown[::-1], hidden]
