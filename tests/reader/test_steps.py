import pytest

from hoptrail.core.answer import SubQuestion
from hoptrail.reader.steps import Decomposition, decompose

TEXTS = {
    "Glass Tide": "Glass Tide is a novel by Mira Holt.",
    "Mira Holt": "Mira Holt is a writer. She was born in Bergen, the daughter of Nils Holt.",
    "Bergen": "Bergen is a city on the Byfjord.",
    "Nils Holt": "Nils Holt was a sailor. He was the son of Olav Holt.",
}


@pytest.mark.parametrize(
    ("question", "chain", "steps", "rest"),
    [
        (
            "Where was the author of the novel Glass Tide born?",
            ["Glass Tide", "Mira Holt"],
            [("Who is the author of the novel Glass Tide?", "Mira Holt")],
            "Where was Mira Holt born?",
        ),
        (
            "On which fjord is the city where Glass Tide's author was born?",
            ["Glass Tide", "Mira Holt", "Bergen"],
            [
                ("Who is Glass Tide's author?", "Mira Holt"),
                ("What is the city where Mira Holt was born?", "Bergen"),
            ],
            "On which fjord is Bergen?",
        ),
        (
            "Who is Mira Holt's paternal grandfather?",
            ["Mira Holt", "Nils Holt"],
            [("Who is Mira Holt's father?", "Nils Holt")],
            "Who is Nils Holt's father?",
        ),
        (
            "What did the father of Mira Holt do?",
            ["Mira Holt", "Nils Holt"],
            [("Who is the father of Mira Holt?", "Nils Holt")],
            "What did Nils Holt do?",
        ),
        ("Who wrote Glass Tide?", ["Glass Tide"], [], "Who wrote Glass Tide?"),
        (
            "Where is the setting of Glass Tide?",
            ["Glass Tide", "Bergen"],
            [],
            "Where is the setting of Glass Tide?",
        ),
    ],
)
def test_each_bridge_is_answered_and_put_in_the_question(readers, passage, question, chain, steps, rest):
    parts = decompose(question, [passage(title, TEXTS[title]) for title in chain], readers.extractive)
    assert ([(step.question, step.answer) for step in parts.steps], parts.rest) == (steps, rest)


@pytest.mark.parametrize(
    ("rest", "more"),
    [("What was Nils Holt?", False), ("What did Nils Holt do?", True), ("Where is Nils Holt from?", True)],
)
def test_a_last_sub_question_must_ask_something(rest, more):
    step = SubQuestion("Who is the father of Mira Holt?", "Nils Holt", "1")
    assert Decomposition((step,), ("Nils Holt",), rest).asks_more == more
