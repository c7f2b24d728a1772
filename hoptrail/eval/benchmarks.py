"""Recognising a benchmark's file from its contents, and reading it."""

from dataclasses import dataclass
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.eval.examples import Example
from hoptrail.eval.formats.beerqa import BeerQA
from hoptrail.eval.formats.complex_web_questions import ComplexWebQuestions
from hoptrail.eval.formats.format import Format
from hoptrail.eval.formats.hieradate import HieraDate
from hoptrail.eval.formats.hotpotqa import HotpotQA, MoreHopQA, TwoWiki
from hoptrail.eval.formats.musique import MuSiQue
from hoptrail.eval.formats.own import Own, names_documents
from hoptrail.eval.formats.squad import Squad, SquadLines
from hoptrail.eval.formats.wikihop import WikiHop
from hoptrail.eval.records import Records

# The fields that give a layout away. The first to match decides.
_SIGNS: list[tuple[set[str], type[Format]]] = [
    ({"candidates", "supports"}, WikiHop),
    ({"ID", "compositionality_type"}, ComplexWebQuestions),
    ({"ques_robust"}, HieraDate),
    ({"ques_extract_1"}, HieraDate),
    ({"previous_question"}, MoreHopQA),
    ({"question", "paragraphs"}, MuSiQue),
    ({"paragraphs"}, Squad),
    ({"context", "qas"}, SquadLines),
    ({"evidences"}, TwoWiki),
    ({"supporting_facts"}, HotpotQA),
]


@dataclass(frozen=True)
class Benchmark:
    format: Format
    examples: list[Example]
    expects_abstention: bool


def read_benchmark(path: Path) -> Benchmark:
    records = Records.read(path)
    if not (records.items and (examples := list((format := _format(records)).examples(records)))):
        raise InputError(f"{path} holds no questions.")
    ids: set[str] = set()
    for example in examples:
        if example.id in ids:
            raise InputError(f"{path} has two questions with the id {example.id}; give each its own.")
        ids.add(example.id)
    abstain = format.expects_abstention(records) or any(e.answers == ("",) for e in examples)
    return Benchmark(format, examples, abstain)


def _format(records: Records) -> Format:
    first = records.items[0]
    if signed := next((format for fields, format in _SIGNS if fields <= first.keys()), None):
        return signed()
    if "question" not in first:
        raise InputError(
            f"{records.path} is not in the layout of a known benchmark, and has no `question` field."
        )
    if names_documents(records):
        return Own()
    # Test files have little but an id and a question.
    if isinstance(context := first.get("context"), dict) and "sentences" in context:
        return HotpotQA()
    if records.container == "data":
        return BeerQA()
    if records.container == "array" and "ID" in first:
        return ComplexWebQuestions()
    id = first.get("_id", first.get("id") if records.container == "array" else None)
    labelled = any(item.keys() & {"answer", "answers"} for item in records.items)
    if isinstance(id, str) and ({"_id", "context"} <= first.keys() or not labelled):
        return HotpotQA()
    return Own()
