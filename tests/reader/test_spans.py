import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.reader.spans import snap

TEXT = (
    "José Rodríguez left Łódź for Nelahozeves (Bohemia) on 8 September 1841, with £1,500 and 12% of "
    "Antonín Dvořák's shares. The war lasted 1914–1918."
)


@pytest.mark.parametrize(
    ("generated", "span"),
    [
        ("Nelahozeves", "Nelahozeves"),
        ("nelahozeves.", "Nelahozeves"),
        ("José Rodrguez", "José Rodríguez"),
        ("ód", "Łódź"),
        ("Antonn Dvoák", "Antonín Dvořák"),
        ("Nelahozeves (Bohemia", "Nelahozeves (Bohemia"),
        ("nelahozeves (bohemia)", "Nelahozeves (Bohemia)"),
        ("1914-1918", "1914–1918"),
        ("£1500", "£1,500"),
        ("12 %", "12%"),
    ],
)
def test_an_answer_takes_the_spelling_of_its_span(generated, span):
    assert snap(generated, ["Nothing here.", TEXT]) == span


@pytest.mark.parametrize("generated", ["Prague", "8 September 1842", "£1,600", "184", "500", "?"])
def test_an_answer_that_the_text_lacks_has_no_span(generated):
    assert snap(generated, [TEXT]) is None


@pytest.mark.parametrize(
    ("generated", "text"),
    [
        ("Austria", "Australia"),
        ("Henry VII", "Henry VIII"),
        ("constitutional", "unconstitutional"),
        ("1.5 million", "15 million"),
        ("1,500", "1.500"),
        ("-5", "5"),
        ("$5", "£5"),
        ("5%", "5"),
        ("C++", "C"),
        ("ód", "D"),
    ],
)
def test_a_span_that_means_something_else_is_not_taken(generated, text):
    assert snap(generated, [f"It is {text} here."]) is None


@given(st.text(alphabet="abé1 ,.(", max_size=12), st.text(alphabet="abé1 ,.()", max_size=40))
def test_a_span_is_always_in_the_text(answer, text):
    span = snap(answer, [text])
    assert span is None or (span and span in text)


@pytest.mark.parametrize(
    ("sign", "text", "span"),
    [
        ("@", "A scope starts with an @ symbol.", "@"),
        ("#", 'Comments start with "#".', "#"),
        ("@", "Write to ann@example.org.", None),
        (".", "It ends. Then it starts.", None),
    ],
)
def test_a_sign_is_a_span_only_where_it_stands_alone(sign, text, span):
    assert snap(sign, [text]) == span
