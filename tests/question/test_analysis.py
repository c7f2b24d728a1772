import pytest

from hoptrail.question.analysis import analyze
from hoptrail.question.answer_type import AnswerType


@pytest.mark.parametrize(
    ("question", "sort"),
    [
        ("Who wrote Truth or Dare?", "PERSON"),
        ("Who is the country singer?", "PERSON"),
        ("Wholesale price of nuts", "ANYTHING"),
        ("Which statement is signed?", "ANYTHING"),
        ("In 2019, what was the gain or loss?", "ANYTHING"),
        ("How long is the notice period, or can it be waived?", "NUMBER"),
        ("When I travel, how much may I spend?", "NUMBER"),
        ("The singer who won in Oslo was born in what year?", "DATE"),
        ('Is "Truth or Dare" a film?', "YES_OR_NO"),
        ("Are there any fees or charges?", "YES_OR_NO"),
        ("Do I need 5 years or more?", "YES_OR_NO"),
        ("Is Holt a writer or a painter?", "OPTION"),
        ("Who is older Ann or Bo?", "OPTION"),
        ("Which is a plant, Pueraria or Puma?", "OPTION"),
        ("Why is it red or blue?", "EXPLANATION"),
    ],
)
def test_the_answer_type_is_what_the_question_asks_for(question, sort):
    assert analyze(question).answer_type is AnswerType[sort]


@pytest.mark.parametrize(
    ("question", "wants_several"),
    [
        ("Which staff are in the Design team?", True),
        ("What evaluation metrics were used?", True),
        ("Which documents must I bring?", True),
        ("Give me all the rooms", True),
        ("Which team are they in?", False),
        ("What sports team did he join?", False),
        ("What causes malaria?", False),
    ],
)
def test_a_plural_question_wants_several(question, wants_several):
    assert analyze(question).wants_several is wants_several


@pytest.mark.parametrize(
    ("question", "is_how_to"),
    [
        ("What are the steps to book a room?", True),
        ("What is the procedure for a refund?", True),
        ("How can I reset it?", True),
        ("I lost my badge. How do I get another?", True),
        ("How does the pump work?", False),
        ("How many can I take?", False),
    ],
)
def test_a_how_to_asks_what_to_do(question, is_how_to):
    assert analyze(question).is_how_to is is_how_to
