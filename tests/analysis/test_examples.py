"""Contact details go, and other figures stay."""

import pytest

from divtopic.analysis.examples import contact_spans, masked, masked_offsets

NUMBERS = ["07700 900456", "(202) 555-0143", "+1-202-555-0143", "01.99.00.12.34", "555-0143", "030/2312 5000"]
NUMBERS += [
    "612.345.678",
    "１３８００１３８０００",
    "020 7946 0123 / 020 7946 0124",
    "4000 0000 0000 0002",
    "2012 2015 99",
]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_number_goes(number):
    assert masked(f"Call {number}, any time") == "Call [number], any time"
    assert masked(f"电话{number}谢谢") == "电话[number]谢谢"


@pytest.mark.parametrize(
    "address", ["a@example.org", "jo.o'b+x@mail.example.co.uk", "12345678@example.com", "zoë[at]example.de"]
)
def test_an_address_goes(address):
    assert masked(f"Write to <{address}>.") == "Write to <[e-mail]>."
    assert masked(f"请写信到{address}谢谢") == "请写信到[e-mail]谢谢"


@pytest.mark.parametrize(
    "figure",
    [
        "2024-03-05",
        "5.3.2024 10:30",
        "1990-2005",
        "3.1415926",
        "1,250,000",
        "1 250 000",
        "$12345678",
        "@airline",
        "123456",
    ],
)
def test_other_figures_stay(figure):
    assert contact_spans(f"It was {figure}, they said") == []


def test_no_stretch_shows_part_of_a_detail():
    text = "x " * 150 + "ring 07700 900456 or q@zz.qq now"
    for start in range(298, len(text)):
        for end in range(start, len(text) + 1):
            assert not set(masked(text, start, end)) & set("0123456789@qz")


def test_offsets_follow_their_words():
    text = "one a@b.cc two 07700 900456 three"
    spans = masked_offsets(text, [[0, 3], [11, 14], [28, 33], [16, 20], [15, 27]])
    assert [masked(text)[start:end] for start, end in spans] == ["one", "two", "three", "", "[number]"]
