import pytest

from hoptrail.core.text import terms
from hoptrail.question.answer_type import AnswerType, answer_type
from hoptrail.question.rewriting import rewritten


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("Holt keeps bees, doesn't she?", "Is it so that Holt keeps bees?"),
        ("Holt doesn't keep bees, does she?", "Is it so that Holt doesn't keep bees?"),
        ("the fee is £5 isn't it", "Is it so that the fee is £5?"),
        ("I work part time. I get leave, right?", "I work part time. Is it so that I get leave?"),
        ("When I travel, I can fly, can't I?", "Is it so that when I travel, I can fly?"),
        ("True or false: Staff who stay get tea or cake.", "Is it so that Staff who stay get tea or cake?"),
        ("The fee is £5. True or false?", "Is it so that the fee is £5?"),
        ("Is Holt a writer, yes or no?", "Is Holt a writer?"),
        ("Confirm that Holt keeps bees", "Is it so that Holt keeps bees?"),
    ],
)
def test_a_claim_becomes_a_yes_or_no_question_with_no_new_search_term(typed, read_as):
    assert rewritten(typed, ()) == read_as
    assert answer_type(read_as) is AnswerType.YES_OR_NO
    assert set(terms(read_as)) <= set(terms(typed))


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("desk stipend", "What is the desk stipend?"),
        ("opening hours?", "What are the opening hours?"),
        ("capital of France", "What is the capital of France?"),
        ("Project Heron", "What is Project Heron?"),
        ("Holt's extension", "What is Holt's extension?"),
        ("my leave allowance", "What is my leave allowance?"),
        ("TESSEL_HOST", "What is TESSEL_HOST?"),
    ],
)
def test_bare_keywords_become_a_question(typed, read_as):
    assert rewritten(typed, ()) == read_as


@pytest.mark.parametrize(
    "typed",
    [
        "who wrote hamlet",
        "List the members",
        "Reset my password",
        "Rusalka was composed by whom",
        "Holt keeps bees",
        "Which way is it, left or right?",
        "Who is it?",
        "If I am late, can I?",
        "Right or Wrong was sung by whom?",
        "Is it true that Oslo is in Norway?",
        "Кто написал Русалку?",
    ],
)
def test_an_ordinary_question_is_left_as_it_is(typed):
    assert rewritten(typed, ()) == typed
