import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.compute.countries import find_countries
from hoptrail.core.dates import day_number, find_dates, find_periods, life_dates, whole_years
from hoptrail.core.quantities import find_quantities, written

DAYS = st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31))


@given(
    DAYS,
    st.sampled_from(["%-d %B %Y", "%B %-d, %Y", "%b. %-d %Y", "%-dth of %B, %Y", "%Y-%m-%d", "%d.%m.%Y"]),
)
def test_every_usual_spelling_of_a_day_is_that_day(day, spelling):
    text = f"It opened on {day.strftime(spelling)}."
    (date,) = find_dates(text)
    assert date.first == date.last == (day.year, day.month, day.day)
    assert text[slice(*date.span)] == day.strftime(spelling)


@given(DAYS, DAYS)
def test_days_subtract_as_the_calendar_does(one, other):
    assert day_number(one.timetuple()[:3]) - day_number(other.timetuple()[:3]) == (one - other).days


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("February 1904", (1904, 2, 1), (1904, 2, 29)),
        ("c. 1500", (1500, 1, 1), (1500, 12, 31)),
        ("the 1970s", (1970, 1, 1), (1979, 12, 31)),
        ("44 BC", (-43, 1, 1), (-43, 12, 31)),
        ("15 March 44 BCE", (-43, 3, 15), (-43, 3, 15)),
        ("July 100 B.C.", (-99, 7, 1), (-99, 7, 31)),
        ("19 August AD 14", (14, 8, 19), (14, 8, 19)),
        ("1,200 BC", (-1199, 1, 1), (-1199, 12, 31)),
        ("May 3,1950", (1950, 5, 3), (1950, 5, 3)),
        ("79 CE", (79, 1, 1), (79, 12, 31)),
        ("the 5th century BC", (-499, 1, 1), (-400, 12, 31)),
        ("3/4/1990", (1990, 1, 1), (1990, 12, 31)),
        ("12/25/1990", (1990, 12, 25), (1990, 12, 25)),
        ("29 February 1700", (1700, 2, 1), (1700, 2, 28)),
    ],
)
def test_a_partial_or_ancient_date_is_the_range_that_it_could_be(text, first, last):
    assert [(date.first, date.last) for date in find_dates(text)] == [(first, last)]


@pytest.mark.parametrize("text", ["1,850 metres", "$1950", "3.1415", "room 12", "it may rain", "8848 steps"])
def test_other_numbers_are_no_dates(text):
    assert find_dates(text) == []


def test_there_is_no_year_zero():
    born, died = find_dates("23 September 63 BC – 19 August AD 14")
    assert whole_years(born.first, died.first) == 75


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("1914–18", (1914, 1, 1), (1918, 1, 1)),
        ("384–322 BC", (-383, 1, 1), (-321, 1, 1)),
        ("from 26 May to 4 June 1940", (1940, 5, 26), (1940, 6, 4)),
        ("1–3 July 1863", (1863, 7, 1), (1863, 7, 3)),
        ("May 26 – June 4, 1940", (1940, 5, 26), (1940, 6, 4)),
    ],
)
def test_one_end_of_a_range_completes_the_other(text, start, end):
    assert [(a.first, b.first) for a, b in find_periods(text)] == [(start, end)]


@pytest.mark.parametrize(
    ("aside", "years"),
    [
        ("(8 May 1841, Prague – 1 May 1904)", (1841, 1904)),
        ("(born Julius Weiss; 3 May 1950)", (1950, None)),
        ("(b. 1950 in Saint-Denis)", (1950, None)),
        ("(26 September 188926 May 1976)", (1889, 1976)),
        ("(March 28, 1909May 9, 1981)", (1909, 1981)),
        ("(188926 May 1976)", (1889, 1976)),
        ("(1809-1865)", (1809, 1865)),
        ("(died 196 BC)", (None, -195)),
        ("(? – 1204)", (None, 1204)),
        ("(reigned 1035–1040)", (None, None)),
        ("(founded 1900 – closed 1950)", (None, None)),
        ("(mayor 1990–1994)", (None, None)),
        ("(c. 1500 – 1560)", (1500, 1560)),
        ("(2004 film)", (None, None)),
    ],
)
def test_an_aside_gives_birth_and_death_and_nothing_else(aside, years):
    assert tuple(date and date.year for date in life_dates(aside, (0, len(aside)))) == years


@pytest.mark.parametrize(
    ("text", "amount", "dimension"),
    [
        ("8,849 metres", "8849", "length"),
        ("a 1,000-foot tower", "304.8", "length"),
        ("6 ft 2 in", "1.8796", "length"),
        ("12 km²", "12000000", "area"),
        ("3 sq mi", "7769964.331008", "area"),
        ("2.5 million people", "2500000", "count"),
        ("two hundred and forty-one steps", "241", "count"),
        ("US$3.2bn", "3200000000", "$"),
        ("2 hours and 10 minutes", "7800", "time"),
        ("−430 m", "-430", "length"),
        ("60 km/h", "60000", "speed"),
        ("5 feet, 11 inches", "1.8034", "length"),
        ("6 ft 2", "1.8796", "length"),
        ("1 200 m", "1200", "length"),
        ("2.5M users", "2500000", "count"),
        ("2 TB", "2000000000000", "data"),
        ("one thousand and five", "1005", "count"),
        ("5 members", "5", "count"),
    ],
)
def test_a_quantity_is_read_in_its_base_unit(text, amount, dimension):
    (quantity,) = find_quantities(text)
    assert (quantity.low, quantity.high, quantity.unit.dimension) == (
        Decimal(amount),
        Decimal(amount),
        dimension,
    )


@given(st.decimals(0, 10**9, places=2), st.sampled_from(["km", "feet", "kg", "acres", "minutes", ""]))
def test_a_quantity_is_written_as_it_was_read(number, unit):
    (quantity,) = find_quantities(f"{number:,} {unit}")
    (again,) = find_quantities(written(quantity.low, quantity.unit))
    assert again.low == quantity.low == number * quantity.unit.size


@given(
    st.lists(st.sampled_from([*"0123456789 ,.-–/$", "May", "BC", "AD", "th", "km", "ten", " to ", "s"])).map(
        "".join
    )
)
def test_no_text_breaks_the_parsers(text):
    assert all(day_number(date.first) <= day_number(date.last) for date in find_dates(text))
    assert all(quantity.low <= quantity.high for quantity in find_quantities(text))


@pytest.mark.parametrize("text", ["half a million", "1 1/2 miles", "two and a half", "3½ inches"])
def test_a_part_of_a_fraction_is_no_quantity(text):
    assert find_quantities(text) == []


def test_a_country_is_known_by_its_names_and_not_by_its_language():
    found = find_countries("a Dutch, Spanish-language poet from Holland who lives in New Mexico")
    assert [country.name for country in found] == ["Netherlands", "Netherlands", "United States"]
