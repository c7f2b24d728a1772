import json

import pytest

from hoptrail.core.errors import InputError
from hoptrail.eval.benchmarks import Layout, Paragraph, read_benchmark


@pytest.mark.parametrize("setting", ["index", "distractor"])
def test_eval_writes_predictions_that_score_as_it_says(
    cli, sample_benchmark, sample_index, tmp_path, setting
):
    records = json.loads(sample_benchmark.read_text())[:4]
    (gold := tmp_path / "gold.json").write_text(json.dumps(records))
    where = ["--index", sample_index] if setting == "index" else ["--distractor", "--workers", 2]
    assert "Supporting facts" in cli("eval", sample_benchmark, *where, "--limit", 4, "--out", tmp_path).stdout

    predictions, scores = (
        json.loads((tmp_path / name).read_text()) for name in ("predictions.json", "scores.json")
    )
    assert list(predictions["answer"]) == list(predictions["sp"]) == [record["_id"] for record in records]
    assert predictions["answer"]["sample-01"] == "Nelahozeves"
    assert ["Antonín Dvořák", 1] in predictions["sp"]["sample-01"]
    rescored = json.loads(cli("score", gold, tmp_path / "predictions.json", "--json").stdout)
    assert len(rescored) == 12 and rescored.items() <= scores.items()


def test_a_file_without_labels_gives_predictions_and_no_score(cli, sample_index, tmp_path):
    (test := tmp_path / "test.json").write_text(
        '[{"_id": "q", "question": "Who wrote the libretto of Rusalka?"}]'
    )
    assert cli("eval", test, "--index", sample_index, "--out", tmp_path).returncode == 0
    assert json.loads((tmp_path / "predictions.json").read_text())["answer"] == {"q": "Jaroslav Kvapil"}
    assert "f1" not in json.loads((tmp_path / "scores.json").read_text())


def test_musique_gives_its_gold_in_step_order_and_its_steps_filled_in(write_lines):
    paragraphs = [
        {"idx": i, "title": "T", "paragraph_text": f"P{i}", "is_supporting": i > 0} for i in range(3)
    ]
    steps = [
        {"question": "Who wrote it?", "answer": "Holt", "paragraph_support_idx": 2},
        {"question": "Where was #1 born?", "answer": "Oslo", "paragraph_support_idx": 1},
    ]
    record = {
        "id": "q",
        "question": "?",
        "answer": "Oslo",
        "paragraphs": paragraphs,
        "question_decomposition": steps,
    }
    (example,) = read_benchmark(write_lines(record)).examples
    assert example.gold == (Paragraph("T", "P2"), Paragraph("T", "P1"))
    assert example.steps[1].question == "Where was Holt born?"


def test_beerqa_is_recognised_and_an_unknown_layout_is_refused(write_lines):
    record = {"id": "q", "src": "squad", "question": "?", "answers": ["a"], "context": [["T", "P"]]}
    assert read_benchmark(write_lines({"version": "1", "data": [record]})).layout is Layout.BEERQA
    with pytest.raises(InputError, match="two questions with the id q"):
        read_benchmark(write_lines({"data": [record, record]}))
    with pytest.raises(InputError, match="not in the layout"):
        read_benchmark(write_lines({"title": "T", "text": "P"}))


def test_retrieval_is_reported_by_hop_count(cli, sample_benchmark, sample_index, tmp_path):
    done = cli("eval", sample_benchmark, "--index", sample_index, "--retrieval-only", "--out", tmp_path)
    by_hops = json.loads((tmp_path / "scores.json").read_text())["retrieval"]["by_hops"]
    assert {hops: row["questions"] for hops, row in by_hops.items()} == {"1": 10, "2": 18, "3": 8}
    assert "Chain EM" in done.stdout and not (tmp_path / "predictions.json").exists()


def test_the_ablation_shows_the_loop_ahead_of_plain_searches(cli, sample_benchmark, sample_index, tmp_path):
    done = cli("eval", sample_benchmark, "--index", sample_index, "--ablation", "--out", tmp_path)
    table = json.loads((tmp_path / "ablation.json").read_text())
    assert all(name in done.stdout for name in table) and len(table) == 12
    assert table["Loop"]["all@5"] > max(table[name]["all@5"] for name in ("BM25", "Dense", "Hybrid")) > 0
