"""The records here are model-written, after each layout's description."""

import json
from types import SimpleNamespace

import pyarrow
import pyarrow.parquet
import pytest

from hoptrail.core.errors import InputError
from hoptrail.core.tasks import no_progress, serial_map
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.evaluation import Evaluation
from hoptrail.eval.examples import Example
from hoptrail.eval.folder import RunFolder
from hoptrail.eval.formats.hotpotqa import HotpotQA
from hoptrail.eval.run import Run
from hoptrail.eval.scoring import score_file
from hoptrail.eval.system import System

QUESTION, ANSWER = "Where was the composer of the opera Rusalka born?", "Nelahozeves"
OPERA, BIRTH = (
    "Rusalka is an opera by the composer Antonín Dvořák.",
    "Antonín Dvořák was born in Nelahozeves.",
)
CONTEXT = [["Rusalka (opera)", [OPERA]], ["Antonín Dvořák", [BIRTH]], ["Oslo", ["Oslo is a city."]]]
ASKED = {"_id": "q", "question": QUESTION, "context": CONTEXT}
HOTPOT = ASKED | {"answer": ANSWER, "supporting_facts": [["Rusalka (opera)", 0], ["Antonín Dvořák", 0]]}
HUB = {
    "id": "q",
    "question": QUESTION,
    "answer": ANSWER,
    "supporting_facts": {"title": ["Rusalka (opera)", "Antonín Dvořák"], "sent_id": [0, 0]},
    "context": {"sentences": [text for _, text in CONTEXT], "title": [title for title, _ in CONTEXT]},
}
TRIPLES = [["Rusalka", "composer", "Antonín Dvořák"], ["Antonín Dvořák", "place of birth", ANSWER]]
PARAGRAPHS = [
    {"idx": 7 - at, "title": title, "paragraph_text": text[0], "is_supporting": at < 2}
    for at, (title, text) in enumerate(CONTEXT)
]
MUSIQUE = {
    "id": "q",
    "question": QUESTION,
    "paragraphs": PARAGRAPHS,
    "answer": "a village",
    "answer_aliases": [ANSWER],
}
WIKIHOP = {
    "id": "q",
    "query": "place_of_birth antonín dvořák",
    "candidates": ["oslo", "nelahozeves"],
    "supports": [BIRTH, OPERA],
}
LIVES = [
    ["Ann Lee", ["Ann Lee (3 September 1910 – 4 July 2001) was a painter."]],
    ["Bo Park", ["Bo Park (9 April 1927 – 21 February 2010) was a poet."]],
]
HIERADATE = {
    "_id": "q",
    "context": LIVES,
    **{"question": "Who lived longer, Ann Lee or Bo Park?", "answer": "Ann Lee"},
    **{"ques_extract_1": "When was Ann Lee born?", "ans_extract_1": "3 September 1910"},
    **{
        "ques_reason_1": "How old was Ann Lee when they died?",
        "ans_reason_1": {"year": 90, "month": 10, "day": 1},
    },
    "ques_reason_2": "Is a 90-year-10-month-1-day-old man younger than a 82-year-10-month-12-day-old man?",
    "ans_reason_2": "no",
    **{"ques_robust": "Who lived shorter, Ann Lee or Bo Park?", "ans_robust": "Bo Park"},
}


def squad(*questions):
    return {"data": [{"title": "Dvořák", "paragraphs": [{"context": BIRTH, "qas": list(questions)}]}]}


@pytest.fixture
def written(tmp_path):
    def write(value, name="gold.json"):
        (tmp_path / name).write_text(value if isinstance(value, str) else json.dumps(value, indent=1))
        return tmp_path / name

    return write


@pytest.fixture
def evaluate(written, settings, sample_index, tmp_path):
    def run(value, index=False):
        system = System(settings, sample_index if index else None, explain=False)
        scores = Evaluation(
            written(value), Run(system, RunFolder(tmp_path / "run"), serial_map, no_progress)
        ).scores()
        (file,) = (tmp_path / "run").glob("predictions.*")
        return scores, json.loads(file.read_text())

    return run


