"""Gathering every row of a table, or every passage of a list, that a question asks for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from hoptrail.core.passage import Passage
from hoptrail.core.text import STEP_NUMBER, WORD, split_sentences, term, terms
from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.index.formats.cutting import LONGEST_LEAD_IN, PRONOUN
from hoptrail.index.formats.tables.cells import Kind, kind
from hoptrail.index.titles import is_from_file
from hoptrail.question.analysis import analyze
from hoptrail.question.attributes import terms_for_column
from hoptrail.retriever.conditions import Conditions, find_conditions
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import Question
from hoptrail.retriever.rows import Numbered, StoredRow, StoredTable, joined, place_of, read_table

_ANCHORS, _OTHER_TABLE_HITS, _MOST_OTHER_TABLES, _MOST_LIST_PASSAGES = 3, 60, 4, 50
_LONGEST_ITEM, _FEWEST_BARE_ITEMS, _SYNONYM_COSINE = 120, 3, 0.45
# A question with more words that a table or list does not account for is about something else.
_MOST_UNKNOWN_WORDS = 3
_AGGREGATES = (
    "total|sum|combined|altogether|average|mean|median|most|least|fewest|highest|lowest|largest|smallest"
    "|biggest|greatest|longest|shortest|oldest|youngest|newest|earliest|latest|cheapest|maximum|minimum"
    "|heaviest|lightest|tallest|fastest|slowest"
)
_AGGREGATE = re.compile(rf"\b(?:{_AGGREGATES})\b|\b(?:first|last)\W*$", re.IGNORECASE)
_ORDER_IN_TIME = re.compile(r"\b(?:first|last)(?=\W*$)|(?<=most )recent(?:ly)?\b", re.IGNORECASE)
_COUNT = re.compile(r"\b(?:how many|(?:the|total) number of|list|count)\b", re.IGNORECASE)
_PLURAL = re.compile(r"\b(?:all|every(?:one|thing)?|each)\b|^(?:who|what) (?:are|were) the\b", re.IGNORECASE)
# These words narrow no set, whatever its members are.
_NEUTRAL = frozenset(
    terms(
        f"""{_AGGREGATES} list count all every number amount name show give tell please across overall
        different people person everyone everything staff employee member row record entry item thing
        table sheet file work belong based located include contain exist make made place got"""
    )
)
_ABSENT = re.compile(r"[\W0]*|no|none|false|n/a", re.IGNORECASE)


@dataclass(frozen=True)
class PassageSet:
    passages: tuple[Passage, ...]
    """They are in the document's order. There are none if no row meets all of the conditions."""
    numbers: tuple[int, ...]
    """Identical rows are each in `passages`, and share one number."""
    conditions: tuple[tuple[str, str], ...]
    """Each header and value that the rows were chosen by. A band's header is empty."""
    complete: bool
    """Whether these are all of the members that the question asks for, and no others."""


def find_set(question: Question, ranking: Sequence[Match]) -> PassageSet | None:
    """Gather the set that a question asks for from the best-ranked table or list, if it asks for one."""
    tried: set[str] = set()
    for match in ranking[:_ANCHORS]:
        passage, found = match.passage, None
        if passage.row and passage.row.rows > 1 and passage.row.table not in tried:
            tried.add(passage.row.table)
            ranked = [m for m in ranking if m.passage.row and m.passage.row.table == passage.row.table]
            found = _table_set(question, [(m.number, m.passage) for m in ranked])
        elif not passage.row and "\n\n" in passage.text and is_from_file(passage):
            found = _list_set(question, match)
        if found:
            return found
    return None


def _passage_set(
    parts: Sequence[Numbered], conditions: tuple[tuple[str, str], ...], complete: bool
) -> PassageSet:
    return PassageSet(tuple(p for _, p in parts), tuple(n for n, _ in parts), conditions, complete)


def _says_so(text: str) -> bool:
    return any(cue.search(text) for cue in (_COUNT, _PLURAL, _AGGREGATE))


