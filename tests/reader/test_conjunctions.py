import pytest

from hoptrail.reader.conjunctions import about_each

PEOPLE = {"Ann Lee": "Ann Lee is a British film director.", "Bo Park": "Bo Park is a Korean poet."}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Are Ann Lee and Bo Park both poets?", ["Is Ann Lee poets?", "Is Bo Park poets?"]),
        ("Did Ann Lee and Bo Park study law?", ["Did Ann Lee study law?", "Did Bo Park study law?"]),
        ("Do Ann Lee and Bo Park have the same job?", []),
        ("Have Ann Lee and Bo Park met each other?", []),
        ("Are Ann Lee and Bo Park neighbours?", []),
        ("What are Ann Lee and Bo Park?", []),
    ],
)
def test_only_what_holds_of_each_alone_is_asked_of_each(passage, question, expected):
    assert [
        asked for asked, _ in about_each(question, [passage(*pair) for pair in PEOPLE.items()])
    ] == expected


def test_two_who_are_linked_are_asked_about_together(passage):
    passages = [passage("Ann Lee", "Ann Lee is the wife of Bo Park."), passage("Bo Park", PEOPLE["Bo Park"])]
    assert about_each("Are Ann Lee and Bo Park a couple?", passages) == []


def test_it_is_no_unless_it_holds_of_both(over):
    assert (
        over(PEOPLE).ask("Are Ann Lee and Bo Park both British film directors?", abstain=False).answer == "no"
    )