HOTPOT_FILE = {"answer": {"q": ANSWER}, "sp": {"q": HOTPOT["supporting_facts"]}}
SUPPORT = {"predicted_support_idxs": [6, 7], "predicted_answerable": True}
BEER = {"id": "q", "question": QUESTION}
RUNS = {
    "HotpotQA": ([HOTPOT], False, HOTPOT_FILE, "joint_f1"),
    "HotpotQA hub": (HUB, False, HOTPOT_FILE, "joint_f1"),
    "2WikiMultihopQA": (
        [HOTPOT | {"evidences": TRIPLES}],
        False,
        HOTPOT_FILE | {"evidence": {"q": []}},
        "sp_f1",
    ),
    "MoreHopQA": ([ASKED | {"answer": ANSWER, "previous_question": "?"}], False, HOTPOT_FILE, "em"),
    "MuSiQue": (MUSIQUE, False, {"id": "q", "predicted_answer": ANSWER} | SUPPORT, "support_f1"),
    "BeerQA": ({"data": [BEER | {"answers": ["x", ANSWER]}]}, True, {"answer": {"q": ANSWER}}, "em"),
    "SQuAD": (
        squad({"id": "q", "question": "Where was Dvořák born?", "answers": [{"text": ANSWER}]}),
        False,
        {"q": ANSWER},
        "em",
    ),
    "WikiHop": ([WIKIHOP | {"answer": "nelahozeves"}], False, {"q": "nelahozeves"}, "accuracy"),
    "ComplexWebQuestions": (
        [{"ID": "q", "question": QUESTION, "answers": [{"answer": None, "aliases": [ANSWER]}]}],
        True,
        [{"ID": "q", "answer": ANSWER}],
        "em",
    ),
    "HieraDate": (
        [HIERADATE],
        False,
        [{k: v for k, v in HIERADATE.items() if k != "context"}],
        "reasoning_em",
    ),
    "own": ({"question": QUESTION, "answer": ANSWER}, True, {"1": ANSWER}, "em"),
}


@pytest.mark.parametrize("name", RUNS)
def test_each_benchmark_is_recognised_run_and_scored_from_its_own_prediction_file(evaluate, name):
    gold, index, expected, figure = RUNS[name]
    scores, predictions = evaluate(gold, index)
    assert (scores["benchmark"], predictions, scores[figure]) == (name.split()[0], expected, 1)


@pytest.mark.parametrize(
    "test_file",
    [
        [ASKED | {"answer": "", "supporting_facts": [], "evidences": []}],
        HUB | {"answer": None, "supporting_facts": {"title": [], "sent_id": []}},
        {"id": "q", "question": QUESTION, "paragraphs": [p | {"is_supporting": None} for p in PARAGRAPHS]},
        {"data": [BEER]},
        squad({"id": "q", "question": QUESTION, "answers": []}),
        [WIKIHOP],
        [{"ID": "q", "question": QUESTION, "compositionality_type": "composition"}],
        {"question": QUESTION},
        {"id": "q", "question": QUESTION, "context": HUB["context"]},
    ],
    ids=range(9),
)
def test_a_test_file_gives_a_submission_and_no_score(evaluate, test_file, tmp_path):
    scores, predictions = evaluate(test_file, index=True)
    assert ANSWER.lower() in str(predictions).lower() and "intervals" not in scores
    with pytest.raises(InputError, match="no answers"):
        score_file(tmp_path / "gold.json", next((tmp_path / "run").glob("predictions.*")), 0)


def beer(id, source, *answers):
    return {"id": id, "src": source, "question": "?", "answers": answers}


