import pytest

from hoptrail.core.answer import Evidence
from hoptrail.summarizer.extractive import explain

LIFE = "Mira Holt (1901–1980) was a writer from Tromsø, which lies in the north."


def cited(*sentences):
    return [Evidence(title, title, 0, text, 0, len(text), None, None, None) for title, text in sentences]


def test_each_sentence_is_cited_in_order_and_a_pronoun_gets_its_topic():
    evidence = cited(
        ("Glass Tide", "Glass Tide is by Mira Holt.[7]"), ("Mira Holt", "She was born in Tromsø.")
    )
    assert (
        explain("Where was the author of Glass Tide born?", "Tromsø", evidence)
        == "Glass Tide is by Mira Holt [1]. Mira Holt: She was born in Tromsø [2]."
    )


@pytest.mark.parametrize(
    ("question", "answer", "explanation"),
    [
        ("Where is Mira Holt from?", "Tromsø", "Mira Holt was a writer from Tromsø [1]."),
        ("When did Mira Holt die?", "1980", "Mira Holt (1901–1980) was a writer from Tromsø [1]."),
        (
            "Where is her town?",
            "the north",
            "Mira Holt was a writer from Tromsø, which lies in the north [1].",
        ),
        ("Who is older, Mira Holt or Jon Berg?", "Mira Holt", f"{LIFE[:-1]} [1]."),
    ],
)
def test_only_what_the_answer_does_not_need_is_cut(question, answer, explanation):
    assert explain(question, answer, cited(("Mira Holt", LIFE))) == explanation


@pytest.mark.parametrize(
    "sentence", ["Holt was the chair (until 1950) of Norsk", "Holt of Norsk, who left, was the chair"]
)
def test_a_cut_never_changes_or_breaks_the_claim(sentence):
    assert explain("What did Holt chair?", "Norsk", cited(("Holt", sentence))) == f"{sentence} [1]."


def test_endless_text_is_quoted_only_near_the_answer():
    explanation = explain("What is the code?", "4417", cited(("row", "row " * 200 + "4417" + " row" * 200)))
    assert explanation.startswith("… row") and "4417" in explanation and len(explanation.split()) < 65
