import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.system import System
from hoptrail.index.build import Builder

ASKED = "In which room is the final exam held?"
ROOMS = {"biology.md": "Room 12", "history.md": "Room 47"}
QUESTIONS = [
    *(
        {
            "id": name,
            "question": ASKED,
            "answers": [room],
            "type": "fact",
            "within": [name],
            "sources": [name],
            "evidence": [f"The final exam is held in {room}."],
        }
        for name, room in ROOMS.items()
    ),
    {
        "id": "mislabelled",
        "question": ASKED,
        "answers": ["Room 47"],
        "type": "cell",
        "within": ["biology.md"],
        "sources": ["history.md"],
        "evidence": ["The final exam is held in Room 47."],
    },
    {"id": "none", "question": "Who composed the opera Rusalka?", "answers": [], "type": "no answer"},
]


def written(path, questions):
    path.write_text("".join(json.dumps(question) + "\n" for question in questions))
    return path


@pytest.fixture(scope="module")
def courses(tmp_path_factory, settings):
    folder = tmp_path_factory.mktemp("courses")
    (files := folder / "files").mkdir()
    for name, room in ROOMS.items():
        (files / name).write_text(f"# Syllabus\n\nThe final exam is held in {room}.\n")
    Builder(folder / "index", settings).build([files])
    questions = written(folder / "questions.jsonl", QUESTIONS)
    return SimpleNamespace(questions=questions, index=folder / "index", run=folder / "run")


@pytest.fixture(scope="module")
def printed(cli, courses):
    done = cli("eval", courses.questions, "--index", courses.index, "--no-explain", "--out", courses.run)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_run_reports_outcomes_and_hits_in_all_and_by_type(courses, printed):
    scores = json.loads((courses.run / "scores.json").read_text())
    assert [scores[name] for name in ("right", "wrong", "withheld")] == [2 / 3, 1 / 4, 1 / 4]
    assert scores["by_group"]["fact"]["intervals"]["right"] == [1, 1] and "f1" in scores
    hits = scores["retrieval"]
    assert (hits["questions"], hits["hit@1"], hits["hit@5"]) == (3, 2 / 3, 2 / 3)
    assert {type: row["hit@1"] for type, row in hits["by_group"].items()} == {"cell": 0, "fact": 1}
    assert scores["mistakes"] == {"retrieval": 1}
    for text in (printed, (courses.run / "report.html").read_text()):
        assert all(name in text.lower() for name in ("answerable", "withheld", "hit@5", "66.7"))


def test_runs_are_compared_on_the_questions_that_have_each_figure(cli, courses, printed):
    table = json.loads(cli("compare", courses.run, courses.run, "--json").stdout)
    assert [table[name]["questions"] for name in ("right", "wrong", "withheld", "hit@1")] == [3, 4, 4, 3]


def test_retrieval_alone_gives_the_hits_and_does_not_resume_under_another_scope(cli, courses, tmp_path):
    questions = written(tmp_path / "questions.jsonl", QUESTIONS)
    arguments = ["eval", questions, "--index", courses.index, "--retrieval-only", "--out", tmp_path / "run"]
    printed = cli(*arguments).stdout
    assert "Hit@1" in printed and "Withheld" not in printed
    written(questions, [question | {"within": []} for question in QUESTIONS])
    assert "--restart" in cli(*arguments).stderr


def test_the_ablation_keeps_each_variant_within_the_scope(cli, courses, tmp_path):
    done = cli("eval", courses.questions, "--index", courses.index, "--ablation", "--out", tmp_path)
    table = json.loads((tmp_path / "ablation.json").read_text())
    assert {row["hit@5"] for row in table.values()} == {2 / 3} and "Hit@5" in done.stdout


def test_a_scope_that_matches_nothing_names_its_question_before_the_run(cli, courses, tmp_path):
    lost = {"id": "lost", "question": ASKED, "within": ["physics.md"]}
    questions = written(tmp_path / "questions.jsonl", [*QUESTIONS, lost])
    done = cli("eval", questions, "--index", courses.index, "--out", tmp_path / "run")
    assert done.returncode == 1 and "Question lost" in done.stderr and "physics.md" in done.stderr
    assert not (tmp_path / "run").exists()


def test_the_pipeline_is_given_the_scope_and_no_label(courses, settings):
    example, system = read_benchmark(courses.questions).examples[0], System(settings, courses.index)
    unlabelled = replace(example, id="other", answers=(), group="", sources=(), evidence=())
    assert system.task(example) == system.task(unlabelled)
    assert system.task(example).request.within == ["biology.md"]
