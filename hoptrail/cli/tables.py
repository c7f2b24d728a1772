"""Scores as tables of percentages."""

from collections.abc import Iterable, Mapping
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from hoptrail.cli.console import plain
from hoptrail.eval.documents import OUTCOMES
from hoptrail.eval.explanations import EXPLANATION_FIGURES
from hoptrail.eval.retrieval import HIT_FIGURES, RETRIEVAL_FIGURES

Row = Mapping[str, Any]

# By the prefix of their figures.
_PARTS = {
    "": "Answer",
    "sp_": "Supporting facts",
    "support_": "Supporting paragraphs",
    "evi_": "Triples",
    "joint_": "Joint",
    "ex_": "Extraction",
    "math_": "Arithmetic",
    "compare_": "Comparison",
    "reasoning_": "Reasoning",
    "ro_": "Flipped",
    "macro_": "Answer, mean of groups",
}
_ANSWERS = {"em": "EM", "f1": "F1"}


def evaluation_view(scores: Row) -> Group:
    parts: list[RenderableType] = []
    if "setting" in scores:
        parts.append(
            plain(
                f"{scores['benchmark']}: {scores['questions']:,} questions, each against {scores['setting']}."
            )
        )
    if "labelled" in scores and scores["labelled"] < scores["questions"]:
        parts.append(plain(f"The answers are scored on the {scores['labelled']:,} that have labels."))
    if "wrong" in scores:
        parts.append(_outcomes(scores))
    if "intervals" in scores:
        parts.append(_official(scores))
    parts += [
        _rows(heading, scores[by], _ANSWERS)
        for by, heading in (("by_group", "Type"), ("by_hops", "Hops"))
        if by in scores
    ]
    if overall := scores.get("retrieval"):
        parts.append(_retrieval(overall))
    if explained := scores.get("explanations"):
        parts.append(table := _table("Explanations", "Questions", "%"))
        for name, label in EXPLANATION_FIGURES.items():
            if figure := explained.get(name):
                table.add_row(label, f"{figure['questions']:,}", _percent(figure["mean"]))
    return Group(*parts)


def ablation_view(variants: Mapping[str, Row]) -> Table:
    figures = RETRIEVAL_FIGURES if any("by_hops" in row for row in variants.values()) else HIT_FIGURES
    table = _table("", *figures.values())
    for label, row in variants.items():
        table.add_row(label, *(_percent(row[name]) for name in figures))
    return table


def comparison_view(figures: Mapping[str, Row]) -> Table:
    table = _table("", "Questions", "A", "B", "B − A", "95% interval", "p")
    for name, row in figures.items():
        if not name.endswith(("prec", "recall")):
            means = (_percent(row[side]) for side in ("first", "second", "difference"))
            between = " to ".join(map(_percent, row["interval"]))
            table.add_row(plain(name), f"{row['questions']:,}", *means, between, f"{row['p']:.3f}")
    return table


def probe_view(scores: Mapping[str, Row]) -> Group:
    rows = {label: row for label, row in scores.items() if "intervals" in row}
    tables = [
        _rows("", rows, {n: _ANSWERS.get(n, n) for row in rows.values() for n in row["intervals"]}, False)
    ]
    if confusion := scores.get("confusion"):
        tables.append(_table("Steps right (s1 s2)", "Whole wrong (s=0)", "Whole right (s=1)"))
        for steps, shares in confusion.items():
            tables[-1].add_row(steps, *map(_percent, shares.values()))
    return Group(*tables)


def _outcomes(scores: Row) -> Table:
    table = _table("Answers", "Questions", "Answerable", *OUTCOMES.values())
    for label, row in _parts_and_all(scores, "by_group").items():
        counts = (f"{row[name]:,}" for name in ("questions", "answerable"))
        table.add_row(plain(label), *counts, *_cells(row, OUTCOMES, True))
    return table


def _retrieval(scores: Row) -> Table:
    if "by_hops" in scores:
        return _rows("Gold hops", _parts_and_all(scores, "by_hops"), RETRIEVAL_FIGURES, intervals=False)
    return _rows("With evidence", _parts_and_all(scores, "by_group"), HIT_FIGURES)


def _parts_and_all(scores: Row, split: str) -> dict[str, Row]:
    parts = scores.get(split, {})
    return (parts if len(parts) > 1 else {}) | {"all": scores}


def _official(scores: Row) -> Table:
    if "accuracy" in scores:
        return _rows("", {"Answer": scores}, {"accuracy": "Accuracy"})
    extras = {name: label for name, label in (("prec", "Precision"), ("recall", "Recall")) if name in scores}
    table = _table("With 95% intervals", "EM", "F1", *extras.values())
    for prefix, label in _PARTS.items():
        if {f"{prefix}em", f"{prefix}f1"} & scores.keys():
            plainly = _cells(scores, [prefix + name for name in extras], False)
            table.add_row(label, *_cells(scores, [f"{prefix}em", f"{prefix}f1"], True), *plainly)
    if "answerability" in scores:
        table.add_row("Answerability", *_cells(scores, ["answerability"], True))
    return table


def _rows(heading: str, rows: Mapping[str, Row], figures: Mapping[str, str], intervals: bool = True) -> Table:
    table = _table(heading, "Questions", *figures.values())
    for label, row in rows.items():
        table.add_row(plain(label), f"{row['questions']:,}", *_cells(row, figures, intervals))
    return table


def _cells(row: Row, names: Iterable[str], intervals: bool) -> list[Text]:
    def cell(name: str) -> Text:
        between = f" ({'–'.join(map(_percent, row['intervals'][name]))})" if intervals else ""
        return Text.assemble(_percent(row[name]), (between, "dim"))

    return [cell(name) if name in row else Text() for name in names]


def _table(heading: str, *columns: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(heading, no_wrap=True)
    for column in columns:
        table.add_column(column, justify="right")
    return table


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"