def _table_set(question: Question, ranked: Sequence[Numbered]) -> PassageSet | None:
    if not _asks_for_rows(question, joined(ranked)):
        return None
    table, heading = read_table(question.lexicon.corpus, ranked, question.terms), ranked[0][1].heading
    if any(len(label) > 1 and set(label) <= set(question.terms) for label in map(terms, table.totals)):
        return None  # the table states the total that is asked for
    conditions = find_conditions(question.text, (row.cells for row in table.rows))
    unknown = _unknown_words(question, conditions, table, heading)
    members = [row for row in table.rows if conditions.admit(row.cells)]
    if not table.rows or len(unknown) > min(_MOST_UNKNOWN_WORDS, len(question.terms) / 2):
        return None
    others = _other_tables(question, ranked[0][1], table, conditions)
    complete = (
        table.has_all(conditions)
        and conditions.are_exact
        and not (unknown or others or _may_ask_for_filled_cells(question, conditions, table, members))
        and len(members) == sum(conditions.nearly_admit(row.cells) for row in table.rows)
    )
    # Another file may as well be an older copy as a further part.
    for other in [found for found in others if found[0][1].source == ranked[0][1].source][
        :_MOST_OTHER_TABLES
    ]:
        rows = read_table(question.lexicon.corpus, other, question.terms).rows
        rows = [row for row in rows if conditions.admit(row.cells)]
        members = [*rows, *members] if other[0][0] < ranked[0][0] else [*members, *rows]
    if len(members) < 2 and not _COUNT.search(question.text):
        return None  # the average or the largest of one row's cells needs no set
    return _passage_set([part for row in members for part in row.parts], conditions.pairs(), complete)


def _asks_for_rows(question: Question, ranked: Sequence[StoredRow]) -> bool:
    """Without a word such as "all" or "total", it takes several rows that match equally."""
    conditions = find_conditions(question.text, (row.cells for row in ranked))
    are_several = bool(conditions.values) and sum(conditions.admit(row.cells) for row in ranked) > 1
    return are_several or _says_so(question.text)


def _unknown_words(question: Question, conditions: Conditions, table: StoredTable, heading: str) -> list[str]:
    """List the question's words that the table does not account for. Any may be a condition."""
    samples = {header: text for row in reversed(table.rows) for (header, _), text in row.cells.items()}
    known = _NEUTRAL.union(terms(heading), *map(terms_for_column, samples))
    known |= set(terms(" ".join(_ORDER_IN_TIME.findall(question.text))))
    amounts = " ".join(
        header for header, text in samples.items() if kind(text) in (Kind.AMOUNT, Kind.MEASURE)
    )
    embedder = question.lexicon.embedder
    measured = embedder.word_vectors[[embedder.row(word) for word in WORD.findall(amounts)]]

    def names_amount(word: str) -> bool:
        """An amount may be called "pay" where its header is "Salary", or a verb: "earns the most"."""
        cosines = measured @ embedder.word_vectors[embedder.row(word)]
        is_verb = bool(amounts) and any(f"{word} the {end}" in question.text for end in ("most", "least"))
        return word.islower() and (is_verb or cosines.max(initial=0) >= _SYNONYM_COSINE)

    unknown = [word for word in conditions.other_words if not (terms(word) and known.issuperset(terms(word)))]
    synonym = next(filter(names_amount, unknown), None) if _AGGREGATE.search(question.text) else None
    is_named = not set(terms(amounts)).isdisjoint(set(question.terms) - _NEUTRAL)
    return [word for word in unknown if word != synonym or is_named]


def _may_ask_for_filled_cells(
    question: Question, conditions: Conditions, table: StoredTable, members: Sequence[StoredRow]
) -> bool:
    """Say whether it names a column that some rows leave empty, as in "How many staff have a phone?"."""
    said = set(map(term, conditions.other_words)) - _NEUTRAL
    columns = {column for row in table.rows for column in row.cells} - conditions.values.keys()
    named = [column for column in columns if said.intersection(terms(column[0]))]
    has_gaps = any(_ABSENT.fullmatch(row.cells.get(column, "")) for row in members for column in named)
    return has_gaps and not _AGGREGATE.search(question.text)


