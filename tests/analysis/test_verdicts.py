"""A verdict stands and follows its document, a lesson carries on, and an audit stays with its batch."""

import numpy as np
import pandas as pd
import pytest
from answers import FOUR, Meaning, answers, assert_consistent, nested

import divtopic
from divtopic import InputError

NAMES = ["Travel", "Health", "School", "Food, drink"]
TEXTS = answers(FOUR, 40)


def named(summary):
    return summary.name({summary.main_topic[40 * subject]: name for subject, name in enumerate(NAMES)})


def said(summary, row):
    return {summary.labels[topic] for topic in np.flatnonzero(summary.mentions[row])}


@pytest.fixture(scope="module")
def summary():
    return named(divtopic.summarize([*TEXTS, "", "n/a"], 4))


def test_a_verdict_stands_however_odd(summary):
    taught = summary.teach({0: ["Health", "School"], 1: [], 40: "travel; FOOD,  drink", 161: summary.number("School")})
    assert [said(taught, row) for row in (0, 1, 40, 161)] == [
        {"Health", "School"},
        set(),
        {NAMES[0], NAMES[3]},
        {"School"},
    ]
    assert taught.answered[161] and not taught.answered[160]
    assert np.array_equal(taught.mentions[2:40], summary.mentions[2:40])
    assert taught.quotes().query("row == 0").quote.tolist() == [TEXTS[0]] * 2
    assert_consistent(taught)


def test_a_dict_judges_only_its_themes_and_none_forgets(summary):
    taught = summary.teach({0: {"Health": True}})
    assert said(taught, 0) == said(taught.teach({0: {}}), 0) == said(taught.teach({0: ""}), 0) == {"Travel", "Health"}
    assert said(taught.teach({0: {"Travel": False}}), 0) == {"Health"}
    forgotten = summary.teach({row: ["Health"] for row in range(30)}).teach(dict.fromkeys(range(30)))
    assert np.array_equal(forgotten.mentions, summary.mentions) and not forgotten.learned.lessons


def test_a_partly_filled_column_is_read_from_a_file(tmp_path):
    cells = ["Health, School", "none", "", "food, drink", "-", *[""] * 155]
    pd.DataFrame({"text": TEXTS, "code": cells}).to_csv(tmp_path / "coded.csv", index=False)
    summary = named(divtopic.summarize(tmp_path / "coded.csv", 4, text="text"))
    lists = [["Health", "School"], [], None, [NAMES[3]], [], *[np.nan] * 155]
    for taught in summary.teach("code"), summary.teach(lists), summary.teach(pd.Series(cells)):
        assert [said(taught, row) for row in range(5)] == [{"Health", "School"}, set(), {"Travel"}, {NAMES[3]}, set()]
    with pytest.raises(InputError, match=r"row 3 \(row 5 of the file\).*no theme 'Fod'"):
        summary.teach({3: ["Fod"]})


@pytest.mark.parametrize(
    ("verdicts", "message"),
    [
        ({999: []}, "row"),
        ({-1: []}, "row"),
        ({"a": []}, "row"),
        ({0: {"Health": "yes"}}, "True or False"),
        ("x", "no column"),
    ],
)
def test_bad_verdicts_name_their_cause(summary, verdicts, message):
    with pytest.raises(InputError, match=message):
        summary.teach(verdicts)


def test_verdicts_follow_their_documents(summary, tmp_path):
    taught = summary.teach({0: ["Health"], 50: []})
    for edited in taught.at(9), taught.at(2), taught.split("Health"), taught.merge(["Health", "School"], "Health too"):
        (topic,) = np.flatnonzero(edited.mentions[0])
        assert "Health" in edited.labels[topic] and not said(edited, 50)
    taught.save(tmp_path / "saved")
    back = divtopic.load(tmp_path / "saved").apply([f"  {text}\n" for text in TEXTS[::-1]])
    assert np.array_equal(back.mentions, taught.mentions[:160][::-1])
    assert back.assignment.verdicts.rows.tolist() == [109, 159]


def test_copies_follow_a_verdict_unless_they_have_their_own():
    table = pd.DataFrame({"id": [f"r{row}" for row in range(163)], "text": TEXTS + TEXTS[:1] * 3})
    taught = named(divtopic.summarize(table, 4)).teach({0: ["Health"]})
    assert [said(taught, row) for row in (0, 160, 161)] == [{"Health"}] * 3
    back = taught.teach({161: []}).apply(table[::-1])
    assert said(back, 162) == {"Health"} and not said(back, 1)


def test_a_no_to_one_part_leaves_the_yes_to_the_rest(summary):
    merged = summary.merge(["Health", "School"], "Both").teach({0: ["Both"]}).split("Both", 2)
    (first,) = np.flatnonzero(merged.mentions[0])
    assert said(merged.teach({0: {int(first): False}}), 0) == {"Health", "School"} - said(merged, 0)


def misled(seed):
    """Travel and garden answers that all hold the keyword of a code for travel."""
    return [f"{text[:-1]} pass." for text in answers(["travel", "garden"], seed=seed)] + answers(["health"], seed=seed)


