import json
import subprocess
import time
from itertools import groupby, pairwise
from statistics import fmean
from types import SimpleNamespace

import pytest

from hoptrail.core.errors import InputError
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.examples import Example, Paragraph
from hoptrail.eval.system import System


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


def test_the_scores_say_how_many_questions_have_labels(cli, sample_index, tmp_path):
    (tmp_path / "own.csv").write_text(
        "question,answer\nWho composed Rusalka?,Antonín Dvořák\nWho wrote Emma?,"
    )
    run = cli(
        "eval", tmp_path / "own.csv", "--index", sample_index, "--no-explain", "--out", tmp_path / "run"
    )
    for text in (run.stdout, (tmp_path / "run/report.html").read_text()):
        assert "scored on the 1 that have labels" in text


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
    assert read_benchmark(write_lines({"version": "1", "data": [record]})).format.name == "BeerQA"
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
    assert all(name in done.stdout for name in table) and len(table) == 11
    assert table["Loop"]["all@5"] > max(table[name]["all@5"] for name in ("BM25", "Dense", "Hybrid")) > 0


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture(scope="module")
def finished(cli, sample_benchmark, sample_index, tmp_path_factory):
    """A run, of which the first question has a wrong label and markup."""
    folder, records = tmp_path_factory.mktemp("finished"), json.loads(sample_benchmark.read_text())[:6]
    records[0]["answer"] = "<script>alert(1)</script>"
    (gold := folder / "gold.json").write_text(json.dumps(records))
    arguments = ["eval", gold, "--index", sample_index, "--no-explain"]
    assert cli(*arguments, "--out", folder / "run").returncode == 0
    return SimpleNamespace(gold=gold, arguments=arguments, run=folder / "run")


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(cli, command, finished, tmp_path):
    results = tmp_path / "results.jsonl"
    with subprocess.Popen([command, *finished.arguments, "--out", tmp_path]) as process:
        while not (results.exists() and results.read_text().count("\n") >= 2):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    before = results.read_text()
    results.write_text(before + '{"id": "cut sho')
    assert "Resuming" in cli(*finished.arguments, "--out", tmp_path).stderr
    assert results.read_text().startswith(before) and len(lines(results)) == 6
    for name in ("predictions.json", "run.json", "figures.jsonl", "run.trec"):
        assert (tmp_path / name).read_text() == (finished.run / name).read_text()


@pytest.mark.parametrize(
    ("option", "named"), [("--max-hops=2", "max_hops 4, not 2"), ("--seed=1", "seed 0, not 1")]
)
def test_a_run_does_not_resume_under_other_settings(cli, finished, option, named):
    before = {file.name: file.read_bytes() for file in finished.run.glob("[!.]*")}
    done = cli(*finished.arguments, "--out", finished.run, option)
    assert done.returncode == 1 and named in done.stderr
    assert {file.name: file.read_bytes() for file in finished.run.glob("[!.]*")} == before


def test_a_run_records_its_index_and_its_models(finished, sample_index):
    record = json.loads((finished.run / "run.json").read_text())
    assert record["index"]["generation"] == (sample_index / "CURRENT").read_text().strip()
    assert "google/flan-t5-base" in record["models"] and record["settings"]["preset"] == "fast"


def test_labels_do_not_reach_the_pipeline(sample_benchmark, settings):
    (example, *_), system = read_benchmark(sample_benchmark).examples, System(settings, None)
    blank = Example("other", example.question, (), example.context, ())
    assert system.task(example) == system.task(blank)


def test_saved_chains_are_read_again_and_the_runs_compared(cli, finished, tmp_path):
    reader = ("--reader", "deepset/roberta-base-squad2", "--no-explain")
    assert cli("eval", "--chains", finished.run, "--out", tmp_path, *reader).returncode == 0
    first, second = (lines(run / "results.jsonl") for run in (finished.run, tmp_path))
    assert [(r["retrieved"], r["timings_ms"]["retrieve"]) for r in first] == [
        (r["retrieved"], r["timings_ms"]["retrieve"]) for r in second
    ]
    assert [r["confidence"] for r in first] != [r["confidence"] for r in second]
    table = json.loads(cli("compare", finished.run, tmp_path, "--json").stdout)
    f1 = [json.loads((run / "scores.json").read_text())["f1"] for run in (finished.run, tmp_path)]
    assert table["f1"]["difference"] == pytest.approx(f1[1] - f1[0])
    assert (table["r@5"]["interval"], table["r@5"]["p"]) == ([0, 0], 1)
    assert "95% interval" in cli("compare", finished.run, tmp_path).stdout


def test_the_trec_files_give_the_same_recall(finished):
    ranked, gold = (
        [row.split() for row in (finished.run / n).read_text().splitlines()]
        for n in ("run.trec", "qrels.txt")
    )
    first_two = {(id, passage) for id, _, passage, rank, *_ in ranked if int(rank) <= 2}
    recalls = [
        fmean((id, row[2]) in first_two for row in rows) for id, rows in groupby(gold, lambda row: row[0])
    ]
    assert fmean(recalls) == json.loads((finished.run / "scores.json").read_text())["retrieval"]["r@2"]
    assert all(a[0] != b[0] or float(a[4]) > float(b[4]) for a, b in pairwise(ranked))


def test_the_report_has_its_plots_and_a_browser_of_errors(finished, browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (finished.run / "report.html").as_uri())
    assert page.locator("figure svg").count() == 4 and requests == [address]
    mistake = page.locator("details.reading", has_text="<script>alert(1)</script>")
    assert mistake.is_visible() and not page.locator("script").count()
    page.get_by_label("reading").uncheck()
    assert not mistake.is_visible()
