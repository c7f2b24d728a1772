import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.core.names import capitalised_runs
from hoptrail.core.text import WORD
from hoptrail.retriever.names import title_mentions


def names(text):
    words, gaps = WORD.findall(text), re.split(WORD, text)
    return {" ".join(words[start:end]) for start, end in capitalised_runs(words, gaps)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The book is by J. R. Holt, of Bergen.", {"J R Holt", "Bergen"}),
        ("It honours the Duke of West Kent.", {"Duke", "West Kent", "Duke of West Kent"}),
        ("He left Oslo. Bergen was next.", {"Oslo", "Bergen"}),
    ],
)
def test_capitalised_words_form_names(text, expected):
    assert names(text) == expected


def test_a_mention_inside_a_longer_one_is_marked(over):
    corpus = over({"York": "A city.", "New York (state)": "A state.", "It": "A novel."}).corpus
    words = ["it", "lies", "in", "new", "york"]
    found = {
        " ".join(words[m.start : m.end]): (m.targets, m.maximal) for m in title_mentions(words, corpus, 5)
    }
    assert found == {"new york": ([1], True), "york": ([0], False)}


@settings(max_examples=40)
@given(
    title=st.text(alphabet="Ab 1(),ßﷺ", max_size=8),
    sentences=st.lists(st.text(alphabet="Ab c.1(,ßﷺ\u0301", max_size=20), max_size=3),
    question=st.text(alphabet="Ab c1?ßﷺ", max_size=20),
)
def test_odd_text_never_breaks_the_loop(over, title, sentences, question):
    found = over({title: [*sentences, "Ab c"], "Other": "Ab meets C."}).search(f"{question} Ab")
    assert 1 <= found.hops == len({hop.passage_id for hop in found.chain})