def _other_tables(
    question: Question, anchor: Passage, table: StoredTable, conditions: Conditions
) -> list[list[Numbered]]:
    """Find matching rows in other tables that have much the same headers, and that the question may mean."""
    corpus = question.lexicon.corpus
    headers = {header for row in table.rows for header, _ in row.cells}
    values = {word for _, value in conditions.pairs() for word in terms(value)}
    own = {number for row in table.rows for number, _ in row.parts}
    header_terms = {word for header in headers for word in terms(header)}
    query = Query(tuple((word, 1.0) for word in sorted(header_terms)[:30] + sorted(values)))
    hits = [n for n in corpus.search(query, len(own) + _OTHER_TABLE_HITS) if n not in own]
    chosen_by = set(question.terms).intersection(terms(anchor.heading)) - values - header_terms - _NEUTRAL
    found = defaultdict(list)
    for number in hits[:_OTHER_TABLE_HITS]:
        passage = corpus.passages[number]
        if passage.row and passage.row.table != place_of(anchor).table:
            cells = joined([(number, passage)])[0].cells
            theirs = {header for header, _ in cells}
            is_alike = 3 * len(headers & theirs) >= 2 * max(len(headers), len(theirs))
            if is_alike and conditions.admit(cells) and chosen_by.issubset(terms(passage.heading)):
                found[passage.row.table].append((number, passage))
    return list(found.values())


def _list_set(question: Question, match: Match) -> PassageSet | None:
    """Gather a list that has a lead-in, or a section that is nothing but short items."""
    corpus, passage = question.lexicon.corpus, match.passage
    unknown = set(question.terms) - _NEUTRAL - set(terms(passage.heading))
    is_asked = _says_so(question.text)
    parts, is_whole = _run(corpus, match.number, by_lead_in=True)
    paragraphs = [paragraph for _, part in parts for paragraph in part.text.split("\n\n")]
    lead_ins = [p[slice(*split_sentences(p)[-1])] for p in paragraphs[:-2] if p.endswith(":")]
    lead_ins += [parts[1][1].text.partition("\n\n")[0]] if len(parts) > 1 else []
    after = parts[-1][0] + 1
    following = corpus.passages[after] if after < len(corpus.passages) else None
    if len(parts) == 1 and following and following.row and following.source == passage.source:
        return None  # the lead-in may be the table's
    if lead_ins:
        lead_in = min(lead_ins, key=lambda sentence: len(unknown.difference(terms(sentence))))
        unknown -= set(terms(lead_in))
        is_whole &= len(lead_in) <= LONGEST_LEAD_IN  # a longer one is not repeated
    elif (
        is_asked and len(paragraphs) >= _FEWEST_BARE_ITEMS and max(map(len, paragraphs)) <= _LONGEST_ITEM
    ) or (analyze(question.text).is_how_to and any(map(STEP_NUMBER.match, paragraphs))):
        parts, is_whole = _run(corpus, match.number, by_lead_in=False)
    else:
        return None
    # A question that names an item is about that item.
    names_item = not unknown.isdisjoint(word for _, part in parts for word in terms(part.text))
    is_about_it = len(unknown) <= min(_MOST_UNKNOWN_WORDS, len(question.terms) / 2)
    if not is_about_it or (not is_asked and (names_item or len(parts) == 1)):
        return None
    is_exact = not unknown and find_conditions(question.text, ()).are_exact
    return _passage_set(parts, (), is_whole and is_exact)


def _run(corpus: Corpus, start: int, by_lead_in: bool) -> tuple[list[Numbered], bool]:
    """Gather the passages of a section on both sides of one, and say whether none is missing."""

    def continues(first: Passage, second: Passage) -> bool:
        lead_in, _, items = second.text.partition("\n\n")
        is_repeated = bool(items) and f"{lead_in}\n\n" in f"{first.text}\n\n" and not PRONOUN.match(items)
        is_together = (first.source, first.section) == (second.source, second.section)
        return is_together and not (first.row or second.row) and (is_repeated or not by_lead_in)

    def follows(number: int) -> bool:
        return continues(corpus.passages[number - 1], corpus.passages[number])

    before = [*takewhile(follows, range(start, 0, -1)[:_MOST_LIST_PASSAGES])]
    after = [*takewhile(follows, range(start + 1, len(corpus.passages))[:_MOST_LIST_PASSAGES])]
    span = range(start - len(before), start + len(after) + 1)
    numbers = corpus.live(span)
    return [(n, corpus.passages[n]) for n in numbers], len(numbers) == len(span) <= _MOST_LIST_PASSAGES
