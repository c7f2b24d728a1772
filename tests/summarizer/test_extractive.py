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
    "sentence",
    [
        "Holt was the chair (until 1950) of Norsk",
        "Holt of Norsk, who left, was the chair",
        "The claim that Norsk was led by Holt, who was 26, is a story",
        "Holt was said to chair Norsk, which is false",
    ],
)
def test_a_cut_never_changes_or_breaks_the_claim(sentence):
    assert explain("What did Holt chair?", "Norsk", cited(("Holt", sentence))) == f"{sentence} [1]."


def test_a_comparison_keeps_its_values_when_the_answer_is_a_fuller_name():
    evidence = cited(("Ann Lee", "Ann Marie Lee (born 1950) is a poet."))
    assert "(born 1950)" in explain("Who is older, Ann Lee or Bo Wu?", "Ann Marie Lee", evidence)


def test_the_bridge_is_kept_where_titles_say_nothing():
    evidence = cited(("1", "Glass Tide is a novel, which Holt wrote."), ("2", "Holt was born in Oslo."))
    assert "which Holt wrote [1]" in explain("Where was the author of Glass Tide born?", "Oslo", evidence)


def test_endless_text_is_quoted_only_near_the_answer():
    explanation = explain("What is the code?", "4417", cited(("row", "row " * 200 + "4417" + " row" * 200)))
    assert explanation.startswith("… row") and "4417" in explanation and len(explanation.split()) < 65
