import json

import pytest

from hoptrail.eval.answers import best_overlap, calibration_error
from hoptrail.eval.examples import Example, Paragraph


def test_the_best_of_several_answers_counts():
    assert best_overlap("Frida", ["Rivera", "Frida Kahlo"]).f1 == pytest.approx(2 / 3)


def test_only_some_benchmarks_have_the_yes_no_rule():
    assert (best_overlap("no", ["no one"]).f1, best_overlap("no", ["no one"], False).recall) == (0, 0.5)


def test_a_question_without_an_answer_is_right_only_without_one():
    assert (best_overlap("", [""]).f1, best_overlap("Oslo", [""]).f1, best_overlap("", ["Oslo"]).f1) == (
        1,
        0,
        0,
    )


def test_calibration_error_is_the_mean_gap_within_bins():
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert calibration_error([(1.0, False), (0.2, True)]) == pytest.approx(0.9)


def test_the_answers_paragraphs_are_those_that_state_it():
    gold = Paragraph("Glass Tide", "A novel by Mira Holt."), Paragraph("Mira Holt", "Born in Norway.")
    stating = {a: Example("", "", (a,), gold, gold).answer_paragraphs for a in ("novel", "Mira Holt", "no")}
    assert stating == {"novel": gold[:1], "Mira Holt": gold, "no": gold[1:]}


def test_squad_2_is_run_with_abstention_and_scored_by_group(cli, tmp_path):
    questions = [
        {"id": "a", "question": "Where was Mira Holt born?", "answers": [{"text": "Bergen"}]},
        {"id": "b", "question": "Which prize did Tomas Vey win?", "answers": []},
    ]
    paragraph = {"context": "Mira Holt is a writer. She was born in Bergen.", "qas": questions}
    (tmp_path / "squad.json").write_text(
        json.dumps({"data": [{"title": "Mira_Holt", "paragraphs": [paragraph]}]})
    )
    assert "unanswerable" in cli("eval", tmp_path / "squad.json", "--distractor", "--out", tmp_path).stdout
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert {group: row["em"] for group, row in scores["by_group"].items()} == {
        "answerable": 1,
        "unanswerable": 1,
    }


def test_calibration_counts_as_right_what_the_run_does(cli, sample_index, write_lines, tmp_path):
    gold = "the village of Nelahozeves north of Prague in Bohemia"
    asked = {"question": "Where was Antonín Dvořák born?", "answers": [gold], "type": "fact"}
    cli("eval", write_lines(asked), "--index", sample_index, "--no-explain", "--out", tmp_path / "run")
    scores = json.loads((tmp_path / "run/scores.json").read_text())
    confidence = json.loads((tmp_path / "run/results.jsonl").read_text())["confidence"]
    assert scores["f1"] < 0.5 and scores["right"] == 1
    assert scores["ece"] == pytest.approx(1 - confidence)
