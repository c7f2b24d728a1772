"""BM25 through tantivy. It sees analyzed terms only, so a user's text is never query syntax."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import tantivy
from tantivy import Occur

from hoptrail.core.identifiers import exact_terms
from hoptrail.core.passage import Passage
from hoptrail.core.text import terms
from hoptrail.index.scope import Scope

Terms = tuple[tuple[str, float], ...]
Analyzed = tuple[str, str]
"""The terms of a passage's title and of its text, with spaces between."""

_WRITER_BYTES = 400_000_000
# Looking up one number costs about as much as scanning a hundred in their column.
_SHORT_RANGE_SHARE = 0.01


@dataclass(frozen=True, slots=True)
class Query:
    """Rank by weighted terms, among the passages that have any given `phrase` and are `within`."""

    terms: Terms = ()
    phrase: tuple[str, ...] = ()
    within: tuple[int, ...] = ()
    scope: Scope | None = None
    """Unlike `within`, it makes no passage a hit that has none of the terms."""


def analyzed(passage: Passage) -> Analyzed:
    body = " ".join(filter(None, (*passage.context, passage.date, passage.section, passage.text)))
    return " ".join(terms(passage.title)), " ".join([*terms(body), *exact_terms(passage)])


def write_bm25(passages: Iterable[Analyzed], folder: Path | None, first: int = 0) -> tantivy.Index:
    """Index the passages under numbers from `first`, in memory or after those that a folder has."""
    schema = tantivy.SchemaBuilder()
    schema.add_integer_field("number", indexed=True, fast=True)  # deleting by term needs a signed field
    schema.add_text_field("title", tokenizer_name="whitespace", index_option="freq")
    schema.add_text_field("all", tokenizer_name="whitespace")
    index = tantivy.Index(schema.build(), str(folder) if folder else None)
    index.config_reader("manual")
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    for number, (title, body) in enumerate(passages, first):
        document = tantivy.Document()
        document.add_integer("number", number)
        document.add_text("title", title)
        document.add_text("all", title)
        document.add_text("all", body)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    return index


class Bm25:
    def __init__(self, index: tantivy.Index) -> None:
        index.config_reader("manual")
        self._schema, self._searcher = index.schema, index.searcher()

    @classmethod
    def open(cls, folder: Path) -> Self:
        # tantivy takes a lock file beside its data, and readers must not write into an index.
        with tempfile.TemporaryDirectory(prefix="hoptrail-", ignore_cleanup_errors=True) as scratch:
            (links := Path(scratch, "links")).mkdir()
            for file in folder.resolve().iterdir():
                (links / file.name).symlink_to(file)
            opened = cls(tantivy.Index.open(str(links)))
            # Its watcher thread may yet write that lock, which would race with the clean-up.
            links.rename(Path(scratch, "closed"))
            return opened

    def count(self) -> int:
        return self._searcher.num_docs

    def frequency(self, term: str) -> int:
        """The number of passages that have the term."""
        return self._searcher.doc_freq("all", term)

    def search(self, query: Query, limit: int) -> list[int]:
        clauses = [
            (Occur.Should, tantivy.Query.boost_query(self._term(field, term), weight))
            for term, weight in query.terms
            for field in ("all", "title")
        ]
        if len(query.phrase) > 1:
            clauses.append((Occur.Must, tantivy.Query.phrase_query(self._schema, "all", list(query.phrase))))
        elif query.phrase:
            clauses.append((Occur.Must, self._term("all", query.phrase[0])))
        if query.within:
            clauses.append((Occur.Must, tantivy.Query.term_set_query(self._schema, "number", query.within)))
        wanted = tantivy.Query.boolean_query(clauses)
        if query.scope:
            wanted = tantivy.Query.boolean_query(
                [(Occur.Must, wanted), (Occur.Must, self._inside(query.scope))]
            )
        hits = self._searcher.search(wanted, limit, count=False).hits
        numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
        ranked = sorted((-score, int(number or 0)) for (score, _), number in zip(hits, numbers, strict=True))
        return [number for _, number in ranked]

    def _inside(self, scope: Scope) -> tantivy.Query:
        ranges, rest = scope.clauses
        between = partial(tantivy.Query.range_query, self._schema, "number", tantivy.FieldType.Integer)
        short = _SHORT_RANGE_SHARE * self.count()
        parts = [between(start, end - 1, use_inverted_index=end - start < short) for start, end in ranges]
        parts += [tantivy.Query.term_set_query(self._schema, "number", rest)] if rest else []
        either = tantivy.Query.boolean_query([(Occur.Should, part) for part in parts])
        return tantivy.Query.const_score_query(either, 0.0)

    def _term(self, field: str, term: str) -> tantivy.Query:
        return tantivy.Query.term_query(self._schema, field, term, index_option="freq")
