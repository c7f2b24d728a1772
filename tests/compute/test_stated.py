import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.compute.stated import compare_stated
from hoptrail.core.dates import years_months_days

DAYS = st.dates().filter(lambda day: 1000 <= day.year <= 2100)


@given(DAYS, DAYS)
def test_any_two_days_are_put_in_order(one, other):
    answer, _ = compare_stated(f"Does {one:%B %d, %Y} come before {other.day} {other:%B %Y}?")
    assert answer == ("yes" if one < other else "no")


@given(DAYS, DAYS)
def test_an_age_to_the_day_is_dateutils(one, other):
    start, end = sorted([one, other])
    age = relativedelta(end, start)
    assert years_months_days(start.timetuple()[:3], end.timetuple()[:3]) == (age.years, age.months, age.days)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is 44 BC later than 100 BC?", "yes"),
        ("Is 5 km longer than 4 miles?", "no"),
        ("Is a 9-year-11-month-old child younger than a 10-year-old child?", "yes"),
        ("Does May 1950 come before 1950?", None),
        ("Is 5 km longer than 4 kg?", None),
        ("Was 1984 published before 1950?", None),
        ("Is Rusalka older than Carmen?", None),
    ],
)
def test_only_what_the_question_settles_is_answered(question, expected):
    assert (compare_stated(question) or [None])[0] == expected


def test_such_an_answer_cites_nothing(sample):
    answer = sample.ask("Does 8 September 1841 come after 1 May 1904?")
    assert (answer.answer, answer.kind, answer.evidence, answer.chain) == ("no", "computed", (), ())
    assert answer.explanation == "8 September 1841 is not after 1 May 1904: no."
