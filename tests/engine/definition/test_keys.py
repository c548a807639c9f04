import pytest

from engine.definition.keys import KeyMap, is_key, key_from_label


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
