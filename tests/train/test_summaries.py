import json

import pytest

from hoptrail import Hoptrail
from hoptrail.summarizer.facts import Fact
from hoptrail.summarizer.outline import HopEvidence
from hoptrail.train.summaries.derivations import derived
from hoptrail.train.summaries.statements import said, split

LIFE = "Mira Ann Holt (4 May 1901 – 1980) was a Danish writer, and a founder of the Oslo Circle."


@pytest.fixture
def point(passage):
    return HopEvidence(passage("Mira Holt", LIFE), {1: LIFE}, [])


@pytest.mark.parametrize(
    ("triple", "mended"),
    [
        (("She", "is born in", "4 May 1901."), ["Mira Holt was born on 4 May 1901"]),
        (("Mira Ann Holt", "is a", "writer"), ["Mira Holt was a writer"]),
        (("Mira Holt", "founded", "Oslo Circle"), ["Mira Holt founded the Oslo Circle"]),
        (("Mira Holt", "founder of", "Oslo Circle"), []),
    ],
)
def test_a_crowd_written_triple_is_mended_or_dropped(point, triple, mended):
    (facts,) = derived(point, [[("Mira Holt", 0, triple), ("Other", 0, ("It", "is", "here"))]])
    assert [fact.text for fact in facts] == mended


def test_a_property_is_put_into_words_only_of_its_owner(point):
    assert said(point, "Mira Holt", "date of death", "1980").text == "Mira Holt died in 1980"
    assert said(point, "Mira Holt", "country of citizenship", "Danish").text == "Mira Holt was Danish"
    assert said(point, "Oslo Circle", "inception", "1980") is None


def test_a_statement_is_split_at_its_verb_and_its_answer():
    assert split("The mill was built in 1847.", "1847") == Fact("the mill", "was built in", "1847")
    assert split("Holt founded the mill.", "Holt") == Fact("Holt", "founded", "the mill")
    assert split("It was built in 1847.", "1847") is None


def test_the_command_makes_lessons_and_an_adapter_that_can_be_used(cli, tmp_path, write_lines):
    record = {
        "_id": "q",
        "question": "What was Mira Holt?",
        "answer": "writer",
        "supporting_facts": [["Mira Holt", 0]],
    }
    hotpot = write_lines([record | {"context": [["Mira Holt", [LIFE]]]}], name="hotpot.json")
    r4c = write_lines({"q": [[["Mira Holt", 0, ["She", "is a", "Danish writer"]]]]}, name="r4c.json")
    context = [["Mira Holt", ["Mira Holt (1901 – 1980) was a writer."]]]
    labels = {"_id": "w", "answer": "1980", "evidences": [["Mira Holt", "date of death", "1980"]]}
    wiki = write_lines([record | labels | {"context": context}], name="wiki.json")
    options = "--derivations", r4c, "--model", "google/flan-t5-small", "--steps", 1, "--out", tmp_path / "out"
    done = cli("train", "summarizer", hotpot, wiki, *options, HOPTRAIL_THREADS="1")
    assert done.returncode == 0, done.stderr
    targets = {target for _, target in json.loads((tmp_path / "out" / "lessons.json").read_text())}
    assert targets == {"Mira Holt | was | a Danish writer", "Mira Holt | died in | 1980", "yes", "no"}
    hoptrail = Hoptrail.open(summarizer=tmp_path / "out", backend="torch", threads=1)
    answer = hoptrail.ask("Who composed the opera Rusalka?")
    assert answer.explanation_kind == "extractive" and "Dvořák [1]" in answer.explanation
