"""Labels with their values, as invoices and forms set them out."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

from hoptrail.index.formats.pdf.layout import Line, Text


def labels_of(line: Line) -> list[Text]:
    """Return the labels of a line that is all pairs of a label and its value."""
    labels, values = line.phrases[::2], line.phrases[1::2]
    are_pairs = len(labels) == len(values) and all(map(_is_pair, labels, values))
    return labels if are_pairs else []


def _is_pair(label: Text, value: Text) -> bool:
    is_marked = label.text.endswith(":") or (label.bold and not value.bold)
    return is_marked and any(map(str.isalpha, label.text)) and not value.text.endswith(":")


def side_by_side(lines: Sequence[Line]) -> list[list[Line]]:
    """Return the lines of each form, if several stand beside each other."""
    shared = [labels for line in lines if len(labels := labels_of(line)) > 1]
    has_header = any(len(line.phrases) > 3 and not labels_of(line) for line in lines[:1])
    if has_header or 2 * len(shared) < sum(len(line.phrases) > 2 for line in lines) or not shared:
        return []
    fullest = max(shared, key=len)
    cuts = [label.left - label.size for label in fullest[1:]]
    forms: list[list[Line]] = [[] for _ in range(len(cuts) + 1)]
    for line in lines:
        for at, form in enumerate(forms):
            if phrases := [phrase for phrase in line.phrases if bisect(cuts, phrase.left) == at]:
                form.append(Line.of(phrases, line.page, line.column))
    return forms


def spelled_out(line: Line) -> str:
    """Return the text of a line that is in no table, with each value after its label."""
    labels = labels_of(line)
    text = line.phrases[0].text
    for before, phrase in pairwise(line.phrases):
        if (phrase.role == "value" and before.role != "value") or before in labels:
            text += ": " if text[-1].isalnum() or text[-1] in "#)" else " "
        else:
            is_next_entry = phrase in labels or (line.has_fields and not phrase.text[0].islower())
            text += "; " if is_next_entry and text[-1] not in ":,;." else " "
        text += phrase.text
    return text
