"""`Hoptrail`: a corpus, the loop, a reader and a summarizer behind `ask` and `search`."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

from hoptrail.core.answer import Answer, Hop, HopEvent, RankedPassage, Reading, SearchResult
from hoptrail.core.deadline import Deadline
from hoptrail.core.limits import DEFAULT_TOP, check_question, check_top
from hoptrail.core.settings import PACKAGE_DIR, Settings
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.index.records import read_records
from hoptrail.pipeline import Loop
from hoptrail.reader.evidence import EvidenceSelector
from hoptrail.reader.generative import load_reader, load_scout
from hoptrail.reader.grounding import is_grounded
from hoptrail.reader.protocol import Reader
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.chain import Chain
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.question import Question
from hoptrail.retriever.review import Reviewer
from hoptrail.retriever.scoring import Judge, Reranker
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.runtime.embedder import load_embedder
from hoptrail.summarizer import extractive

SAMPLE_PASSAGES = PACKAGE_DIR / "sample" / "passages.jsonl"


class Hoptrail:
    """Answers questions over one corpus.

    >>> Hoptrail.open().ask("Where was the composer of the opera Rusalka born?").answer
    'Nelahozeves'
    """

    def __init__(self, corpus: Corpus, settings: Settings, reader: Reader | None = None) -> None:
        self.corpus, self.settings, self._own_reader = corpus, settings, reader

    @classmethod
    def open(
        cls, index: str | PathLike[str] | None = None, *, reader: Reader | None = None, **settings: Any
    ) -> Self:
        """Open an index, or the sample corpus. Settings such as `preset="fast"` are keywords."""
        loaded = Settings.load(**settings)
        if index is not None:
            return cls(Corpus.open(Path(index).expanduser()), loaded, reader)
        sample = (replace(document, source="sample corpus") for document in read_records(SAMPLE_PASSAGES))
        return cls(Corpus.in_memory(sample, load_embedder(loaded), "sample"), loaded, reader)

    @classmethod
    def over(cls, documents: Iterable[Document], settings: Settings) -> Self:
        """Search a few documents in memory, with no index."""
        return cls(Corpus.in_memory(documents, load_embedder(settings)), settings)

    def with_loop(self, loop: Loop) -> Self:
        """The same corpus and caches under a variant of the loop."""
        variant = copy(self)
        variant.loop, variant.lexicon = loop, self.lexicon
        return variant

    def search(self, question: str, *, top: int = DEFAULT_TOP, timeout: float | None = None) -> SearchResult:
        """Find the chain of passages that answers the question, and the `top` best passages."""
        asked, top, clock = check_question(question), check_top(top), _Clock()
        loop, lexicon = self.loop, self.lexicon
        with clock.stage("retrieve"):
            *_, beam = loop.gather(Question(asked, lexicon), Deadline(timeout))
        return self._result(question, beam, top, clock)

    def ask(
        self,
        question: str,
        *,
        top: int = DEFAULT_TOP,
        explain: bool = True,
        abstain: bool = True,
        timeout: float | None = None,
    ) -> Answer:
        """Answer with evidence. With `abstain`, an answer that the passages do not state is withheld."""
        *_, answer = self.stream(question, top=top, explain=explain, abstain=abstain, timeout=timeout)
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
    ) -> Iterator[HopEvent | Answer]:
        """As `ask`, with an event after each hop and the answer last. Stop iterating to cancel."""
        asked, top, clock = check_question(question), check_top(top), _Clock()
        loop, lexicon, reader = self.loop, self.lexicon, self._reader
        selector, deadline = _selector(self.settings.weights_dir), Deadline(timeout)
        with clock.stage("retrieve"):
            for round_number, beam in enumerate(loop.gather(Question(asked, lexicon), deadline), 1):
                yield HopEvent(round_number, _hops(beam.best))

        deadline.check()
        passages = beam.best.passages
        with clock.stage("read"):
            reading = reader.read(asked, passages) if passages else _NO_READING
            if reading.text is None or (abstain and not is_grounded(reading, passages)):
                reading = _NO_READING
            evidence = selector.select(asked, passages, reading.text) if reading.text else ()
        with clock.stage("explain"):
            explanation = extractive.explain(asked, reading.text, evidence) if explain else None
        yield Answer(
            **vars(self._result(question, beam, top, clock)),
            answer=reading.text,
            kind=reading.kind,
            confidence=round(reading.confidence * beam.confidence, 4),
            explanation=explanation,
            evidence=evidence,
        )

    @cached_property
    def loop(self) -> Loop:
        reranker, judge, reviewer = _scorers(self.settings)
        return Loop(
            reranker, judge, self._own_reader or load_scout(self.settings), reviewer, self.settings.max_hops
        )

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.corpus, load_embedder(self.settings))

    @cached_property
    def _reader(self) -> Reader:
        return self._own_reader or load_reader(self.settings)

    def _result(self, question: str, beam: Beam, top: int, clock: "_Clock") -> SearchResult:
        ranked = ((match.passage, score) for match, score in beam.ranking()[:top])
        passages = tuple(RankedPassage(p.id, p.title, p.text, round(score, 4)) for p, score in ranked)
        chain = _hops(beam.best)
        return SearchResult(question, chain, passages, len(chain), self.corpus.generation, clock.milliseconds)


class _Clock:
    def __init__(self) -> None:
        self.milliseconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.milliseconds[name] = round(1000 * (time.perf_counter() - start), 1)


_NO_READING = Reading(None, "none", 0.0)
_selector = cache(EvidenceSelector.load)


@cache
def _scorers(settings: Settings) -> tuple[Reranker, Judge, Reviewer]:
    weights = settings.weights_dir
    return Reranker.load(weights), Judge.load(weights), Reviewer.load(weights, load_cross_encoder(settings))


def _hops(chain: Chain) -> tuple[Hop, ...]:
    found = ((step.candidate.match.passage, step.candidate) for step in chain.steps)
    return tuple(Hop(p.id, p.title, p.text, candidate.query, candidate.via) for p, candidate in found)
