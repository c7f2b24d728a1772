"""Scores as tables of percentages."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Group
from rich.table import Table

from hoptrail.cli.console import plain
from hoptrail.eval.explanations import EXPLANATION_FIGURES
from hoptrail.eval.retrieval import RETRIEVAL_FIGURES


def evaluation_view(scores: Mapping[str, Any]) -> Group:
    tables = [answer_scores_view(scores)] if "sp_f1" in scores else []
    if "by_group" in scores or ("f1" in scores and not tables):
        tables.append(_groups_view(scores))
    if overall := scores["retrieval"]:
        by_hops = overall["by_hops"] if len(overall["by_hops"]) > 1 else {}
        tables.append(_table("Gold hops", "Questions", *RETRIEVAL_FIGURES.values()))
        for label, row in {**by_hops, "all": overall}.items():
            tables[-1].add_row(
                label, f"{row['questions']:,}", *(_percent(row[name]) for name in RETRIEVAL_FIGURES)
            )
    if explained := scores.get("explanations"):
        tables.append(_table("Explanations", "Questions", "%"))
        for name, label in EXPLANATION_FIGURES.items():
            if figure := explained.get(name):
                tables[-1].add_row(label, f"{figure['questions']:,}", _percent(figure["mean"]))
    return Group(*tables)


def answer_scores_view(scores: Mapping[str, Any]) -> Table:
    table = _table("", "EM", "F1", "Precision", "Recall")
    for label, prefix in (
        ("Answer", ""),
        ("Supporting facts", "sp_"),
        ("Triples", "evi_"),
        ("Joint", "joint_"),
    ):
        if f"{prefix}f1" in scores:
            table.add_row(
                label, *(_percent(scores[prefix + name]) for name in ("em", "f1", "prec", "recall"))
            )
    return table


def _groups_view(scores: Mapping[str, Any]) -> Table:
    table = _table("Answers", "Questions", "EM", "F1")
    for group, row in {**scores.get("by_group", {}), "all": scores}.items():
        table.add_row(plain(group), f"{row['questions']:,}", _percent(row["em"]), _percent(row["f1"]))
    if "macro_f1" in scores:
        table.add_row("mean of groups", "", "", _percent(scores["macro_f1"]))
    return table


def ablation_view(variants: Mapping[str, Mapping[str, Any]]) -> Table:
    table = _table("", *RETRIEVAL_FIGURES.values())
    for label, row in variants.items():
        table.add_row(label, *(_percent(row[name]) for name in RETRIEVAL_FIGURES))
    return table


def _table(heading: str, *columns: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(heading, no_wrap=True)
    for column in columns:
        table.add_column(column, justify="right")
    return table


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"
