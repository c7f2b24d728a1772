"""Answers over the figures of a table whose rows and columns a question names, as in accounts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from hoptrail.compute.tables import calculations
from hoptrail.compute.tables.calculations import Computation, amounts, computed, extremes, listed
from hoptrail.compute.tables.cells import Cell, Row
from hoptrail.compute.tables.lines import Selection, best_selection, label_terms, table_lines
from hoptrail.compute.tables.operands import LISTING, Operands
from hoptrail.core.quantities import find_quantities
from hoptrail.question.analysis import AnalyzedQuestion
from hoptrail.question.wording import FEWER, GREATER, LESSER, MORE, NEGATION, Unsure, any_of, has, without

Calculation = Callable[[Sequence[Cell]], Computation]

_PERCENT = r"(?:\bpercent(?:age)?s?\b|%)"
_MOVE = any_of("change increase decrease growth grow decline rise fall drop")
_CHANGE = rf"{_MOVE}(?:\W+{_MOVE}\)?)?"
# Where two cues overlap, the earlier one in this table holds.
_CUES: dict[Calculation, str] = {
    calculations.percentage_change: rf"{_PERCENT} (?:of )?(?:{_CHANGE}|difference)|\bgrowth rate\b",
    calculations.change: _CHANGE,
    calculations.difference: r"\bdifference\b|(?<=how much )(?:more|less|higher|lower)\b",
    calculations.average: r"(?<!weighted[ -])\b(?:average|(?<=the )mean)\b",
    calculations.ratio: any_of("ratio"),
    calculations.percentage: _PERCENT,
    calculations.proportion: any_of("proportion fraction (?<=what_)share"),
    calculations.total: any_of("sum combined altogether total"),
}
_SHARES = (calculations.percentage, calculations.proportion)
_CHANGES = (calculations.percentage_change, calculations.change)
_RELATING = rf"{LISTING}| (?:to|over|of|in|among|is|was|were|are|from) "
_BOUND = re.compile(
    r"\b(?:(?P<above>exceed(?:s|ed)?|above|over|(?:more|greater|higher|larger) than)"
    r"|below|under|(?:less|lower|fewer|smaller) than) ?(?P<limit>-?[$€£]?-?\d[\d,]*(?:\.\d+)?%?)"
    r"(?: (?P<scale>thousand|million|billion))?",
    re.IGNORECASE,
)
_LEAST = rf"{FEWER}|{LESSER}|\bminimum\b"
_ORDER = re.compile(rf"{_LEAST}|{MORE}|{GREATER}|\bmaximum\b", re.IGNORECASE)
_WHICH_YEAR = r"\b(?:which|what(?: are the)?|how many) (?:fiscal |financial )?(?:year|period|FY)(s|\(s)?\b"
_COVERS = any_of(r"table cover\w* provided? recorded calculated reported presented shown included")
_ASKS_WHY = r"^(?:why|how (?!m))|" + any_of("reasons? caused? drove driven led due_to factors?")
# No word of the question confirms these answers, so they are never sure.
_UNCONFIRMED = 0.8


def compute_over_figures(question: AnalyzedQuestion, rows: Sequence[Row]) -> Computation | None:
    """Raise `Unsure` if the question names figures and a calculation that cannot be done with them."""
    text = question.text
    if not rows or has(f"{NEGATION}|{_ASKS_WHY}", text):
        return None
    if which := has(_WHICH_YEAR, text):
        operands = Operands(text, table_lines(rows))
        return _which_years(operands) or (_years_covered(operands) if which[1] else None)
    if has(r"^(?:[^,]*, )?(?:(?:in|for) )?(?:which|who)\b", text):
        return _which_member(text, question.focus[:1], rows)
    if question.is_side_by_side or not has("|".join([*_CUES.values(), "respective", r"\d"]), text):
        return None
    # In "By what percentage did it rise?", the two halves of one cue stand apart.
    text = re.sub(rf"{_PERCENT}( did\b.*?) {_MOVE}", r"percentage change\1", text, count=1)
    return _calculate(Operands(text, table_lines(rows)))


def _calculate(operands: Operands) -> Computation | None:
    text, several_years = operands.text, len(operands.years) > 1
    wanted, rest = _calculations(operands)
    is_span = has(r"\b(?:between|from|to|both)\b|\d ?[-–]", text)
    if has(r"\brespective", text) or (several_years and not wanted and not is_span):
        return _apply(calculations.as_written, operands) if set(wanted) <= {calculations.total} else None
    if several_years and not wanted and has(r"\bthe total\b", text):
        return _apply(calculations.total, operands)
    if wanted == [calculations.total]:
        # With one year or none, "total" is mostly part of a name.
        return (
            _apply(wanted[0], rest) if several_years or has(any_of("sum combined altogether"), text) else None
        )
    result = _apply(wanted[0], rest) if len(wanted) == 1 else None
    if wanted and not result and operands.nearest and operands.share_named(operands.nearest) == 1:
        raise Unsure
    return result


def _calculations(operands: Operands) -> tuple[list[Calculation], Operands]:
    """Return what is to be calculated, and the question without the words that say so."""
    labelled = operands.nearest.terms if operands.nearest else frozenset()
    wanted, rest, unread = list[Calculation](), operands.text, operands.text
    for calculation, cue in _CUES.items():
        found = re.findall(cue, unread, re.IGNORECASE)
        unread = without(cue, unread)
        # In "net increase in cash" or "average price", the word may be the row's own.
        is_label = len(found) == 1 and label_terms(found[0]) <= labelled
        if found and not is_label and not (wanted and calculation is calculations.total):
            wanted.append(calculation)
            rest = re.sub(cue, " ", rest, count=1, flags=re.IGNORECASE)
    return wanted[:1] if tuple(wanted) == _SHARES else wanted, replace(operands, text=rest)


def _apply(calculation: Calculation, operands: Operands) -> Computation | None:
    selection = _selection(calculation, operands)
    if not selection or not (confidence := operands.confidence(selection)):
        return None
    cells = list(selection.cells)
    if calculation in _SHARES and not has(r"\bas an? +of\b", operands.text):
        cells.sort(key=lambda cell: abs(amounts([cell])[0][0]))
    return calculation(cells).with_confidence(confidence)


def _selection(calculation: Calculation, operands: Operands) -> Selection | None:
    years = operands.years
    if calculation in _SHARES or (calculation is calculations.ratio and not years[1:]):
        return operands.between(_RELATING)
    if years[1:]:
        are_two = calculation in (*_CHANGES, calculations.difference, calculations.ratio)
        ordered = sorted(years) if calculation in _CHANGES else years
        return operands.over_years(ordered if are_two else operands.year_range)
    selections = [operands.between(f"{LISTING}| to " if calculation in _CHANGES else LISTING)]
    if years and calculation in _CHANGES:
        selections.append(operands.over_years([years[0] - 1, years[0]]))
    elif not years and calculation is not calculations.as_written:
        selections.append(operands.over_years([]))
    return best_selection(selections, operands.asked)


def _which_years(operands: Operands) -> Computation | None:
    """Answer "In which year was revenue highest?" and "How many years did it exceed 100?"."""
    text, bound = operands.text, _BOUND.search(operands.text)
    if not (cue := bound or _ORDER.search(text)) or (not bound and has(r"\bthan\b|how many", text)):
        return None
    rest = replace(operands, text=without(_WHICH_YEAR, text.replace(cue[0], " ")))
    selection = rest.over_years(rest.year_range)
    if not selection or set(_calculations(rest)[0]) - {calculations.total}:
        return None
    names = {cell: str(selection.line.members[cell].year) for cell in selection.cells}
    if not (confidence := rest.confidence(selection)):
        return None
    return (_beyond(bound, names, text) if bound else _extreme(names, text)).with_confidence(confidence)


def _years_covered(operands: Operands) -> Computation | None:
    text, rows = operands.text, [line for line in operands.lines if line.is_row and line.years[1:]]
    if not rows or operands.years or not has(_COVERS, text) or _ORDER.search(text) or _BOUND.search(text):
        return None
    line = max(rows, key=lambda line: (len(line.years), line.label.fit(operands.asked)))
    heading = label_terms(next(iter(line.members)).passage.heading)
    if operands.asked.isdisjoint(heading.union(label_terms("table"), *(row.label.terms for row in rows))):
        return None
    cells = {str(label.year): cell for cell, label in line.members.items() if label.year}
    working = f"The table has columns for {len(cells)} years."
    return _members(list(cells), list(cells.values()), working, text).with_confidence(_UNCONFIRMED)


def _which_member(text: str, noun: Sequence[str], rows: Sequence[Row]) -> Computation | None:
    """Answer "Which segment has the highest revenue?" from a whole row or column."""
    orders = [match[0] for match in _ORDER.finditer(text)]
    if len(orders) != 1 or has(r"\b(?:than|or)\b", text):
        return None
    selection = Operands(without(any_of(" ".join([*orders, *noun])), text), table_lines(rows)).whole_line()
    if not (selection and selection.clarity):
        return None
    names = {cell: selection.line.members[cell].text for cell in selection.cells}
    return _extreme(names, text).with_confidence(_UNCONFIRMED * selection.clarity)


def _extreme(names: dict[Cell, str], text: str) -> Computation:
    first, working = extremes(list(names), greatest=not has(_LEAST, text))
    return listed([names[cell] for cell in first], list(dict.fromkeys([*first, *names])), working)


def _beyond(bound: re.Match[str], names: dict[Cell, str], text: str) -> Computation:
    cells = list(names)
    numbers, unit = amounts(cells)
    limit = Decimal(re.sub(r"[^\d.]", "", bound["limit"])) * (-1 if "-" in bound["limit"] else 1) * unit.size
    if bound["scale"]:
        limit = _in_scale_of(cells, limit, bound["scale"])
    sign = 1 if bound["above"] else -1
    kept = [names[cell] for cell, number in zip(cells, numbers, strict=True) if sign * (number - limit) > 0]
    side = f"{'above' if bound['above'] else 'below'} {bound['limit']} {bound['scale'] or ''}".strip()
    return _members(kept, cells, f"Of {len(cells)} years, {len(kept)} had a value {side}.", text)


def _in_scale_of(cells: Sequence[Cell], number: Decimal, scale: str) -> Decimal:
    """Convert "5 million" to what a table counts in. If it does not say, the nearer reading holds."""
    size = find_quantities(f"1 {scale}")[0].low
    if stated := has("thousand|million|billion", f"{cells[0].passage.heading} {cells[0].header}"):
        return number * size / find_quantities(f"1 {stated[0]}")[0].low
    is_in_full = max(map(abs, amounts(cells)[0])) > abs(number) * size.sqrt()
    return number * size if is_in_full else number


def _members(names: Sequence[str], cells: Sequence[Cell], working: str, text: str) -> Computation:
    if has("how many", text):
        return computed(str(len(names)), cells, working, names)
    return listed(names or ["None"], cells, working)
