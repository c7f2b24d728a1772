import pytest

from hoptrail.question.shortening import shortened


@pytest.mark.parametrize(
    "question",
    [
        "Who sang Na Na Na Na Hey Hey Hey?",
        "Is 1,000,000,000,000 more than 10000000000?",
        " ".join(f"The river passes mill number {n} on its way." for n in range(20)) + " Where does it end?",
    ],
)
def test_an_ordinary_question_is_left_alone(question):
    assert shortened(question) == question


@pytest.mark.parametrize("phrase", ["or B, ", "(a) ", '"Rusalka" ', "1867, ", "of the ", "and Frida Kahlo "])
def test_a_long_run_of_one_phrase_is_read_once(phrase):
    assert shortened(f"Is A {phrase * 50}Czech?") == f"Is A {phrase}Czech?"


def test_a_list_that_would_fill_the_window_keeps_its_ends():
    short = shortened(f"Which of {', '.join(map(str, range(200)))} is the prime?")
    assert short.startswith("Which of 0, 1,") and short.endswith("199 is the prime?")
    assert "…" in short and len(short) < 200


def test_the_shortened_question_is_searched_and_shown(sample):
    found = sample.search("Is Rusalka " + "or B, " * 150 + "an opera?")
    assert found.read_as == "Is Rusalka or B, an opera?"
