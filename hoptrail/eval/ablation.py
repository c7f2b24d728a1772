"""What each part is worth: plain searches, the loop without each source, then the cascade."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from hoptrail.api import Hoptrail
from hoptrail.core.answer import RankedPassage, SearchResult
from hoptrail.core.limits import DEFAULT_TOP
from hoptrail.core.request import Search
from hoptrail.core.tasks import Progress, TaskMap, tracked
from hoptrail.core.text import terms
from hoptrail.eval import retrieval
from hoptrail.eval.examples import Example
from hoptrail.eval.system import System, Task
from hoptrail.index.bm25 import Query
from hoptrail.retriever.candidates import Via
from hoptrail.retriever.loop import Loop
from hoptrail.runtime.encoder import load_encoder

_SOURCES = {
    "titles in the question": {Via.TITLE},
    "links and mentions": {Via.LINK, Via.MENTION},
    "shared names": {Via.NAME},
    "backlinks": {Via.BACKLINK},
    "uncovered terms": {Via.UNCOVERED},
    "dense search": {Via.DENSE},
}
# Reciprocal rank fusion, with the constant of its paper (Cormack et al. 2009).
_FUSED_HITS, _FUSION_CONSTANT = 50, 60


def ablate(
    examples: Sequence[Example], system: System, run: TaskMap, progress: Progress, seed: int
) -> dict[str, Any]:
    """The retrieval scores of each variant, by its name."""
    tasks = [system.task(example) for example in examples]
    results = list(tracked(run(partial(_variants, system), tasks), progress, "Questions", len(tasks)))
    return {
        name: retrieval.score(examples, [result[name] for result in results], seed) for name in results[0]
    }


def _variants(system: System, task: Task) -> dict[str, SearchResult]:
    hoptrail = system.hoptrail(task)
    looped = {
        name: hoptrail.with_loop(loop).retrieve(task.request).result for name, loop in _loops(hoptrail.loop)
    }
    return dict(_plain_searches(hoptrail, task.request)) | looped


def _loops(whole: Loop) -> Iterator[tuple[str, Loop]]:
    cheap = replace(whole, reviewer=None)
    for name, sources in _SOURCES.items():
        yield f"Loop without {name}", replace(cheap, sources=cheap.sources - sources)
    yield "Loop", cheap
    yield "Loop, cross-encoder", whole


def _plain_searches(hoptrail: Hoptrail, request: Search) -> Iterator[tuple[str, SearchResult]]:
    corpus, question = hoptrail.corpus.within(request.within), request.question
    bm25 = corpus.search(Query(tuple((term, 1.0) for term in dict.fromkeys(terms(question)))), _FUSED_HITS)
    dense = corpus.nearest(load_encoder(corpus.embedder, hoptrail.settings).embed([question])[0], _FUSED_HITS)
    fused: dict[int, float] = defaultdict(float)
    for rank, number in [*enumerate(bm25, 1), *enumerate(dense, 1)]:
        fused[number] += 1 / (_FUSION_CONSTANT + rank)
    hybrid = sorted(fused, key=lambda number: -fused[number])
    for name, numbers in (("BM25", bm25), ("Dense", dense), ("Hybrid", hybrid)):
        found = (corpus.passages[number] for number in numbers[:DEFAULT_TOP])
        passages = tuple(RankedPassage.of(passage, 0) for passage in found)
        yield name, SearchResult(question, (), passages, 0, corpus.generation, {})
