import pytest

from hoptrail.core.answer import Reading
from hoptrail.reader.grounding import is_of_another_sort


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
