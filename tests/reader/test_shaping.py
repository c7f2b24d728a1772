import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail import Passage, Reading
from hoptrail.reader.shaping import as_procedure, home_of, locality, with_its_list

GUIDE = [
    "To publish:",
    "1) Build it.",
    "2) Run:",
    "ship --all",
    "To undo it:",
    "1) Log in.",
    "2) Press Undo.",
    "You need:",
    "Python",
    "Git",
    "That is all.",
]


def procedure(said, paragraphs):
    text = "\n\n".join(paragraphs)
    starts = [sum(len(p) + 2 for p in paragraphs[:at]) for at in range(len(paragraphs))]
    spans = tuple((start, start + len(p)) for start, p in zip(starts, paragraphs, strict=True))
    return as_procedure(Reading(said, "span"), *home_of(said, set(), [Passage("1", "Guide", text, spans)]))


@pytest.mark.parametrize(
    ("said", "whole"),
    [
        ("publish", "1) Build it.\n2) Run:\n\nship --all"),
        ("ship --all", "1) Build it.\n2) Run:\n\nship --all"),
        ("Press Undo", "1) Log in.\n2) Press Undo."),
        ("Git", "Python\n\nGit"),
        ("need", "Python\n\nGit"),
        ("That is all", None),
    ],
)
def test_a_procedure_is_whole_and_ends_where_the_next_begins(said, whole):
    found = procedure(said, GUIDE)
    assert (found and found.text) == whole


@given(st.lists(st.sampled_from(GUIDE), min_size=1), st.sampled_from(GUIDE))
def test_a_procedure_has_only_the_passage_s_own_paragraphs(paragraphs, said):
    found = procedure(said, paragraphs)
    assert found is None or (found.text and set(found.text.split("\n")) <= {"", *paragraphs})


@pytest.mark.parametrize(("asked", "answer"), [(set(), "Ann Lee and Bo Wu"), ({"ann", "lee"}, "Bo Wu")])
def test_a_name_comes_with_its_list_unless_the_question_has_the_other(passage, asked, answer):
    text = passage("", "It was written by Ann Lee and Bo Wu.")
    assert with_its_list(Reading("Bo Wu", "span"), text, text.sentences[0], asked).text == answer


@pytest.mark.parametrize(
    ("place", "town"),
    [
        ("Topeka, Kansas", "Topeka"),
        ("Jersey City, New Jersey, United States", "Jersey City"),
        ("Topeka", None),
        ("12 High Street, Leeds", None),
        ("Leeds, York and Hull", None),
        ("Room Four, 12 High Street", None),
    ],
)
def test_only_a_place_in_a_region_has_a_shorter_form(place, town):
    assert locality(place) == town
