"""What is blanked, and what never is."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic.text.cleaning import MARGIN, RULES, Texts, page_of

from .samples import KNOWN, answers, vocabulary, words


def clean(texts):
    return [text[MARGIN:-MARGIN].encode() for text in page_of(Texts.of(texts), RULES, Counter())]


@pytest.mark.parametrize(
    "text",
    [
        "Kind staff\n--\nParking is dreadful",
        "Kind staff\n-- \nParking is dreadful",
        "Kind staff\n--\nGreat Service",
        "Paid 20$, order_id 7 came broken, lost 30$",
        "Paid 20$ for x=1 broken mugs and 30$ more",
        "$5 refund_pending but broken again $ sigh",
        "$20 shipping 30$",
        "$AAPL $TSLA and US$40/month",
        "花了20$东西坏了又花30$",
        r"saved in C:\temp\notes\reports and \\server\names",
        r"buyers\traders and docs\templates\reports",
        "Am Montag um 10:32 schrieb ich wegen der Erstattung",
        r"open D:\new folder",
        r"the dwindling\band of\traders, either\or",
        "meet@noon or 5 @ 3 pounds",
        "node.js/react and asp.net/mvc and/or good.bad",
        "late.Comfortable seats.Me too.Be there",
        "bus,train,ticket,platform,driver,route,fare,station,timetable,2",
        "Only the lift is slow. - Parking",
        "Thanks,\nBut Heating Is Poor",
        "the page still says © 2019 and the login is broken",
        "Choose (a) tea or (c) 2000 biscuits",
        "Good value\n\nGreat Service",
        "Dear friends have moved away",
        "High prices, rude staff",
        "Hello is all they say",
        "Best\nprice in town",
        "Too slow.\nFree Parking",
        "We need:\n- Free Parking",
        "Worst part? - Parking",
        "Parking: dreadful\nFood: fine\nStaff: kind",
        "Parking: dreadful\nParking: dear",
        "Thanks to Maria for the refund",
        "From: London\nTo: Paris\nwas late",
        "Date: today\nThe manager wrote:\nno refunds",
        "pre-\nand post-war, well-\nknown, state-of-the-\nart, Anglo-\nSaxon",
        "a < b and c > d, I <3 tea & cake; really",
    ],
)
def test_cleaning_takes_no_prose(text):
    assert words(text) == words(text, clean=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"late\nrefund me\r\nnow\n\tplease", "late refund me now please"),
        (r"late\r\nrude\tcold\rdamp", "late rude cold damp"),
        (r"the \text{mass} of \nu and \nabla", "the mass of and"),
        (r"caf\u00e9 isn\u2019t\nopen \ud83d\ude00", "café isn't open"),
        ("RT @bo: RT helps, ART @bo", "rt helps art"),
        ("late_x000D_\nrefund [cid:image001.png@01D9.4C5D] mailto:bo@a.org\nGet Outlook for iOS", "late refund"),
        ("oui\nLe lun. 4 mars 2024 à 10:32, Bo Li <b@a.fr> a écrit :\n> thé", "oui thé"),
        ("Am 04.03.2024 um 10:32 schrieb Bo Li:\r\n> Tee", "tee"),
        ("@Acme_Air: late (@Zoë) .@bo", "late"),
        ("see t.co/aB1 bit.ly/x youtu.be/x pic.twitter.com/a9 shop.example.co.uk/a?b=c now", "see now"),
        ("Booking.com and help.example.org or WWW.A.NET", "booking and or"),
        ("mail josé.garcía@correo.es or иван@почта.рф now", "mail or now"),
        ("请看https://a.org/b然后", "请 看 然后"),
        ("refund\r\n\r\nSent from my iPhone", "refund"),
        ("yes\n\nOn Mon, 4 Mar 2024 at 09:12, Ann Lee <a@b.org>\nwrote:\n> tea?", "yes tea"),
        ("Tea. © 2019 Acme B.V. All rights reserved.\nmilk", "tea milk"),
        ("Tea. Copyright © 2021, The Author(s), under licence to Acme.", "tea"),
        ("Tea. (C) 2016 Acme Inc. All rights reserved.", "tea"),
        ("Tea © 2008 ACME.", "tea"),
        ("© 2019 Acme Ltd." + "Tea. " * 70, " ".join(["tea"] * 70)),
        ("ja\nVon: Ann Lee\nGesendet: Montag\nAn: Bo\nBetreff: AW: Tee", "ja tee"),
        (
            "---------- Forwarded message ---------\nFrom: Ann\nDate: Monday\nSubject: tea\nTo: Bo\nCc: Cy\n\nmilk",
            "tea milk",
        ),
        ("appoint-\r\n  ment, Ver-\nspätung, при-\nмер, soft\xad\nware", "appointment verspätung пример software"),
        (r"so $x$ and $$\int f\,dx$$ or $ a^2 $ in H$_2$O", "so and or in h o"),
    ],
)
def test_what_programs_wrote_goes(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://a.org/b?c=d, www.a.org or me@a.org now", "see or now"),
        ("[the guide](docs/start.md) helps", "the guide helps"),
        ('<p class="big">caf&eacute; don&#39;t</p><script>var x < 1</script><br/>', "café don't"),
        (r"let $\alpha_i + x$ be \emph{small} \cite{knuth} for G{\"o}del", "let be small for godel"),
        ("\\begin{equation}\nab = \\frac{cd}{ef}\n\\end{equation} so", "so"),
        ("pay $5 for tea and $10 for cake", "pay 5 for tea and 10 for cake"),
        ("if ab<cd and ef>gh", "if ab cd and ef gh"),
        ("From: ann\nX-Mailer: pine\nSubject: tea\n\nBo writes:\n> milk?\nyes", "tea milk yes"),
        ("In article 5 the treaty says:\nno war", "in article 5 the treaty says no war"),
        ("Side-effects: none\nFollow-up: soon\n", "side effects none follow up soon"),
        ("photo\n" + ("M" + "A7%CD" * 12 + "\n") * 4 + "bye", "photo bye"),
        ("key\n" + ("ab+cD/" * 11 + "\n") * 3 + "bye", "key bye"),
        ("\x1b[32mgreen\x1b[0m", "green"),
    ],
)
def test_cleaning_keeps_only_prose(text, expected):
    assert words(text) == expected


def test_cleaning_can_be_turned_off():
    assert words("<b>www.a.org</b>", clean=False) == "b www a.org b"


PIECES = [
    "é",
    "東",
    "👍",
    "$",
    "x",
    "\\",
    "n",
    "@",
    ".com",
    "/",
    "&eacute;",
    "&#x1F600;",
    "&rsquo;",
    "\n",
    "-",
    "Hi ",
    "A",
]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.lists(
        st.lists(st.sampled_from([*PIECES, " ", "ab", "://", "©", "\xad\n", "\0", ","])).map("".join),
        min_size=1,
        max_size=4,
    )
)
def test_cleaning_keeps_places_and_stays_within_a_text(texts):
    cleaned = clean(texts)
    assert list(map(len, cleaned)) == [len(text.encode()) for text in texts]
    assert cleaned == [clean([text])[0] for text in texts]


@pytest.mark.parametrize(
    "unit", ["a.", "a@b", "x.com", "\nFrom: a", "\nTo: a", "\nThanks\n", "-", "$", "\nOn 1", "é@", "\\n", "\nA: b"]
)
def test_repeated_signs_take_linear_time(unit):
    """At this size a rule that took quadratic time would not finish."""
    text = "From: wrote: --O " + unit * (400_000 // len(unit))
    assert len(clean([text])[0]) == len(text.encode())


@pytest.mark.parametrize(
    "unit",
    ["<a ", "<a b=c ", "<script>", "<!--", "$a ", "\\(", "\\begin{align}", "a@", "```\n`", "](", "\n--\n", "\nM%"],
)
def test_unclosed_markup_is_passed_over(unit):
    """At this size a rule that took quadratic time would not finish."""
    text = unit * (500_000 // len(unit))
    assert len(clean([text])[0]) == len(text.encode())


@pytest.mark.parametrize("shift", ["", "x"])
def test_a_long_header_is_not_cut_inside_a_character(shift):
    text = f"Subject: tea\nTo: {shift}{'é' * 300}"
    assert len(clean([text])[0]) == len(text.encode())


def test_the_words_of_a_tokenizer_are_not_taken_for_boilerplate():
    texts = [f"RT @bo MS charged charges the {text}" if i % 2 else text for i, text in enumerate(answers())]
    assert vocabulary(texts, tokenizer=str.split, phrases=False) == KNOWN | {"RT", "@bo", "MS", "charged", "charges"}


def test_medical_short_forms_stay():
    assert vocabulary(["Ms Lee has MS and had RT", "RT @bo: tea"]) == {"lee", "MS", "rt", "tea"}
