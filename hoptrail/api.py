"""`Hoptrail`: a corpus, the loop, a reader and a summarizer behind `ask` and `search`."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from hoptrail.core.answer import Answer, Explanation, Hop, HopEvent, RankedPassage, SearchResult
from hoptrail.core.deadline import Deadline
from hoptrail.core.limits import DEFAULT_TOP, check_question, check_top
from hoptrail.core.request import OwnPassage, Request, Search
from hoptrail.core.settings import PACKAGE_DIR, Settings
from hoptrail.core.trail import Trail
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.index.sources import read_documents
from hoptrail.pipeline import Loop
from hoptrail.reader.evidence import EvidenceSelector
from hoptrail.reader.follow_ups import standalone
from hoptrail.reader.forms import blank_as_question, choose, fitted_to_blank
from hoptrail.reader.loading import load_answerer, load_extractive
from hoptrail.reader.protocol import Answerer, Reader, Verdict
from hoptrail.reader.solo import Solo
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.chain import Chain
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.question import Question
from hoptrail.retriever.review import Reviewer
from hoptrail.retriever.scoring import Judge, Reranker
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.runtime.embedder import load_embedder
from hoptrail.summarizer.gaps import found_so_far, missing
from hoptrail.summarizer.outline import Outline, outline
from hoptrail.summarizer.summarizer import Summarizer

SAMPLE = "sample"
SAMPLE_PASSAGES = PACKAGE_DIR / SAMPLE / "passages.jsonl"


class Hoptrail:
    """Answers questions over one corpus.

    >>> Hoptrail.open().ask("Where was the composer of the opera Rusalka born?").answer
    'Nelahozeves'
    """

    def __init__(self, corpus: Corpus, settings: Settings, reader: Reader | None = None) -> None:
        self.corpus, self.settings, self._own_reader = corpus, settings, reader

    @classmethod
    def open(
        cls,
        index: str | PathLike[str] | None = None,
        *,
        reader: Reader | str | PathLike[str] | None = None,
        **settings: Any,
    ) -> Self:
        """Open an index, or the sample corpus. Settings such as `preset="fast"` are keywords.

        `reader` is an object that reads, a model's name or folder, or an OpenAI-compatible server's address.
        """
        if isinstance(reader, str | PathLike):
            settings, reader = settings | {"reader_model": fspath(reader)}, None
        loaded = Settings.load(**settings)
        if index is not None:
            return cls(Corpus.open(Path(index).expanduser(), loaded), loaded, reader)
        sample = (replace(document, source="sample corpus") for document in read_documents([SAMPLE_PASSAGES]))
        return cls(Corpus.in_memory(sample, load_embedder(loaded), SAMPLE), loaded, reader)

    @classmethod
    def over(cls, documents: Iterable[Document], settings: Settings) -> Self:
        """Search a few documents in memory, with no index."""
        return cls(Corpus.in_memory(documents, load_embedder(settings)), settings)

    def with_loop(self, loop: Loop) -> Self:
        """The same corpus and caches under a variant of the loop."""
        variant = copy(self)
        variant.loop, variant.lexicon = loop, self.lexicon
        return variant

    def search(
        self,
        question: str,
        *,
        top: int = DEFAULT_TOP,
        timeout: float | None = None,
        passages: Iterable[object] | None = None,
        history: Iterable[object] = (),
    ) -> SearchResult:
        """Find the chain of passages that answers the question, and the `top` best passages."""
        request = Search.of(question, passages=passages, history=history)
        top, clock = check_top(top), _Clock()
        loop, asked = self.loop, self._analyzed(request)
        with clock.stage("retrieve"):
            *_, beam = loop.gather(asked, Deadline(timeout))
        return _result(question, beam, top, clock)

    def ask(
        self,
        question: str,
        *,
        top: int = DEFAULT_TOP,
        explain: bool = True,
        abstain: bool = True,
        timeout: float | None = None,
        choices: Iterable[str] = (),
        passages: Iterable[object] | None = None,
        history: Iterable[object] = (),
    ) -> Answer:
        """Answer with evidence. With `abstain`, there is no answer where the corpus seems to lack it.

        The answer is one of `choices`, if there are any. `passages` (strings, or objects with `title` and
        `text`) are searched instead of the corpus. `history` has earlier answers, or pairs of strings.
        """
        forms: dict[str, Any] = {"choices": choices, "passages": passages, "history": history}
        *_, answer = self.stream(
            question, top=top, explain=explain, abstain=abstain, timeout=timeout, **forms
        )
        assert isinstance(answer, Answer)
        return answer

    def stream(
        self,
        question: str,
        *,
        top: int = DEFAULT_TOP,
        explain: bool = True,
        abstain: bool = True,
        timeout: float | None = None,
        choices: Iterable[str] = (),
        passages: Iterable[object] | None = None,
        history: Iterable[object] = (),
    ) -> Iterator[HopEvent | Answer]:
        """As `ask`, with an event after each hop and the answer last. Stop iterating to cancel."""
        request = Request.of(question, choices=choices, passages=passages, history=history)
        top, clock, loop, answerer = check_top(top), _Clock(), self.loop, self._answerer
        selector, asked = _selector(self.settings.weights_dir), self._analyzed(request)
        summarizer = _summarizer(self.settings) if explain else None
        deadline = Deadline(timeout)
        with clock.stage("retrieve"):
            for round_number, beam in enumerate(loop.gather(asked, deadline), 1):
                yield HopEvent(round_number, _hops(beam.best))

        deadline.check()
        trail = beam.trail()
        with clock.stage("read"):
            if request.choices:
                verdict = choose(answerer, asked.text, trail, request.choices, abstain)
            else:
                verdict = fitted_to_blank(answerer.answer(asked.text, trail, abstain), question)
            reading = verdict.reading
            cited = (
                trail.passages if reading.text else found_so_far(asked.text, trail.passages, reading.steps)
            )
            evidence = selector.select(asked.text, cited, reading.text, reading.values) if cited else ()
        with clock.stage("explain"):
            plan = outline(asked.text, reading.text, cited, evidence, reading.values)
            explanation = _explained(summarizer, plan, trail, verdict) if summarizer else None
        yield Answer(
            **vars(_result(question, beam, top, clock)),
            answer=reading.text,
            kind=reading.kind,
            confidence=verdict.confidence and round(verdict.confidence, 4),
            explanation=explanation.text if explanation else None,
            explanation_kind=explanation.kind if explanation else None,
            triples=explanation.triples if explanation else (),
            evidence=evidence,
            steps=reading.steps,
            values=reading.values,
        )

    @cached_property
    def loop(self) -> Loop:
        return _loop(self.settings)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.corpus, load_embedder(self.settings))

    @cached_property
    def _answerer(self) -> Answerer:
        return Solo(self._own_reader) if self._own_reader is not None else _answerer(self.settings)

    def _analyzed(self, request: Search) -> Question:
        text = blank_as_question(standalone(check_question(request.question), request.history))
        if request.passages is None:
            return Question(text, self.lexicon)
        return Question(text, self.over(own_documents(request.passages), self.settings).lexicon)


def own_documents(passages: Iterable[OwnPassage]) -> list[Document]:
    return [replace(Document.of(p.title, p.text), source=f"passage {n}") for n, p in enumerate(passages, 1)]


class _Clock:
    def __init__(self) -> None:
        self.milliseconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.milliseconds[name] = round(1000 * (time.perf_counter() - start), 1)


_selector, _answerer, _summarizer = cache(EvidenceSelector.load), cache(load_answerer), cache(Summarizer.load)


@cache
def _loop(settings: Settings) -> Loop:
    weights = settings.weights_dir
    # Always in int8, so that every backend and reader finds the same chain.
    reader = load_extractive(settings.model_copy(update={"backend": "ctranslate2"}))
    reviewer = Reviewer.load(weights, load_cross_encoder(settings))
    return Loop(Reranker.load(weights), Judge.load(weights), reader, reviewer, settings.max_hops)


def _explained(summarizer: Summarizer, plan: Outline, trail: Trail, verdict: Verdict) -> Explanation:
    if plan.answer:
        return summarizer.explain(plan)
    return summarizer.excuse(plan, missing(plan.question, trail.passages, verdict.open_question))


def _result(question: str, beam: Beam, top: int, clock: _Clock) -> SearchResult:
    ranked = ((match.passage, score) for match, score in beam.ranking()[:top])
    passages = tuple(RankedPassage(p.id, p.title, p.text, round(score, 4)) for p, score in ranked)
    chain, asked = _hops(beam.best), beam.best.question
    read_as = None if asked.text == check_question(question) else asked.text
    generation = asked.lexicon.corpus.generation
    return SearchResult(
        question, chain, passages, len(chain), generation, clock.milliseconds, read_as=read_as
    )


def _hops(chain: Chain) -> tuple[Hop, ...]:
    found = ((step.candidate.match.passage, step.candidate) for step in chain.steps)
    return tuple(Hop(p.id, p.title, p.text, candidate.query, candidate.via) for p, candidate in found)
