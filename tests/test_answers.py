"""What a user gets from their own files, under the default preset."""

import pytest
from rich.console import Console

from hoptrail import Hoptrail
from hoptrail.cli.render import answer_view
from hoptrail.core.settings import Settings
from hoptrail.index.build import Builder

FILES = {
    "leave.md": "# Leave\n\nEmployees get 27 days of annual leave a year. It is booked through the portal.",
    "relay.md": """# Relay

Relay is a small message broker. By default it listens on port 6120.

## Passwords

To reset your password:

1. Open Settings.
2. Choose Security.
3. Press Reset.

A mail confirms the change.

## Installing

Install Relay by running:

```sh
relayctl init --dir {home}
```
""",
    "board.md": "# Safety Board\n\nThe Safety Board is chaired by Una Pike, Raj Oram and Lea Voll.",
    "history.md": "# Edda Voll\n\nEdda Voll, the founder, was the daughter of Karl Voll and Maria Voll.",
    "office.md": "# Office\n\nThe car park has 40 spaces. Staff get a bicycle allowance of £30 a month.",
    "visitors.md": "# Visitors\n\nVisitors are welcome on weekdays. The car park has 55 spaces.",
    "parking-policy-2021.md": "# Parking policy 2021\n\nA parking permit costs £90.",
    "parking-policy-2024.md": "# Parking policy 2024\n\nThis replaces the 2021 policy. A permit costs £120.",
    "crew.csv": "Name,Team,Salary\nAda Finch,Deck,300\nBo Marsh,Galley,200\nCy Reed,Deck,500\n",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder, index = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("index")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    Builder(index, Settings.load()).build([folder])
    return Hoptrail.open(index, preset="accurate").ask


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What port does Relay listen on by default?", "6120"),
        ("How much annual leave do I get?", "27 days"),
        ("bicycle allowance", "£30"),
        ("Relay is a message broker, isn't it?", "yes"),
        ("True or false: Relay listens on port 80 by default.", "no"),
        ("How do I install Relay?", "relayctl init --dir {home}"),
    ],
)
def test_an_everyday_question_is_answered(ask, question, answer):
    assert answer in (ask(question, explain=False).answer or "")


def test_a_near_miss_is_withheld_and_the_closest_passage_is_cited(ask):
    answer = ask("How many days of sick leave do employees get?")
    assert answer.answer is None and answer.evidence[0].source.endswith("leave.md")
    assert "“sick”" in answer.explanation and "leave.md" in answer.explanation


def test_a_how_to_gets_all_of_its_steps(ask):
    answer = ask("How do I reset my password?")
    assert (answer.kind, answer.items) == ("list", ("Open Settings.", "Choose Security.", "Press Reset."))


def test_a_list_of_names_is_whole(ask):
    answer = ask("Who chairs the Safety Board?", explain=False)
    assert (answer.kind, answer.items) == ("list", ("Una Pike", "Raj Oram", "Lea Voll"))


def test_a_role_singles_out_one_name_of_a_list(ask):
    assert ask("Who is the father of Edda Voll?", explain=False).answer == "Karl Voll"


def test_rows_are_counted_and_cited(ask):
    answer = ask("How many people are in the Deck team?")
    assert (answer.answer, answer.kind, answer.items) == ("2", "computed", ("Ada Finch", "Cy Reed"))
    assert {item.passage_id for item in answer.evidence} == {hop.passage_id for hop in answer.chain}


@pytest.mark.parametrize(
    ("question", "price"),
    [
        ("How much does a parking permit cost?", "£120"),
        ("How much did a parking permit cost in 2021?", "£90"),
    ],
)
def test_the_version_in_force_answers(ask, question, price):
    answer = ask(question, explain=False)
    assert (answer.answer, answer.conflicts) == (price, ())


def test_files_that_disagree_are_both_shown(ask):
    answer = ask("How many spaces does the car park have?", explain=False)
    (conflict,) = answer.conflicts
    assert {answer.answer.split()[0], conflict.answer.split()[0]} == {"40", "55"}
    assert conflict.evidence[0].source != answer.evidence[0].source
    console = Console(record=True)
    console.print(answer_view(answer))
    assert conflict.evidence[-1].text in console.export_text()