RULES = {
    "joint figures multiply, and a missing prediction is 0": (
        [HOTPOT | {"answer": "red fox"}, HOTPOT | {"_id": "other"}],
        {"answer": {"q": "fox"}, "sp": {"q": [["Rusalka (opera)", 0]]}},
        {"recall": 0.25, "sp_recall": 0.25, "joint_recall": 0.125, "joint_f1": 0.2},
    ),
    "2Wiki's titles have no case, and its triples are in the joint score": (
        [HOTPOT | {"evidences": TRIPLES}],
        {
            "answer": {"q": ANSWER},
            "sp": {"q": [["rusalka (opera)", 0], ["ANTONÍN DVOŘÁK", 0]]},
            "evidence": {"q": TRIPLES[:1]},
        },
        {"sp_em": 1, "evi_recall": 0.5, "joint_recall": 0.5},
    ),
    "BeerQA takes a bare map, has the yes/no rule and averages its sources": (
        {"data": [beer("a", "x", "no one"), beer("b", "y", "1901", "z"), beer("c", "y", "Oslo")]},
        {"a": "no", "b": 1901, "c": "Oslo"},
        {"f1": 2 / 3, "macro_f1": 0.5},
    ),
    "BeerQA's EM is that of the best F1": (
        {"data": [beer("a", "x", "Holt Mira", "Mira Holt")]},
        {"answer": {"a": "Mira Holt"}},
        {"em": 0, "f1": 1},
    ),
    "MuSiQue has no yes/no rule, and scores only answerability where there is no answer": (
        f"{json.dumps(MUSIQUE | {'answer': 'no one'})}\n{json.dumps(MUSIQUE | {'answerable': False})}",
        2 * (json.dumps({"id": "q", "predicted_answer": "no", "predicted_support_idxs": [7]}) + "\n"),
        {"f1": 2 / 3, "support_f1": 2 / 3, "answerability": 0.5},
    ),
    "in SQuAD 2.0 a missing prediction is not an abstention": (
        squad(*({"id": id, "question": "?", "is_impossible": True} for id in "abcd")),
        {"a": "", "b": "the", "c": "Oslo"},
        {"em": 0.5},
    ),
    "WikiHop's candidates are told apart exactly": (
        [WIKIHOP | {"answer": "the oslo"}],
        {"q": "oslo"},
        {"accuracy": 0},
    ),
    "HieraDate's parts are scored apart": (
        [HIERADATE],
        [HIERADATE | {"ans_robust": "Ann Lee", "ans_reason_1": "90"}],
        {"em": 1, "ex_em": 1, "math_em": 0, "math_f1": 0.5, "compare_em": 1, "ro_em": 0},
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_scoring_rules(written, rule):
    gold, predictions, expected = RULES[rule]
    _, scores = score_file(written(gold), written(predictions, "predictions.json"), 0)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "data",
    [
        'question,answer\n"Who, then?",Dvořák|Antonín\nWhy?,\n'.encode(),
        "\ufeffQuestion;Answers ;Notes\r\nWho, then?;Dvořák | Antonín;\r\n;;\r\nWhy?\r\n".encode(),
        "question\tanswer\nWho, then?\tDvořák|Antonín\nWhy?\t\n".encode("utf-16"),
        '```csv\nquestion,answer\n"Who, then?",Dvořák|Antonín\nWhy?,\n```\n'.encode(),
    ],
    ids=["plain", "excel", "utf-16", "fenced"],
)
def test_a_table_of_questions_reads_alike_however_it_was_saved(tmp_path, data):
    (tmp_path / "own.csv").write_bytes(data)
    read = [(e.question, [*e.answers]) for e in read_benchmark(tmp_path / "own.csv").examples]
    assert read == [("Who, then?", ["Dvořák", "Antonín"]), ("Why?", [])]


@pytest.mark.parametrize("id", ["id", "_id"])
def test_own_labels_mean_the_same_in_every_container(written, tmp_path, id):
    labels = [["A|B"], [], None, [""]]
    records = [{id: f"q{at}", "question": "Who?", "answer": its} for at, its in enumerate(labels)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "own.parquet")
    lines = written("\n".join(map(json.dumps, records)), "own.jsonl")
    for path in (lines, written(records), tmp_path / "own.parquet"):
        benchmark = read_benchmark(path)
        assert benchmark.format.name == "own"
        assert [example.answers for example in benchmark.examples] == [("A|B",), ("",), (), ()]


def test_hotpotqas_test_file_keeps_its_ids_as_json_lines(written):
    lines = "\n".join(json.dumps(ASKED | {"_id": id}) for id in "ab")
    assert [example.id for example in read_benchmark(written(lines)).examples] == ["a", "b"]


@pytest.mark.parametrize(("said", "right"), [("A", 1), ("", 0), ("the", 0)])
def test_an_own_answer_that_looks_like_an_article_is_scored_as_a_word(written, said, right):
    gold = written({"question": "Which vitamin?", "answer": "A"})
    scores, _ = score_file(gold, written({"1": said}, "said.json"), 0)
    assert (scores["em"], scores["f1"]) == (right, right)


def test_the_hubs_parquet_is_the_official_file(written, tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([HUB]), tmp_path / "hub.parquet")
    assert read_benchmark(tmp_path / "hub.parquet").examples == read_benchmark(written([HOTPOT])).examples


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "ask,answer\nWho?,Ann", "`question` column"),
        ("a.csv", "question,answer\nWho, then?,Ann\nWhy?,So\nHow?,Thus", "record 1: it has more cells"),
        ("a.jsonl", '{"question": "Who?"}\n{"question": ', "line 2"),
        ("a.json", '[{"question": "Who?"}, {}]', "record 2: question"),
        ("a.json", "[1]", "an object for each"),
        ("a.json", "[]", "no questions"),
        ("a.parquet", "text", "not a Parquet file"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(written, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read_benchmark(written(text, name))


@pytest.mark.parametrize(
    ("name", "benchmark"),
    [
        ("samples/hotpotqa-hub-layout-sample.jsonl", "HotpotQA"),
        ("samples/complexwebquestions-sample.json", "ComplexWebQuestions"),
        ("samples/beerqa-test-questions.json.gz", "BeerQA"),
        ("morehopqa/dev.json.gz", "MoreHopQA"),
        ("squad/dev-v2.json.gz", "SQuAD"),
        ("musique/dev.jsonl.gz", "MuSiQue"),
        ("2wiki/dev.json.gz", "2WikiMultihopQA"),
    ],
)
def test_the_real_files_are_recognised_and_every_question_can_be_asked(
    public_data, settings, name, benchmark
):
    read, system = read_benchmark(public_data(name)), System(settings, public_data(name))
    assert read.format.name == benchmark and all(map(system.task, read.examples))
    assert {bool(example.answers) for example in read.examples} == {"test" not in name}


def test_hotpotqas_titles_are_escaped_as_its_labels_are():
    answer = SimpleNamespace(answer="x", evidence=[SimpleNamespace(title='Salt & "Glass"', sentence=0)])
    predicted = HotpotQA().predicted([(Example("q", "?", (), (), ()), answer)])
    assert predicted["sp"]["q"] == [("Salt &amp; &quot;Glass&quot;", 0)]


def test_squad_2_abstains_without_its_labels_too(written):
    unlabelled = squad({"id": "q", "question": "Who?"})
    assert [
        read_benchmark(written(unlabelled | {"version": v})).expects_abstention for v in ("1.1", "v2.0")
    ] == [False, True]
