"""What a query finds, and where."""

import pytest

from divtopic.views.search import Search, folded, hits, terms_of

CASES = [
    ("art", "Art, a party, arts", ["Art"]),
    ("art*", "Art, a party, arts", ["Art", "arts"]),
    ('"late train"', "late\n train, late trains", ["late\n train"]),
    ("reykjavik", "REYKJAVÍK or Reykjavi\u0301k", ["REYKJAVÍK", "Reykjavi\u0301k"]),
    ("Tromsø strasse", "tromso, Straße", ["tromso", "Straße"]),
    ("don't", "I don’t", ["don’t"]),
    ("c++ $5 ( *", "C++ for $5 (or $50) *", ["C++", "$5", "(", "*"]),
    ("铁路 gps", "高速铁路的GPS很好", ["铁路", "GPS"]),
    ("ガス", "カス ガス", ["ガス"]),
    ('" \u0301', 'a "b', ['"']),
]


@pytest.mark.parametrize(("query", "text", "expected"), CASES)
def test_matches_are_found_in_the_original_text(query, text, expected):
    assert [text[start:end] for start, end in hits(text, terms_of(query))] == expected


def test_folding_twice_changes_nothing():
    assert all(folded(folded(text)) == folded(text) for _, text, _ in CASES)


def test_a_document_is_found_by_its_id_or_by_all_the_terms(summary, table):
    search = Search(summary.ids, summary.corpus)
    assert search.rows("TICKET12").tolist() == [12] and not len(search.rows(" "))
    both = table["text"].str.contains("navy") & table["text"].str.contains("sail")
    assert search.rows("NÁVY sail*").tolist() == table.index[both].tolist()
