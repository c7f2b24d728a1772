"""Calculations over cells. Each gives an answer with its working, or raises `Unsure`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext

from hoptrail.compute.tables.cells import Cell
from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.quantities import COUNT, Quantity, Unit, written
from hoptrail.core.text import enumerated
from hoptrail.question.wording import Unsure

_MOST_TERMS_SHOWN = 6
_POINTS = Unit("percentage points", "share", Decimal(1))


@dataclass(frozen=True)
class Computation:
    reading: Reading
    """Its text is None if the question needs a computation that cannot be trusted."""
    passages: tuple[Passage, ...]

    def with_confidence(self, confidence: float) -> "Computation":
        return replace(self, reading=replace(self.reading, confidence=confidence))


def computed(text: str, cells: Sequence[Cell], working: str, items: Sequence[str] = ()) -> Computation:
    values = tuple(cell.value for cell in cells)
    reading = Reading(text, "computed", values=values, items=tuple(items), working=working)
    return Computation(reading, tuple({cell.passage.id: cell.passage for cell in cells}.values()))


def listed(items: Sequence[str], cells: Sequence[Cell], working: str) -> Computation:
    if len(items) == 1:
        return computed(items[0], cells, working)
    result = computed(enumerated(items), cells, working, items)
    return replace(result, reading=replace(result.reading, kind="list"))


def as_written(cells: Sequence[Cell]) -> Computation:
    return listed([cell.text for cell in cells], cells, "The values are in the order asked for.")


def total(cells: Sequence[Cell]) -> Computation:
    numbers, unit = amounts(cells)
    text = _figure(sum(numbers, Decimal(0)), unit)
    return computed(text, cells, f"{_addition(numbers, unit)} = {text}.")


def average(cells: Sequence[Cell]) -> Computation:
    numbers, unit = amounts(cells)
    text = _figure(sum(numbers, Decimal(0)) / len(numbers), unit)
    return computed(text, cells, f"({_addition(numbers, unit)}) ÷ {len(numbers)} = {text}.")


def change(cells: Sequence[Cell]) -> Computation:
    (old, new), unit = _pair(cells)
    text = _figure(new - old, _POINTS if unit.dimension == "share" else unit)
    return computed(text, cells, f"{_term(new, unit)} − {_term(old, unit)} = {text}.")


def difference(cells: Sequence[Cell]) -> Computation:
    (first, second), _ = _pair(cells)
    return change(cells if first <= second else cells[::-1])


def percentage_change(cells: Sequence[Cell]) -> Computation:
    (old, new), unit = _pair(cells)
    # A loss that shrinks has fallen, and one that turns into a profit is a rise.
    base = old if new <= 0 else abs(old)
    text = f"{_figure(100 * _divided(new - old, base))}%"
    working = f"({_term(new, unit)} − {_term(old, unit)}) ÷ {_term(base, unit)} = {text}."
    return computed(text, cells, working)


def ratio(cells: Sequence[Cell], form: str = "{ratio}") -> Computation:
    (part, whole), unit = _pair(cells)
    quotient = _divided(part, whole)
    text = form.format(ratio=_figure(quotient), percent=_figure(100 * quotient))
    return computed(text, cells, f"{_term(part, unit)} ÷ {_term(whole, unit)} = {text}.")


def percentage(cells: Sequence[Cell]) -> Computation:
    return ratio(cells, "{percent}%")


def proportion(cells: Sequence[Cell]) -> Computation:
    """People mean either a fraction or a percentage by the word, so both are given."""
    return ratio(cells, "{ratio} ({percent}%)")


def extremes(cells: Sequence[Cell], greatest: bool, by_date: bool = False) -> tuple[list[Cell], str]:
    """Return the cells that come first, and the working. A vague date may leave the order open."""
    quantities = _comparable([cell.date if by_date else cell.amount for cell in cells])
    best = max(quantities, key=lambda q: q.high) if greatest else min(quantities, key=lambda q: q.low)
    level = [c for c, q in zip(cells, quantities, strict=True) if q.low <= best.high and best.low <= q.high]
    if by_date and level[1:] and any(cell.date and cell.date.low < cell.date.high for cell in level):
        raise Unsure
    ends = ("earliest", "latest") if by_date else ("lowest", "highest")
    return level, f"{level[0].text} is the {ends[greatest]} of {len(cells)} values."


def amounts(cells: Sequence[Cell]) -> tuple[list[Decimal], Unit]:
    """Return the cells' numbers and their unit, which a table may write only once."""
    quantities = _comparable([cell.amount for cell in cells])
    unit = next((quantity.unit for quantity in quantities if quantity.unit != COUNT), COUNT)
    return [q.low * unit.size if q.unit == COUNT else q.low for q in quantities], unit


def _comparable(quantities: Sequence[Quantity | None]) -> list[Quantity]:
    known = [quantity for quantity in quantities if quantity]
    dimensions = {quantity.unit.dimension for quantity in known} - {COUNT.dimension}
    if not known or len(known) < len(quantities) or len(dimensions) > 1:
        raise Unsure
    return known


def _pair(cells: Sequence[Cell]) -> tuple[list[Decimal], Unit]:
    if len(cells) != 2:
        raise Unsure
    return amounts(cells)


def _divided(part: Decimal, whole: Decimal) -> Decimal:
    if not whole:
        raise Unsure
    return part / whole


def _figure(number: Decimal, unit: Unit = COUNT) -> str:
    """Write a result to two decimals, unless nothing would be left of it."""
    with localcontext(rounding=ROUND_HALF_UP):
        is_tiny = 0 < abs(number) < Decimal("0.005") and unit == COUNT
        text = f"{abs(number):.2g}" if is_tiny else written(abs(number), unit).replace(" %", "%")
    return f"-{text}" if number < 0 else text


def _term(number: Decimal, unit: Unit) -> str:
    text = f"{(number / unit.size).normalize(Context(prec=15)):,f}"
    return f"({text})" if number < 0 else text


def _addition(numbers: Sequence[Decimal], unit: Unit) -> str:
    if len(numbers) > _MOST_TERMS_SHOWN:
        return f"The sum of {len(numbers)} values"
    return " + ".join(_term(number, unit) for number in numbers)