@pytest.mark.parametrize("embeddings", [None, Meaning()], ids=["words", "vectors"])
@pytest.mark.parametrize("rows", [range(0, 180, 3), range(60, 90)], ids=["a sample", "only corrections"])
def test_a_lesson_mends_the_rest_and_next_month(embeddings, rows, tmp_path):
    truth, summary = (
        np.arange(180) < 60,
        divtopic.summarize(misled(0), 1, codebook={"Travel": "pass"}, embeddings=embeddings),
    )
    taught = summary.teach({row: {"Travel": truth[row]} for row in rows})
    taught.save(tmp_path / "saved")
    later = divtopic.load(tmp_path / "saved").apply(misled(1), embeddings=embeddings)
    assert np.mean(summary.mentions[:, 0] == truth) < 0.7
    for one in taught, later, later.teach({0: ["Travel"]}):
        assert np.mean(one.mentions[:, 0] == truth) > 0.95


def test_the_order_of_verdicts_does_not_matter(summary):
    verdicts = [(row, [NAMES[row // 50]]) for row in range(0, 160, 4)]
    at_once, in_turn = summary.teach(dict(verdicts)), summary.teach(dict(verdicts[20:])).teach(dict(verdicts[:20]))
    assert np.array_equal(at_once.mentions, in_turn.mentions)


def test_rows_to_review_are_new_distinct_answers():
    summary = divtopic.summarize(TEXTS[::4] * 2 + ["", "n/a"], 4).teach({0: [0]})
    rows = summary.to_review(1000)
    assert sorted(rows) == list(range(1, 40)) and len(summary.to_review(5)) == 5


def test_an_audit_sample_goes_on_and_ignores_the_order_of_the_file(summary):
    rows = summary.to_audit(30)
    assert summary.audit({row: [] for row in rows[:10]}).to_audit(20) == rows[10:]
    assert [161 - row for row in summary.apply(summary.corpus.texts(range(162))[::-1]).to_audit(30)] == rows
    assert sorted(summary.to_audit(1000)) == list(range(160))


def test_an_audit_and_a_spot_check_stay_with_their_batch(summary, tmp_path):
    audited = summary.audit({row: [NAMES[row // 40]] for row in summary.to_audit(60)}).spot_check("Health", 9, 10)
    audited.save(tmp_path / "saved")
    loaded = divtopic.load(tmp_path / "saved")
    loaded.save(tmp_path / "again")
    assert divtopic.load(tmp_path / "again").accuracy().equals(audited.accuracy())
    assert sorted(loaded.merge([0, 1]).accuracy().checked) == [0, 60, 60]
    with pytest.raises(InputError, match="apply"):
        loaded.at(1).accuracy()
    back, later = (
        loaded.apply(summary.corpus.texts(range(162))[::-1]),
        loaded.apply(TEXTS[:100] + answers(FOUR, seed=1)),
    )
    assert (
        back.accuracy().checked.tolist() == [60] * 4 and back.spot_checks == loaded.spot_checks == audited.spot_checks
    )
    assert not any(later.spot_checks)
    with pytest.raises(InputError, match="Nothing has been checked"):
        later.accuracy()


def test_an_audit_says_nothing_of_themes_that_were_cut_since():
    summary = divtopic.summarize(nested(), 3)
    audited = summary.audit({row: [summary.main_topic[row]] for row in summary.to_audit(120)})
    np.testing.assert_allclose(audited.merge([0, 1]).accuracy().share, [2 / 3, 1 / 3], atol=0.03)
    split, moved = audited.split(0, 3), audited.move(0, 1)
    assert split.accuracy().checked.tolist() == [0, 120, 120, 0, 0] and moved.accuracy().checked.tolist() == [0, 0, 120]
    assert np.mean(split.teach({0: [split.main_topic[0]]}).mentions == split.mentions) > 0.99


def test_a_yes_to_only_a_part_enters_no_estimate_of_the_whole(summary):
    audited = summary.audit({row: {"Travel": row < 40} for row in summary.to_audit(60)})
    assert not audited.merge(["Travel", "Health"]).accuracy().checked.any()


def test_a_number_in_a_column_is_the_code_of_that_name(tmp_path):
    codes = dict(zip(["1", "2", "A; B"], ([text.split()[0]] for text in TEXTS[::40]), strict=False))
    coded = divtopic.summarize(TEXTS, 5, codebook={"0": ["zebra"], **codes} | {"3": codes["1"]})
    taught = coded.teach([3.0, 0, *[np.nan] * 158])
    assert said(taught, 0) == {"3"} and said(taught, 1) == {"0"}
    coded.coding_sheet(tmp_path / "sheet.csv")
    pd.read_csv(tmp_path / "sheet.csv", dtype=str).assign(checked="x").to_csv(tmp_path / "sheet.csv", index=False)
    assert coded.mentions[:, 3].any() and np.array_equal(coded.teach(tmp_path / "sheet.csv").mentions, coded.mentions)


def test_a_table_of_verdicts_is_told_how_to_come(summary):
    table = pd.DataFrame({"Health": [1], "Travel": [0]}, index=[5])
    with pytest.raises(InputError, match="to_dict"):
        summary.teach(table)
    assert said(summary.teach(table.to_dict("index")), 5) == {"Health"}


def test_an_audit_of_other_documents_is_not_called_missing(summary):
    audited = summary.audit({row: [] for row in summary.to_audit(5)})
    with pytest.raises(InputError, match="another batch"):
        audited.apply(TEXTS[1:]).accuracy()
