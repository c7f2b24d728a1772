"""BM25 through the Lucene that Pyserini ships. A passage's number is its Lucene document number."""

import threading
import weakref
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from hoptrail.core.errors import UnusableIndexError
from hoptrail.index.bm25 import Analyzed, Query
from hoptrail.index.scope import Scope

_BUFFER_MEGABYTES = 256.0
# pyjnius binds a method to whichever object it was last looked up on, in any thread.
_TURN = threading.RLock()


@cache
def start_java() -> Any:
    try:
        import jnius_config

        if not jnius_config.vm_running:
            jnius_config.add_options("-Xrs")  # signals stay Python's
        from pyserini.pyclass import autoclass
    except Exception as error:  # without Java, pyjnius raises a plain exception
        raise UnusableIndexError(
            f"The pyserini engine cannot start ({error}). Run `pip install 'hoptrail[pyserini]'`, "
            "and set JAVA_HOME to Java 21."
        ) from None
    return autoclass


@cache
def _java(name: str) -> Any:
    return start_java()(name if name.startswith("java.") else f"org.apache.lucene.{name}")


def write_lucene(passages: Iterable[Analyzed], first: int, folder: Path) -> None:
    from jnius import JavaException

    config = _java("index.IndexWriterConfig")(_java("analysis.core.WhitespaceAnalyzer")())
    config.setRAMBufferSizeMB(_BUFFER_MEGABYTES)
    config.setMergePolicy(_java("index.LogByteSizeMergePolicy")())  # the default would reorder documents
    unstored, text = _java("document.Field$Store").NO, _java("document.TextField")
    fields = [
        _java("document.StringField")("number", "", unstored),
        text("title", "", unstored),
        text("all", "", unstored),
    ]
    document = _java("document.Document")()
    for field in fields:
        document.add(field)
    try:
        writer = _java("index.IndexWriter")(_directory(folder), config)
        try:
            for number, (title, body) in enumerate(passages, first):
                # No term has a capital, so no phrase runs from the title into the text.
                for field, value in zip(fields, (str(number), title, f"{title} X {body}"), strict=True):
                    field.setStringValue(value)
                writer.addDocument(document)
            writer.commit()
        finally:
            writer.rollback()  # closes it, and loses nothing that is committed
    except JavaException as error:
        raise OSError(error.innermessage) from None


class Lucene:
    def __init__(self, folder: Path) -> None:
        with _TURN:
            reader = _java("index.DirectoryReader").open(_directory(folder))
            weakref.finalize(self, _close, reader)
            self._searcher = _java("search.IndexSearcher")(reader.getContext())
            self._count = int(reader.numDocs())

    def count(self) -> int:
        return self._count

    def search(self, query: Query, limit: int) -> list[int]:
        with _TURN:
            return self._search(query, limit)

    def _search(self, query: Query, limit: int) -> list[int]:
        builder, occur = _java("search.BooleanQuery$Builder")(), _java("search.BooleanClause$Occur")
        for term, weight in query.terms:
            for field in ("all", "title"):
                matching = _java("search.TermQuery")(_java("index.Term")(field, term))
                builder.add(_java("search.BoostQuery")(matching, float(weight)), occur.SHOULD)
        if query.phrase:
            builder.add(_java("search.PhraseQuery")("all", *query.phrase), occur.MUST)
        if query.within:
            numbers = _java("java.util.ArrayList")()
            for number in query.within:
                numbers.add(_java("util.BytesRef")(str(number).encode()))
            builder.add(_java("search.TermInSetQuery")("number", numbers), occur.FILTER)
        wanted = builder.build()
        top = (
            self._top_inside(query.scope, wanted, limit)
            if query.scope
            else self._searcher.search(wanted, limit)
        )
        return [int(hit.doc) for hit in top.scoreDocs]

    def _top_inside(self, scope: Scope, query: Any, limit: int) -> Any:
        """Score only some ranges of documents, which takes no clause however many there are."""
        collector = _java("search.TopScoreDocCollector").create(limit, limit)
        weight = self._searcher.createWeight(self._searcher.rewrite(query), collector.scoreMode(), 1.0)
        for leaf in self._searcher.getIndexReader().leaves().toArray():
            first, size = leaf.docBase, leaf.reader().maxDoc()
            starts, ends = (scope.starts - first).clip(0, size), (scope.ends - first).clip(0, size)
            ranges = np.column_stack([starts, ends])[starts < ends].tolist()
            if ranges and (scorer := weight.bulkScorer(leaf)):
                hits = collector.getLeafCollector(leaf)
                for start, end in ranges:
                    scorer.score(hits, None, start, end)
        return collector.topDocs()


def _close(reader: Any) -> None:
    with _TURN:
        reader.close()


def _directory(folder: Path) -> Any:
    return _java("store.FSDirectory").open(_java("java.io.File")(str(folder.resolve())).toPath())
