"""HieraDate. Each of a record's questions is asked by itself, under the id `ID#FIELD`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hoptrail.core.answer import Answer
from hoptrail.core.dates import find_dates, years_months_days
from hoptrail.eval.answers import Overlap
from hoptrail.eval.examples import Example
from hoptrail.eval.formats.format import Answered, Figures, Format, Prediction, four_figures, labels
from hoptrail.eval.formats.hotpotqa import HotpotRecord
from hoptrail.eval.records import Records
from hoptrail.question.wording import BIRTH, DEATH

MAIN, EXTRACTION, ARITHMETIC, COMPARISON, FLIPPED = (
    "main",
    "extraction",
    "arithmetic",
    "comparison",
    "flipped",
)
AGE_UNITS = ("year", "month", "day")

_FIELD = re.compile(r"(?:ques|ans)_(extract_\d+|reason_\d+|robust)")
_PREFIXES = {MAIN: "", EXTRACTION: "ex_", ARITHMETIC: "math_", COMPARISON: "compare_", FLIPPED: "ro_"}


class HieraDate(Format):
    name = "HieraDate"
    yes_no_rule = True

    def examples(self, records: Records) -> Iterator[Example]:
        for record, fields in zip(records.each(HotpotRecord), records.items, strict=True):
            whole = replace(record.example(), group=MAIN)
            yield whole
            for name, question in fields.items():
                if name.startswith("ques_") and (part := _FIELD.fullmatch(name)) and question:
                    answers, group = (
                        labels(as_text(fields.get(f"ans_{part[1]}"))),
                        _group(part[1], str(question)),
                    )
                    yield Example(
                        f"{whole.id}#{part[1]}", str(question), answers, whole.context, (), group=group
                    )

    def predicted(self, answered: Answered) -> Any:
        records: dict[str, dict[str, Any]] = defaultdict(dict)
        for example, answer in answered:
            if example.group == MAIN:
                records[example.id] = {
                    "_id": example.id,
                    "question": example.question,
                    "answer": answer.answer or "",
                }
            else:
                id, _, part = example.id.rpartition("#")
                records[id] |= {f"ques_{part}": example.question, f"ans_{part}": given(example, answer)}
        return list(records.values())

    def predictions(self, path: Path) -> Mapping[str, Prediction]:
        found = {}
        for record in Records.read(path).items:
            found[id := str(record.get("_id", record.get("id")))] = Prediction(as_text(record.get("answer")))
            for name, value in record.items():
                if name.startswith("ans_") and (part := _FIELD.fullmatch(name)):
                    found[f"{id}#{part[1]}"] = Prediction(as_text(value))
        return found

    def overlap(self, example: Example, prediction: Prediction) -> Overlap:
        if example.group != ARITHMETIC:
            return super().overlap(example, prediction)
        ours, gold = (re.findall(r"\d+", text or "") for text in (prediction.answer, example.answers[0]))
        return Overlap.of(Counter(ours), Counter(gold), ours == gold)

    def figures(self, example: Example, prediction: Prediction) -> Figures:
        overlap = self.overlap(example, prediction)
        reasoning = {"reasoning_em": overlap.exact} if example.group in (ARITHMETIC, COMPARISON) else {}
        return four_figures(_PREFIXES[example.group], overlap) | reasoning


def given(example: Example, answer: Answer) -> str | dict[str, int]:
    """Hoptrail gives an age in years, and HieraDate wants it to the day: between the same two dates."""
    dates = {value.attribute: date.first for value in answer.values for date in find_dates(value.text)}
    if example.group == ARITHMETIC and dates.keys() >= {BIRTH, DEATH}:
        age = years_months_days(dates[BIRTH], dates[DEATH])
        if str(age[0]) in (answer.answer or "").split():
            return dict(zip(AGE_UNITS, age, strict=True))
    return answer.answer or ""


def age_text(age: Mapping[str, Any]) -> str:
    return "-".join(f"{age.get(unit, 0)}-{unit}" for unit in AGE_UNITS)


def _group(part: str, question: str) -> str:
    if part.startswith("reason"):
        return ARITHMETIC if question.lower().startswith("how") else COMPARISON
    return FLIPPED if part == "robust" else EXTRACTION


def as_text(value: object) -> str | None:
    return None if value is None else age_text(value) if isinstance(value, dict) else str(value)
