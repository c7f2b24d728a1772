import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.core.text import bare_title, name_key, split_sentences, terms, words


def test_terms_ignore_case_accents_endings_and_stop_words():
    assert terms("The OPERAS of Antonín Dvořák, composed in Łódź") == [
        "opera",
        "antonin",
        "dvorak",
        "compos",
        "lodz",
    ]


def test_decomposed_accents_give_the_same_terms():
    assert terms(unicodedata.normalize("NFD", "Dvořák's café")) == ["dvorak", "cafe"]


@pytest.mark.parametrize("typed", ["Spider-Man", "spiderman", "SPIDER MAN", "Spider-Man's", "spidermans"])
def test_a_name_has_one_key_however_it_is_typed(typed):
    assert name_key(words(typed)) == "spiderman"


def test_only_a_closing_qualifier_is_dropped_from_a_title():
    assert bare_title("Rusalka (opera)") == "Rusalka"
    assert bare_title("(I Can't Get No) Satisfaction") == "(I Can't Get No) Satisfaction"


@given(st.text())
def test_a_term_is_never_query_syntax_or_white_space(text):
    assert all(term.isalnum() for term in terms(text))


@given(st.text(alphabet='Abé😀字 .?\n"(', max_size=80))
def test_sentences_are_in_order_and_lose_nothing(text):
    spans = split_sentences(text)
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
