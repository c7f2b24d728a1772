"""The charts, SmartArt, pictures and embedded objects that Word and PowerPoint store alike."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from hoptrail.index.formats.blocks import LeftOut, tidy
from hoptrail.index.formats.office.drawingml import shape_lines
from hoptrail.index.formats.office.grids import Box, Item, Table, text_lines
from hoptrail.index.formats.office.lines import Line, Role
from hoptrail.index.formats.office.parts import Part, integer
from hoptrail.index.formats.spreadsheets.number_formats import shown_number


def graphic(data: Element, owner: Part) -> list[Item]:
    """Read a `graphicData` element that holds a chart or SmartArt, and report any other."""
    chart, diagram = data.find("chart"), data.find("relIds")
    if chart is not None:
        part, read, kind = owner.related(chart.get("r:id")), _chart, "chart"
    elif diagram is not None:
        part, read, kind = owner.related(diagram.get("r:dm")), _diagram, "diagram"
    else:
        return [LeftOut("picture" if data.find("pic") is not None else "embedded object")]
    # A part that many shapes point to is read once.
    if part.was_read:
        return []
    part.was_read = True
    return list(read(part)) or [LeftOut(kind)]


def _diagram(part: Part) -> Iterator[Item]:
    for point in part.root.iterfind("ptLst/pt"):
        found = list(shape_lines(point, part))
        yield from (item for item in found if isinstance(item, LeftOut))
        if text := " ".join(line.text for line in text_lines(found)):
            yield Line(text, role=Role.ITEM)


def _chart(part: Part) -> Iterator[Item]:
    """Read the values that a chart keeps: a row for each category, and a column for each series."""
    columns: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in part.root.iterfind("chart/plotArea/*/ser"):
        values = _points(series, "val") or _points(series, "yVal")
        categories = _points(series, "cat") or _points(series, "xVal") or {at: str(at + 1) for at in values}
        name = tidy(" ".join(piece.text or "" for piece in series.iterfind("tx//v")))
        if values:
            columns.setdefault(tuple(categories.items()), []).append((name, values))
    title = _title(part, "chart")
    category_axis = _title(part, "chart/plotArea/catAx") or _title(part, "chart/plotArea/dateAx")
    # The title of a lone value axis gives the unit.
    unit = _title(part, "chart/plotArea/valAx") if len(part.root.findall("chart/plotArea/valAx")) == 1 else ""
    caption = f"{title} ({unit})" if title and unit else title or unit
    for labels, named in columns.items():
        header = _row([category_axis or "Category", *(name or "Value" for name, _ in named)], header=True)
        rows = (_row([label, *(values.get(at, "") for _, values in named)]) for at, label in labels)
        yield Table([header, *rows], caption)


def _points(series: Element, tag: str) -> dict[int, str]:
    levels = series.findall(f"{tag}//lvl")
    if levels:
        return _grouped([{integer(p.get("idx")): p.findtext("v", "") for p in level} for level in levels])
    pattern = series.findtext(f"{tag}//formatCode")
    label_format = series.find("dLbls/numFmt[@sourceLinked='0']")
    if label_format is not None and tag in ("val", "yVal"):
        pattern = label_format.get("formatCode")
    return {
        integer(point.get("idx")): _shown(point.findtext("v", ""), point.get("formatCode", pattern))
        for point in series.iterfind(f"{tag}//pt")
    }


def _grouped(levels: list[dict[int, str]]) -> dict[int, str]:
    """Name categories that have several levels. An outer name is stored only where its group starts."""
    names, labels = [""] * len(levels), {}
    for at in sorted(levels[0]):
        names = [level.get(at, name) for level, name in zip(levels, names, strict=True)]
        labels[at] = " ".join(reversed(names))
    return labels


def _shown(stored: str, pattern: str | None) -> str:
    try:
        return shown_number(float(stored), pattern) if pattern else stored
    except ValueError:  # an error value, such as "#N/A"
        return stored


def _title(chart: Part, path: str) -> str:
    title = chart.root.find(f"{path}/title")
    if title is None:
        return ""
    typed = " ".join(line.text for line in text_lines(shape_lines(title, chart)))
    return typed or tidy(title.findtext(".//v", ""))


def _row(texts: list[str], header: bool = False) -> list[Box]:
    return [
        Box([Line(tidy(text))] if tidy(text) else [], at, at + 1, header) for at, text in enumerate(texts)
    ]
