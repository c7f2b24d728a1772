import pytest

from hoptrail.core.errors import InputError
from hoptrail.eval.examples import Example, Paragraph
from hoptrail.reader.condenser import load_condenser
from hoptrail.train.courses import Questions, reading
from hoptrail.train.joining import concatenated, logical_forms


def one_hop(*pairs):
    return [Example(q, q, (a,), (), (Paragraph(q, a),)) for q, a in pairs]


def test_a_question_is_joined_to_the_one_whose_answer_it_names():
    steps = one_hop(
        ("Where is Leeds near?", "York"), ("Where is Acme based?", "New York"), ("Who runs New York?", "Ann")
    )
    (joined,) = concatenated(steps, 0)
    assert (joined.question, joined.answers) == ("Where is Acme based? Who runs #1?", ("Ann",))
    assert joined.gold == steps[1].gold + steps[2].gold


def test_triples_become_queries_of_one_hop_and_of_two():
    forms = logical_forms(
        one_hop(("Rusalka >> composer", "Dvořák"), ("Dvořák >> place of birth", "Nelahozeves")), 0
    )
    assert {form.question: form.answers[0] for form in forms} == {
        "SELECT ?x WHERE ( Rusalka composer ?x . )": "Dvořák",
        "SELECT ?x WHERE ( Dvořák place_of_birth ?x . )": "Nelahozeves",
        "SELECT ?x WHERE ( Rusalka composer ?c . ?c place_of_birth ?x . )": "Nelahozeves",
    }


def test_a_course_has_the_kinds_of_lesson_that_are_asked_for(settings):
    steps = one_hop(("Where is Acme based?", "New York"), ("Who runs New York?", "Ann"))
    condenser = load_condenser(settings)
    ((prompt, target),) = reading(steps, [Questions.CONCATENATED], 0, condenser).lessons(len)
    reminder = '(If the question is unanswerable, say "unanswerable")'
    assert prompt.endswith(f"Q: Where is Acme based? Who runs #1? {reminder}\nA:") and target == "Ann"
    with pytest.raises(InputError, match="no steps to make logical"):
        reading(steps, [Questions.LOGICAL], 0, condenser)
