import pytest
from hoptrail.reader.grounding import is_grounded, is_of_another_sort

from hoptrail.core.answer import Reading
from hoptrail.core.phrasing import in_second_person


@pytest.mark.parametrize(
    ("question", "answer", "text", "wrong"),
    [
        ("Where did Bo die?", "1 May 1904", "Bo died on 1 May 1904.", True),
        ("Who was Bo's mother?", "Oslo", "Bo was born in Oslo.", True),
        ("The man who founded Acme was born in what year?", "1950", "He was born in 1950.", False),
        ("The man who founded Acme was born in which city?", "Oslo", "He was born in Oslo.", False),
        ("Who employs Bo?", "Acme", "Bo is based at Acme.", False),
        ("Who won the cup?", "France", "France won the cup. Bo was born in France.", False),
        ("Where does the team meet?", "204", "The team meets in room 204.", False),
    ],
)
def test_only_a_plain_mismatch_of_sorts_is_withheld(passage, question, answer, text, wrong):
    assert is_of_another_sort(Reading(answer, "span"), question, [passage("", text)]) == wrong


@pytest.mark.parametrize(("answer", "grounded"), [("4 months", True), ("5 months", False)])
def test_a_number_is_the_same_in_digits(passage, answer, grounded):
    text = passage("Joining", "Probation lasts four months.")
    assert is_grounded(Reading(answer, "generated"), "How long is probation?", [text]) is grounded


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When do I get my pay?", "When do you get your pay?"),
        ("What do I do if I'm ill at 9 am?", "What do you do if you are ill at 9 am?"),
        ("Who runs our pension?", "Who runs your pension?"),
        ("Who wrote My Fair Lady after World War I?", None),
    ],
)
def test_only_the_asker_is_addressed(question, expected):
    assert in_second_person(question) == expected


def test_a_question_about_the_asker_need_not_share_the_text_s_words(over):
    notes = over(
        {
            "Pay": "Salaries are paid on the 25th of each month. Pay is reviewed once a year, in October.",
            "Rooms": "The Kestrel Room has 24 seats. The Curlew Room has 14.",
        }
    )
    assert "25th" in notes.ask("When do I get paid?", explain=False).answer
    assert notes.ask("How much overtime pay do I get?", explain=False).answer is None
