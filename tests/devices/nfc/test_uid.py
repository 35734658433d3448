import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.core.errors import InputError
from tablekeeper.devices.nfc.uid import format_uid, is_random_uid, parse_uid


@pytest.mark.parametrize(
    "spelling",
    [
        "04:A8:1D:12:DE:5F:80",
        "04 A8 1D 12 DE 5F 80",
        " 04  a8  1d  12  de  5f  80  ",
        "04-a8-1d-12-de-5f-80",
        "04a81d12de5f80",
        "0x04A81D12DE5F80",
        "0x04, 0xA8, 0x1D, 0x12, 0xDE, 0x5F, 0x80",
        "[0x4, 0xa8, 0x1d, 0x12, 0xde, 0x5f, 0x80]",
        "０４：Ａ８：１Ｄ：１２：ＤＥ：５Ｆ：８０",
        "０４ーＡ８ー１Ｄー１２ーＤＥー５Ｆー８０",
        "04\u00a0A8\u30001D 12 DE 5F 80",
        '="04A81D12DE5F80"',
        "'04A81D12DE5F80",
    ],
)
def test_every_spelling_gives_the_same_uid(spelling):
    assert parse_uid(spelling) == "04:A8:1D:12:DE:5F:80"


@pytest.mark.parametrize(("text", "uid"), [("04123456", "04:12:34:56"), ("04E12345", "04:E1:23:45")])
def test_hex_that_looks_like_a_number_is_still_hex(text, uid):
    assert parse_uid(text) == uid


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("584190898496", "SimpleMFRC522"),
        *((number, "decimal") for number in ("0012345678", "3685287048", "123456789", "1310742921437056")),
        *((number, "decimal") for number in ("36133806932404228", "000123456789")),
        ("88:04:7D:B1", "partial"),
        ("88047DB140", "partial"),
        ("4.12346E+12", "spreadsheet"),
        ("4,12346E+12", "spreadsheet"),
        ("4E+13", "spreadsheet"),
        ("4123456789012", "leading zeros"),
        ("4A81D12DE5F80", "leading zeros"),
        ("04:A8:1D", "3 bytes"),
        ("04:A8:1D:12:DE:5F", "6 bytes"),
        ("04:A8:1D:12:DE:5F:8G", "not a UID"),
        ("136, 4, 125, 177, 64", "not a UID"),
        ("9" * 10_000, "not a UID"),
        (" ", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_uid_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_uid(text)


@given(st.sampled_from([4, 7, 10]).flatmap(lambda size: st.binary(min_size=size, max_size=size)))
def test_a_whole_uid_survives_being_written(raw):
    whole = raw.replace(b"\x88", b"\x04", 1)
    assert parse_uid(whole.hex()) == parse_uid(format_uid(whole)) == format_uid(whole)


def test_only_short_uids_that_start_08_are_random():
    uids = ["08:11:22:33", "04:11:22:33", "08:11:22:33:44:55:66"]
    assert list(map(is_random_uid, uids)) == [True, False, False]
