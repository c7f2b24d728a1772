import gzip
import json

import pytest

from hoptrail.core.answer import RankedPassage
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.documents import is_hit, is_right
from hoptrail.eval.examples import Example
from hoptrail.eval.retrieval import hit_figures
from hoptrail.eval.scoring import marked, score_file


def words(count, stem="w"):
    """Distinct words without digits."""
    return " ".join(f"{stem}{chr(97 + at // 26)}{chr(97 + at % 26)}" for at in range(count))


def question(*answers, type="", sources=(), evidence=()):
    return Example("q", "?", answers, (), (), group=type, sources=sources, evidence=evidence)


@pytest.mark.parametrize(
    ("answer", "gold", "type", "right"),
    [
        pytest.param("The  Harbour Office.", "harbour office", "", True, id="normalised"),
        pytest.param("Yes.", "yes", "yes or no", True, id="yes is yes"),
        pytest.param("no", "yes", "yes or no", False, id="no is not yes"),
        pytest.param("yes, it is", "yes", "yes or no", False, id="more than yes"),
        pytest.param("no", "no late work", "fact", False, id="no is no part of a fact"),
        pytest.param("room 12 north wing", "room 14 north wing", "fact", False, id="another number"),
        pytest.param("12 or 14 days", "14 days", "", True, id="one number shared"),
        pytest.param("north wing", "north wing 14", "", True, id="a number on one side only"),
        pytest.param("model B12 pump", "model B14 pump", "", False, id="digits within a word"),
        pytest.param(f"{words(4)} {words(20, 'x')}", words(5), "", True, id="80% of the gold"),
        pytest.param(f"{words(7)} {words(20, 'x')}", words(9), "", False, id="78% of the gold"),
        pytest.param(words(60), words(2), "", True, id="60 words"),
        pytest.param(words(61), words(2), "", False, id="61 words"),
        pytest.param(words(70), words(70), "long", True, id="a long answer by its F1"),
        pytest.param(words(4), words(5), "list", True, id="80% of a list"),
        pytest.param(words(3), words(4), "list", False, id="a list gains nothing from F1"),
        pytest.param(words(3), words(4), "cell", True, id="F1 of 0.86"),
        pytest.param(words(1), words(3), "cell", False, id="F1 of exactly 0.5"),
        pytest.param(words(1), words(9), "fact", True, id="a part of a fact"),
        pytest.param(words(1), words(9), "", False, id="a part of an untyped answer"),
        pytest.param(f"{words(1)} other", words(9), "fact", False, id="a part of a fact and more"),
        pytest.param("the", "harbour office", "fact", False, id="nothing is no part of a fact"),
        pytest.param("A.", "A", "fact", True, id="a grade"),
        pytest.param("anything", "", "no answer", False, id="there is no answer"),
    ],
)
def test_an_answer_is_right_by_the_first_rule_that_applies(answer, gold, type, right):
    assert is_right(question(gold, type=type), answer) is right


def test_any_one_gold_answer_will_do():
    assert is_right(question("no", "27 days"), "27 days")


@pytest.mark.parametrize(
    ("evidence", "heading", "text", "hit"),
    [
        pytest.param(words(4), "", f"{words(3)} {words(30, 'x')}", True, id="75% of the evidence"),
        pytest.param(words(7), "", f"{words(5)} {words(30, 'x')}", False, id="71% of the evidence"),
        pytest.param("Late work loses marks", "Late work", "It loses marks.", True, id="with its heading"),
        pytest.param("Late work loses marks", "Exams", "It loses marks.", False, id="under another heading"),
        pytest.param(words(50), words(9, "x"), words(9), True, id="nine words of the evidence"),
        pytest.param(words(50), "", words(8), False, id="eight words of the evidence"),
        pytest.param(words(50), "", f"{words(17)} {words(3, 'x')}", True, id="85% of the passage"),
        pytest.param(words(50), "", f"{words(16)} {words(4, 'x')}", False, id="80% of the passage"),
        pytest.param("$2,496", "", "Total: 2,496.", True, id="normalised"),
        pytest.param("law", "", "A lawyer.", False, id="whole words"),
        pytest.param("—", "", "Anything.", False, id="evidence without words"),
    ],
)
def test_a_hit_holds_the_evidence_or_lies_within_it(evidence, heading, text, hit):
    assert is_hit(question(evidence=("something else", evidence)), "a.md", heading, text) is hit


