from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from hoptrail.core.request import Turn
from hoptrail.question.rewriting import rewritten

COMPOSER = ("Who composed Rusalka?", "Antonín Dvořák")
BIRTHPLACE = ("Where was Dvořák born?", "Nelahozeves")


@pytest.mark.parametrize(
    ("history", "question", "read_as"),
    [
        ([COMPOSER], "Where was he born?", "Where was Antonín Dvořák born?"),
        ([COMPOSER], "where was he born", "where was Antonín Dvořák born"),
        ([COMPOSER], "Who was his wife?", "Who was Antonín Dvořák's wife?"),
        ([COMPOSER], "When did it premiere?", "When did Rusalka premiere?"),
        ([COMPOSER], "Did Brahms know him?", "Did Brahms know Antonín Dvořák?"),
        ([COMPOSER], "How old was he when he died?", "How old was Antonín Dvořák when he died?"),
        ([COMPOSER], "In Prague, where did he live?", "In Prague, where did Antonín Dvořák live?"),
        ([BIRTHPLACE], "When did he die?", "When did Dvořák die?"),
        ([BIRTHPLACE], "Which river is it on?", "Which river is Nelahozeves on?"),
        ([BIRTHPLACE], "Which river flows there?", "Which river flows in Nelahozeves?"),
        ([BIRTHPLACE], "Who founded that village?", "Who founded Nelahozeves?"),
        ([BIRTHPLACE], "What about Smetana?", "Where was Smetana born?"),
        ([BIRTHPLACE], "And when?", "When was Dvořák born?"),
        (
            [COMPOSER, ("Where was he born?", "Nelahozeves")],
            "When did he die?",
            "When did Antonín Dvořák die?",
        ),
        ([("When did Smetana die?", None)], "Where was he born?", "Where was Smetana born?"),
        (
            [("Where was the composer of Rusalka born?", "Nelahozeves")],
            "When did he die?",
            "When did the composer of Rusalka die?",
        ),
    ],
)
def test_a_follow_up_is_made_to_stand_alone(history, question, read_as):
    assert rewritten(question, [Turn.model_validate(turn) for turn in history]) == read_as


@pytest.mark.parametrize(
    "question",
    [
        "When did Curie win her prize?",
        "Is it true that Oslo is in Norway?",
        "Where is the river that flows through Prague?",
        "How many moons are there?",
        "Who wrote It?",
        "How long does it take light to reach Earth?",
        "What do bees do when they swarm?",
        "Who painted the ceiling and when did he die?",
        "What about the capital of France?",
        "Who directed Catch Me If You Can?",
    ],
)
def test_a_question_that_stands_alone_is_left_alone(question):
    assert rewritten(question, [Turn.model_validate(turn) for turn in (COMPOSER, BIRTHPLACE)]) == question


def conversations():
    for block in (Path(__file__).parent / "conversations.txt").read_text().strip().split("\n\n")[1:]:
        lines = block.splitlines()
        turns = [line.split(" |") for line in lines if " |" in line]
        history = [Turn(question=question, answer=answer.strip() or None) for question, answer in turns]
        marks = [pytest.mark.xfail(strict=True)] if lines[-1].startswith("! ") else []
        typed = lines[len(turns)]
        yield pytest.param(history, typed, lines[-1].lstrip("=! "), marks=marks, id=typed)


@pytest.mark.parametrize(("history", "typed", "read_as"), list(conversations()))
def test_everyday_conversations_are_followed(history, typed, read_as):
    assert rewritten(typed, history) == read_as


PIECES = (
    "Who Where Which is did was he her it they there the of that Ann Reid born And about 's ( ? , right 2020"
)
SENTENCES = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=8).map(" ".join)


@seed(0)
@settings(max_examples=150, deadline=None)
@given(st.lists(st.tuples(SENTENCES, SENTENCES), max_size=3), SENTENCES)
def test_any_conversation_gives_a_question(history, typed):
    assert rewritten(typed, [Turn.model_validate(turn) for turn in history]).strip()
