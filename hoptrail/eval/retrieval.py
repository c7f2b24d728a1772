"""How well the loop found the gold passages, or the evidence."""

from collections import defaultdict
from collections.abc import Sequence
from html import unescape
from statistics import fmean
from typing import Any

from hoptrail.core.answer import Hop, RankedPassage, SearchResult
from hoptrail.core.passage import Passage
from hoptrail.eval.documents import is_hit
from hoptrail.eval.examples import Example, Paragraph
from hoptrail.eval.intervals import summary

RETRIEVAL_FIGURES = {
    "r@2": "R@2",
    "r@5": "R@5",
    "all@5": "All@5",
    "chain_em": "Chain EM",
    "hop_accuracy": "Hop count",
}
HIT_FIGURES = {"hit@1": "Hit@1", "hit@5": "Hit@5"}


def is_gold(found: Hop | RankedPassage | Passage, gold: Paragraph) -> bool:
    """Benchmarks that list sentences identify a paragraph by its title. In the others, titles repeat."""
    have, want = "".join(found.text.split()), "".join(gold.joined.split())
    if unescape(found.title) != unescape(gold.title):
        return have == want
    return not isinstance(gold.text, str) or have in want or want in have


def is_relevant(found: Hop | RankedPassage | Passage, example: Example) -> bool:
    """Tell whether a passage is gold or a hit. Its heading is what a result shows: its title and section."""
    heading = f"{found.title} {found.section or ''}"
    return any(is_gold(found, gold) for gold in example.gold) or is_hit(
        example, found.source, heading, found.text
    )


def hit_figures(example: Example, ranked: Sequence[RankedPassage | Passage]) -> dict[str, float]:
    hits = [is_relevant(passage, example) for passage in ranked[:5]]
    return {"hit@1": float(any(hits[:1])), "hit@5": float(any(hits))}


def question_figures(example: Example, result: SearchResult) -> dict[str, float]:
    return _gold_figures(example, result) if example.gold else hit_figures(example, result.passages)


def _gold_figures(example: Example, result: SearchResult) -> dict[str, float]:
    def recall(passages: Sequence[Hop | RankedPassage]) -> float:
        return fmean(any(is_gold(found, gold) for found in passages) for gold in example.gold)

    hops_right = result.hops == len(example.gold)
    figures = [
        recall(result.passages[:2]),
        recall(result.passages[:5]),
        recall(result.passages[:5]) == 1,
        hops_right and recall(result.chain) == 1,
        hops_right,
    ]
    return dict(zip(RETRIEVAL_FIGURES, map(float, figures), strict=True))


def score(examples: Sequence[Example], results: Sequence[SearchResult], seed: int = 0) -> dict[str, Any]:
    """Give the means over the labelled questions, in all and by their number of gold passages or type."""
    labelled = [(e, r) for e, r in zip(examples, results, strict=True) if e.has_retrieval_labels]
    if not labelled:
        return {}
    rows = [question_figures(example, result) for example, result in labelled]
    parts = defaultdict(list)
    for (example, _), row in zip(labelled, rows, strict=True):
        parts[len(example.gold) or example.group or "other"].append(row)
    split = "by_hops" if any(example.gold for example in examples) else "by_group"
    return summary(rows, seed) | {split: {str(part): summary(parts[part], seed) for part in sorted(parts)}}
