"""Answers over a table of records: comparing named rows, and listing, counting or ranking a gathered set."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from hoptrail.compute.tables.calculations import (
    Computation,
    amounts,
    average,
    computed,
    difference,
    listed,
    total,
)
from hoptrail.compute.tables.cells import Cell, Row
from hoptrail.compute.tables.columns import DATES, DOWNWARD, NUMBERS, Columns
from hoptrail.core.answer import GatheredSet
from hoptrail.core.quantities import COUNT, unit_named, written
from hoptrail.core.text import YEAR, terms, words
from hoptrail.index.formats.tables.cells import Kind
from hoptrail.question.analysis import AnalyzedQuestion
from hoptrail.question.answer_type import AnswerType
from hoptrail.question.attributes import terms_for_column
from hoptrail.question.wording import COMPARING, FEWER, MORE, NEGATION, Unsure, any_of, has, without

_ORDER = rf"{COMPARING}|\bm(?:ax|in)imum\b"
_SUPERLATIVE = r"\b(?:\w{3,}est|(?<!at )(?:most|least)|m(?:ax|in)imum)\b|\b(?:first|last)\W*$"
_AVERAGE, _TOTAL = any_of("average mean"), any_of("total sum combined altogether overall in_all")
_COUNT = r"\b(?:how many|number of|count(?: the)?) (?:different |distinct )?(\w+)"
_WHOLE_LIST = r"^(?:list|name all|(?:show|give)(?: me)? all|(?:who|what) are all)\b"
_IDLE = frozenset(terms("date time one person days get come came"))


def compare_named_rows(question: AnalyzedQuestion, rows: Sequence[Row]) -> Computation | None:
    """Answer "Who joined first, Tom or Cy?", "Did Tom join before Cy?" and "How much older is Tom?"."""
    is_gap = has(r"^how (?:much|many days|long)\b", question.text)
    if not (question.is_side_by_side or is_gap) or has(NEGATION, question.text):
        return None
    named, said = _named_rows(question.text, rows)
    table = Columns(said, named)
    if len(named) < 2 or not has(_ORDER, said) or not (header := table.measure()):
        return None
    # "Which boat" says what the rows are, and nothing of what to compare.
    rest = without(rf"^ ?(?:which|what) \w+|\bhow long\b|{_ORDER}", said)
    cells = table.cells(header)
    if len(cells) < len(named) or not (terms_for_column(header) | _IDLE).issuperset(terms(rest)):
        return None
    if is_gap:
        return _days_between(cells) if table.kinds[header] in DATES else difference(cells)
    first, working = table.ranked(header)
    if question.answer_type is AnswerType.YES_OR_NO:
        return computed("yes" if first == cells[:1] else "no", cells, working) if len(cells) == 2 else None
    return None if first[1:] else computed(first[0].row_name, cells, working)


def compute_over_set(
    question: AnalyzedQuestion, gathered: GatheredSet, members: Sequence[Row], seen: Sequence[Row]
) -> Computation | None:
    """Raise `Unsure` if the question needs all of the rows and they may not be these."""
    if question.is_side_by_side or question.answer_type is AnswerType.EXPLANATION:
        return None
    text = question.text
    for _, value in gathered.conditions:
        text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "_", text, flags=re.IGNORECASE)
    table = Columns(text, members or seen, gathered.conditions)
    counted, summed = has(_COUNT, text), has(f"{_AVERAGE}|{_TOTAL}", text)
    is_ranking = bool(has(_SUPERLATIVE, text) and has(_ORDER, text))
    measure = table.measure() if is_ranking else table.named(text, NUMBERS) if summed else None
    has_total_row = any(row.is_total and row.cell(measure or "") for row in seen)
    if has_total_row and not (is_ranking or gathered.conditions or has(_AVERAGE, text)):
        return None
    noun = counted[1] if counted and not (is_ranking or measure) and _are_rows(counted[1], table) else None
    if not gathered.complete:
        if noun or measure or has(_WHOLE_LIST, text):
            raise Unsure
        return None
    if noun:
        return _count(noun, table) if members else _count_of_none(table)
    if not members:
        return None
    if is_ranking:
        return _best(question, table, measure)
    if measure:
        return (average if has(_AVERAGE, text) else total)(table.cells(measure))
    is_other = counted or summed or has(r"\b(?:how|median)\b", text) or question.names_calculation
    return None if is_other else _list(question, table)


def _named_rows(text: str, rows: Sequence[Row]) -> tuple[list[Row], str]:
    """Return the rows that a text names, in its order, and its other words."""
    said = f" {' '.join(words(text))} "
    names = {row: f" {' '.join(words(row.name.text))} " for row in rows if row.name and terms(row.name.text)}
    found = sorted((row for row in names if names[row] in said), key=lambda row: said.index(names[row]))
    rest, named = said, list[Row]()
    for row in sorted(found, key=lambda row: -len(names[row])):
        if names[row] in rest:
            rest = rest.replace(names[row], " ")
            named.append(row)
    is_ambiguous = any(names[row] == names[other] for row in named for other in found if other is not row)
    return ([] if is_ambiguous else [row for row in found if row in named]), rest


def _days_between(cells: Sequence[Cell]) -> Computation | None:
    days = [cell.date.low for cell in cells if cell.date and cell.date.low == cell.date.high]
    if not len(days) == len(cells) == 2:
        return None
    text = f"{abs(days[0] - days[1]):,} days"
    return computed(text, cells, f"The dates are {text} apart.")


def _are_rows(noun: str, table: Columns) -> bool:
    """Say whether "how many" of these counts rows. Days or seats are an amount that a cell states."""
    is_named = any((cell.header, cell.text) in table.conditions for cell in table.cells(None)[:1])
    is_stated = table.named(f"{noun} quantity", NUMBERS) or any(map(YEAR.search, table.kinds))
    return not (unit_named(noun) or is_stated or (is_named and len(table.rows) == 1))


def _count(noun: str, table: Columns) -> Computation:
    header, cells = table.named(noun), table.cells(None)
    working = f"Rows {table.scope}: {len(cells):,}."
    if header and header != cells[0].header and table.kinds[header] is Kind.TEXT:
        cells = list({cell.text: cell for cell in table.cells(header)}.values())
        working = f"Different values of {header} in the rows {table.scope}: {len(cells):,}."
    return computed(str(len(cells)), cells, working, [cell.text for cell in cells])


def _count_of_none(table: Columns) -> Computation:
    """Cite a row for each condition, since no row meets them together."""
    cells = {(cell.header, cell.text): cell for row in table.rows for cell in row.cells}
    cited = [cells[pair] for pair in table.conditions if pair in cells] or table.cells(None)[:1]
    return computed("0", cited, f"There is no row {table.scope}.")


def _list(question: AnalyzedQuestion, table: Columns) -> Computation | None:
    header = table.named(" ".join(question.focus[:1])) or table.named(table.text)
    if not header and not has(rf"^(?:who|which|what (?!is|was)|name|show|give)|{_WHOLE_LIST}", table.text):
        return None
    cells = table.cells(header)
    items = list(dict.fromkeys(cell.text for cell in cells))
    return listed(items, cells, f"Rows {table.scope}: {len(table.rows):,}.") if items else None


def _best(question: AnalyzedQuestion, table: Columns, measure: str | None) -> Computation | None:
    """Give the row that comes first, or what is asked of it."""
    header = table.named(" ".join(question.focus[:1]), (Kind.TEXT, Kind.CODE, *DATES))
    header = None if header == measure else header
    groups = [cell.text for cell in table.cells(header)]
    is_dated = measure and table.kinds[measure] in DATES
    is_by_group = not is_dated and (not measure or has(f"{_TOTAL}|{_AVERAGE}|{MORE}|{FEWER}", table.text))
    if header and is_by_group and len(set(groups)) < len(groups):
        return _best_group(table, header, measure)
    if not measure:
        raise Unsure
    first, working = table.ranked(measure)
    cited = list(dict.fromkeys([*first, *table.cells(measure)]))
    names_measure = table.named(without(_ORDER, table.text)) == measure
    asks_value = names_measure and has(r"^(?:what(?: is| was|['’]s)|the|\w+est)\b", table.text)
    if not header and (asks_value or question.answer_type in (AnswerType.NUMBER, AnswerType.DATE)):
        return (
            computed(first[0].text, cited, working) if names_measure or not has("many", table.text) else None
        )
    winners = Columns(table.text, [row for row in table.rows if row.cell(measure) in first])
    names = list(dict.fromkeys(cell.text for cell in winners.cells(header)))
    return listed(names, cited, working) if names else None


def _best_group(table: Columns, header: str, measure: str | None) -> Computation:
    """Answer "Which team has the most people?" and "Which region has the highest total sales?"."""
    if not measure and not has(rf"(?:{MORE}|{FEWER}) \w|largest|biggest|smallest", table.text):
        raise Unsure
    rows = [row for row in table.rows if row.cell(header)]
    cells = Columns(table.text, rows).cells(measure or header)
    numbers = amounts(cells)[0] if measure else [Decimal(1)] * len(cells)
    name_of = {cell: name.text for row in rows if (name := row.cell(header)) for cell in row.cells}
    groups: dict[str, list[Decimal]] = defaultdict(list)
    for cell, number in zip(cells, numbers, strict=True):
        groups[name_of[cell]].append(number)
    how = "count" if not measure else "average" if has(_AVERAGE, table.text) else "total"
    scores = {
        name: sum(group) / Decimal(len(group) if how == "average" else 1) for name, group in groups.items()
    }
    end, best = (
        ("lowest", min(scores.values())) if has(DOWNWARD, table.text) else ("highest", max(scores.values()))
    )
    names = [name for name in scores if scores[name] == best]
    working = f"The {end} {how} for any {header} is {written(best, COUNT)}."
    return listed(names, [cell for cell in cells if name_of[cell] in names], working)
