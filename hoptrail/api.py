"""`Hoptrail`: a corpus, the loop, a reader and a summarizer behind `ask` and `search`."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from hoptrail.core.answer import Answer, HopEvent, SearchResult
from hoptrail.core.deadline import Deadline, Stopwatch
from hoptrail.core.limits import DEFAULT_TOP, check_top
from hoptrail.core.request import OwnPassage, Request, Search
from hoptrail.core.settings import PACKAGE_DIR, Settings
from hoptrail.core.trail import Retrieval
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.index.sources import read_documents
from hoptrail.pipeline import Pipeline
from hoptrail.question.rewriting import rewritten
from hoptrail.reader.protocol import Reader
from hoptrail.retriever.acronyms import expanded
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.loop import Loop
from hoptrail.retriever.question import Question
from hoptrail.retriever.results import hops, retrieval
from hoptrail.retriever.review import CrossEncoderReranker
from hoptrail.retriever.scoring import ChainScorer, Reranker
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.runtime.embedder import load_embedder
from hoptrail.runtime.encoder import load_encoder

SAMPLE = "sample"
SAMPLE_PASSAGES = PACKAGE_DIR / SAMPLE / "passages.jsonl"

Paths = Iterable[str | PathLike[str]] | str | PathLike[str]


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
            return cls(Corpus.open(Path(index), loaded), loaded, reader)
        return cls.sample(loaded, reader)

    @classmethod
    def sample(cls, settings: Settings, reader: Reader | None = None) -> Self:
        sample = (replace(document, source="sample corpus") for document in read_documents([SAMPLE_PASSAGES]))
        return cls(Corpus.in_memory(sample, load_embedder(settings), SAMPLE), settings, reader)

    @classmethod
    def over(cls, documents: Iterable[Document], settings: Settings, paths: Sequence[Path] = ()) -> Self:
        """Search a few documents in memory, with no index. `paths` are where they were read from."""
        return cls(Corpus.in_memory(documents, load_embedder(settings), paths=paths), settings)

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
        within: Paths = (),
    ) -> SearchResult:
        """Find the chain of passages that answers the question, and the `top` best passages."""
        request = Search.of(question, passages=passages, history=history, within=_names(within))
        return self.retrieve(request, top, timeout).result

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
        within: Paths = (),
    ) -> Answer:
        """Answer with evidence. With `abstain`, there is no answer where the corpus seems to lack it.

        The answer is one of `choices`, if there are any. `passages` (strings, or objects with `title` and
        `text`) are searched instead of the corpus. `history` has earlier answers, or pairs of strings.
        `within` has the only files and folders to search.
        """
        forms: dict[str, Any] = {
            "choices": choices,
            "passages": passages,
            "history": history,
            "within": within,
        }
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
        within: Paths = (),
    ) -> Iterator[HopEvent | Answer]:
        """As `ask`, with an event after each hop and the answer last. Stop iterating to cancel."""
        request = Request.of(
            question, choices=choices, passages=passages, history=history, within=_names(within)
        )
        for event in self.answering(request, top, explain, abstain, timeout):
            if isinstance(event, HopEvent) or event.explanation_kind or not explain:
                yield event

    def searching(
        self, request: Search, top: int = DEFAULT_TOP, timeout: float | None = None
    ) -> Iterator[HopEvent | Retrieval]:
        """Each hop, then what the loop found."""
        yield from self._searching(request, check_top(top), self.loop, Deadline(timeout))

    def retrieve(self, request: Search, top: int = DEFAULT_TOP, timeout: float | None = None) -> Retrieval:
        *_, found = self.searching(request, top, timeout)
        assert isinstance(found, Retrieval)
        return found

    def answering(
        self, request: Request, top: int, explain: bool, abstain: bool, timeout: float | None = None
    ) -> Iterator[HopEvent | Answer]:
        """Each hop, then the answer, then with `explain` the same with its explanation."""
        pipeline, loop = Pipeline.load(self.settings, explain, self._own_reader), self.loop
        deadline = Deadline(timeout)  # loading the models does not count
        for event in self._searching(request, check_top(top), loop, deadline):
            if isinstance(event, HopEvent):
                yield event
            else:
                yield from pipeline.answer(event, request.choices, abstain, deadline)

    def load_models(self, explain: bool = True) -> None:
        """Now, so that the first question does not wait for them."""
        load_encoder(self.corpus.embedder, self.settings)
        self.ask("Who is ready?", passages=["Hoptrail is ready."], explain=explain, abstain=False)

    @cached_property
    def loop(self) -> Loop:
        return _loop(self.settings)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.corpus, self.settings)

    def _searching(
        self, request: Search, top: int, loop: Loop, deadline: Deadline
    ) -> Iterator[HopEvent | Retrieval]:
        text, lexicon = rewritten(request.question, request.history), self._lexicon_for(request)
        question, watch = Question(expanded(text, lexicon), lexicon), Stopwatch()
        for round_number, beam in enumerate(loop.gather(question, deadline), 1):
            yield HopEvent(round_number, hops(beam.best))
        deadline.check()
        found = retrieval(request.question, beam, top)
        yield replace(found, result=replace(found.result, timings_ms={"retrieve": watch.milliseconds}))

    def _lexicon_for(self, request: Search) -> Lexicon:
        """Return the lexicon of the corpus that a request searches."""
        if request.passages is not None:
            return self.over(own_documents(request.passages), self.settings).lexicon
        return self.lexicon.within(request.within)


def own_documents(passages: Iterable[OwnPassage]) -> list[Document]:
    return [replace(Document.of(p.title, p.text), source=f"passage {n}") for n, p in enumerate(passages, 1)]


def _names(paths: Paths) -> list[object]:
    """Take one path as a list of one. Whatever is no path is left for the request to refuse."""
    several = [paths] if isinstance(paths, str) or not isinstance(paths, Iterable) else paths
    return [fspath(path) if isinstance(path, PathLike) else path for path in several]


@cache
def _loop(settings: Settings) -> Loop:
    weights = settings.weights_dir
    reviewer = CrossEncoderReranker.load(weights, load_cross_encoder(weights, settings))
    return Loop(Reranker.load(weights), ChainScorer.load(weights), reviewer, settings.max_hops)