@pytest.mark.parametrize(
    ("source", "gold", "hit"),
    [
        ("docs/hr/leave.md", "leave.md", True),
        ("/srv/docs/hr/leave.md", "hr/leave.md", True),
        ("leave.md", "leave.md", True),
        ("docs/hr/sick-leave.md", "leave.md", False),
        ("docs/it/leave.md", "hr/leave.md", False),
        ("leave.md", "hr/leave.md", False),
        (None, "leave.md", False),
    ],
)
def test_a_hit_is_from_a_source_by_whole_trailing_components(source, gold, hit):
    assert is_hit(question(sources=("other.md", gold), evidence=("27 days",)), source, "", "27 days") is hit


@pytest.mark.parametrize(("rank", "first", "five"), [(1, 1, 1), (2, 0, 1), (5, 0, 1), (6, 0, 0)])
def test_hits_count_up_to_their_rank(rank, first, five):
    ranked = [RankedPassage("id", "Handbook", "Other text.", 0)] * 6
    ranked[rank - 1] = RankedPassage("id", "Handbook", "27 days.", 0, section="Leave")
    assert hit_figures(question(evidence=("Leave: 27 days",)), ranked) == {"hit@1": first, "hit@5": five}


def test_right_is_a_share_of_the_answerable_and_the_others_of_all(write_lines):
    given = {"1": "Oslo", "2": "Bergen", "3": "", "5": "Oslo", "6": None, "7": "Oslo"}
    gold = write_lines(
        *[{"question": "Where?", "answers": ["Oslo"], "type": "fact"}] * 4,
        *[{"question": "Where?", "answers": [], "type": "no answer"}] * 2,
        {"question": "Is this one labelled?"},
    )
    predictions = write_lines(given, name="predictions.json")
    scores, official = score_file(gold, predictions, 0)
    assert (scores["questions"], scores["answerable"]) == (6, 4)
    assert [official[name] for name in ("right", "wrong", "withheld")] == [1 / 4, 2 / 6, 3 / 6]
    fact, none = scores["by_group"].values()
    assert (fact["right"], fact["wrong"], fact["withheld"]) == (0.25, 0.25, 0.5)
    assert (none["answerable"], none["wrong"], none["withheld"], "right" in none) == (0, 0.5, 0.5, False)
    benchmark = read_benchmark(gold)
    marks = marked(benchmark, benchmark.format.predictions(predictions))
    assert [mark.is_mistake for mark in marks] == [False, True, True, True, True, False]


RECORD = {"id": "q", "question": "Who?", "within": ["a.md", "hr"], "sources": "a.md", "evidence": ["x", "y"]}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("q.jsonl", json.dumps(RECORD).encode()),
        ("q.jsonl.gz", gzip.compress(json.dumps(RECORD).encode())),
        ("q.json", json.dumps([RECORD]).encode()),
        ("q.json", json.dumps({"data": [RECORD]}).encode()),
        ("q.csv", b"id,question,within,sources,evidence\nq,Who?,a.md | hr,a.md,x|y\n"),
    ],
    ids=["lines", "gzip", "array", "data", "csv"],
)
def test_the_layout_reads_alike_in_every_container(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    benchmark = read_benchmark(tmp_path / name)
    (example,) = benchmark.examples
    assert (example.within, example.sources, example.evidence) == (("a.md", "hr"), ("a.md",), ("x", "y"))
    assert benchmark.format.name == "own"


@pytest.mark.parametrize(
    ("fields", "abstains"), [({}, False), ({"within": []}, True), ({"answers": []}, True)]
)
def test_abstention_is_the_default_for_the_layout_but_not_for_plain_questions(write_lines, fields, abstains):
    path = write_lines({"question": "Who?", "answers": ["Ann"]} | fields)
    assert read_benchmark(path).expects_abstention is abstains
