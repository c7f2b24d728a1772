import json
import socket

import pytest

QUESTION = "Where was the composer of the opera Rusalka born?"


def assert_one_line_error(done, cause):
    assert (done.returncode, done.stdout) == (1, "")
    assert len(done.stderr.splitlines()) == 1 and cause in done.stderr, done.stderr


def test_an_answer_shows_its_trail_and_sources_and_says_that_it_used_the_sample(cli):
    done = cli("ask", QUESTION)
    assert done.stdout.split()[0] == "Nelahozeves"
    assert (
        "1. Rusalka (opera)" in done.stdout
        and "2. Antonín Dvořák" in done.stdout
        and "Sources" in done.stdout
    )
    assert "model-written" in done.stderr


def test_a_folder_of_notes_is_indexed_and_its_text_stays_text(cli, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text(
        "The [/bold] Atlas service \x1b[31m is run by Mira Holt :smile:."
    )
    assert (
        "1 passage"
        in cli("index", "build", tmp_path / "notes", "--index", tmp_path / "ix", "--no-dense").stdout
    )
    for verb in ("ask", "search"):
        printed = cli(verb, "Who runs the Atlas service?", "--index", tmp_path / "ix").stdout
        assert "[/bold]" in printed and "Mira Holt :smile:" in printed and "\x1b" not in printed


def test_a_batch_gives_one_line_for_each_question_with_its_id(cli, write_lines):
    batch = write_lines({"id": "a", "question": QUESTION}, {"id": 2, "question": "What is the Vltava?"})
    lines = [json.loads(line) for line in cli("search", "--batch", batch, "--top", 3).stdout.splitlines()]
    assert [(line["id"], line["chain"][0]["title"]) for line in lines] == [
        ("a", "Rusalka (opera)"),
        (2, "Vltava"),
    ]
    assert len(lines[0]["passages"]) == 3


def test_choices_a_history_and_own_passages_are_options(cli, write_lines, tmp_path):
    (tmp_path / "Mira Holt.txt").write_text("Mira Holt is a writer. She was born in Bergen.")
    history = write_lines({"question": "Who wrote Glass Tide?", "answer": "Mira Holt", "kind": "span"})
    own = ["--passage", "Oslo is a city.", "--passages", tmp_path / "Mira Holt.txt"]
    done = cli(
        "ask", "Where was she born?", "--history", history, *own, "--choice", "Oslo", "--choice", "BERGEN"
    )
    assert done.stdout.split()[:8] == ["Read", "as:", "Where", "was", "Mira", "Holt", "born?", "BERGEN"]
    assert "sample" not in done.stderr


def test_each_line_of_a_batch_has_its_own_form(cli, write_lines):
    batch = write_lines(
        {"question": "Mira Holt was born in ___.", "passages": ["Mira Holt was born in Bergen."]},
        {"question": QUESTION, "choices": ["Prague", "Nelahozeves"]},
    )
    lines = map(json.loads, cli("ask", "--batch", batch).stdout.splitlines())
    assert [(line["answer"], line["kind"]) for line in lines] == [
        ("Bergen", "span"),
        ("Nelahozeves", "choice"),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", ""], "empty"),
        (["ask", "x" * 5000], "5,000 characters"),
        (["ask", "___ wrote ___."], "several blanks"),
        (["ask", QUESTION, "--passage", "Text.", "--index", "ix"], "either --index or passages"),
        (["ask", QUESTION, "--passages", "no/such/notes"], "no/such/notes"),
        (["ask", QUESTION, "--history", "no-turns.jsonl"], "no-turns.jsonl"),
        (["ask", "--batch", "b.jsonl", "--choice", "Oslo"], 'its own "choices"'),
        (["search"], "either a question or --batch"),
        (["search", QUESTION, "--top", "0"], "top"),
        (["ask", QUESTION, "--index", "no/such/index"], "no index at no/such/index"),
        (["score", "no-gold.json", "none.json"], "no-gold.json"),
        (["eval", "questions.json", "--out", "unused"], "--index DIR or --distractor"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_one_clear_line(cli, arguments, cause):
    assert_one_line_error(cli(*arguments), cause)


def test_a_bad_line_in_a_corpus_or_a_batch_is_one_line_with_its_place(cli, write_lines, tmp_path):
    lines = write_lines({"title": "A", "text": "Fine.", "question": "Fine?"}, {"question": ""})
    assert_one_line_error(cli("index", "build", lines, "--index", tmp_path / "ix"), "corpus.jsonl, line 2")
    assert_one_line_error(cli("ask", "--batch", lines), "corpus.jsonl, line 2")


def test_a_model_that_cannot_be_downloaded_is_one_clear_line(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        done = cli("ask", QUESTION, HOPTRAIL_READER_MODEL="nobody/nothing", HF_ENDPOINT=hub)
    assert_one_line_error(done, "Cannot download the model nobody/nothing")


def test_fetched_models_answer_with_no_network(cli):
    assert "fast preset are ready" in cli("models", "fetch").stdout
    assert json.loads(cli("ask", QUESTION, "--json", HF_HUB_OFFLINE="1").stdout)["answer"] == "Nelahozeves"
