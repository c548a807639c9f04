import pytest

from engine.definition.keys import KeyMap, fold_for_search, is_key, key_from_label


@pytest.mark.parametrize(
    ("label", "key"),
    [
        ("Make offer", "MAKE_OFFER"),
        ("보완 요청", "보완_요청"),
        ("HR: review", "HR_REVIEW"),
        ("อนุมัติ", "อนุมัติ"),
        ("🎉", "ITEM"),
    ],
)
def test_a_key_is_derived_from_a_label_in_any_script(label, key):
    assert key_from_label(label) == key
    assert is_key(key)


def test_keys_are_compared_after_nfkc_and_case_folding():
    keys = KeyMap({"REVIEW": 1, "STRASSE": 2, "심사": 3})
    assert [keys.find(key) for key in ("ｒｅｖｉｅｗ", "Straße", "\u1109\u1175\u11b7\u1109\u1161", "other")] == [
        1,
        2,
        3,
        None,
    ]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("cafe", "Café"), ("izmir", "İzmir"), ("isik", "Işık"), ("lodz", "Łódź"), ("o'neil", "O’Neil"), ("ｶﾞｽ", "ガス")],
)
def test_search_ignores_what_people_leave_out_as_they_type(typed, shown):
    assert fold_for_search(typed) == fold_for_search(shown)


@pytest.mark.parametrize(("typed", "shown"), [("カス", "ガス"), ("겨", "결재"), ("कम", "काम")])
def test_search_keeps_marks_that_make_another_letter(typed, shown):
    assert fold_for_search(typed) not in fold_for_search(shown)
