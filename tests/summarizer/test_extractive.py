import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.summarizer.extractive import compressed, excerpt

LIFE = "Mira Holt (1901–1980) was a writer from Tromsø, which lies in the north."


@pytest.fixture
def quoted(plan):
    def quote(question, answer, texts):
        outline = plan(question, answer, texts)
        return [compressed(outline, point, 40) for point in outline.points]

    return quote


def test_only_the_needed_sentence_is_cited_and_a_pronoun_gets_its_topic(quoted):
    texts = {
        "Glass Tide": "Glass Tide is by Mira Holt.[7]",
        "Mira Holt": "She writes. She was born in Tromsø.",
    }
    assert quoted("Where was the author of Glass Tide born?", "Tromsø", texts) == [
        "Glass Tide is by Mira Holt [1]",
        "Mira Holt: She was born in Tromsø [3]",
    ]


@pytest.mark.parametrize(
    ("question", "answer", "quote"),
    [
        ("Where is Mira Holt from?", "Tromsø", "Mira Holt was a writer from Tromsø …"),
        ("When did Mira Holt die?", "1980", "Mira Holt (1901–1980) was a writer from Tromsø …"),
        ("Where is her town?", "the north", "Mira Holt was a writer from Tromsø, which lies in the north"),
        ("Who is older, Mira Holt or Jon Berg?", "Mira Holt", LIFE[:-1]),
    ],
)
def test_only_what_the_answer_does_not_need_is_cut(quoted, question, answer, quote):
    assert quoted(question, answer, {"Mira Holt": LIFE}) == [f"{quote} [1]"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Holt was the chair (until 1950) of Norsk",
        "Holt of Norsk, who left, was the chair",
        "The claim that Norsk was led by Holt, who was 26, is a story",
        "Holt was said to chair Norsk, which is false",
    ],
)
def test_a_cut_never_changes_or_breaks_the_claim(quoted, sentence):
    assert quoted("What did Holt chair?", "Norsk", {"Holt": sentence}) == [f"{sentence} [1]"]


def test_a_long_row_keeps_its_name_and_the_answer_s_field():
    row = "; ".join(["Name: Bo Wu", *(f"Field {n}: some value" for n in "abcdefgh"), "Age: 5", "Town: Oslo"])
    assert excerpt(row, ["5"], 12) == "Name: Bo Wu; Age: 5 …"


@given(st.integers(0, 300), st.integers(0, 300), st.integers(0, 11), st.integers(12, 60))
def test_an_excerpt_keeps_the_name_and_a_denial_near_it(before, after, distance, room):
    sentence = " ".join(["row"] * before + ["not"] + ["row"] * distance + ["4417"] + ["row"] * after)
    kept = excerpt(sentence, ["4417"], room)
    assert "4417" in kept and "not" in kept and len(kept.split()) <= room + 4
    assert kept == sentence or "…" in kept


def test_a_subscript_is_no_footnote():
    assert excerpt("The cell m[0][1] is zero.[2][3]", (), 20) == "The cell m[0][1] is zero."


def test_a_row_is_not_cut_to_its_name_alone():
    row = "Name: Bo Lund; Team: Field service north; Desk: by the window; Role: head of the night shift"
    assert excerpt(row, (), 10).startswith("Name: Bo Lund; Team: Field")
