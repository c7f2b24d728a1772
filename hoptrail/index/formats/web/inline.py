"""What a reader sees within a line that is in no text node: controls, pictures and the gaps between boxes."""

from selectolax.lexbor import LexborNode

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED, tidy

# Style sheets set these apart, while bold or italic may start anywhere in a word.
_BOXES = frozenset(["span", "a", "label", "button", "time", "small", "data", "output"])
_PROSE = frozenset(["p", "h1", "h2", "h3", "h4", "h5", "h6"])
_INPUTS_WITHOUT_VALUE = ("hidden", "password", "submit", "button", "reset", "image")


def shown_text(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> str | None:
    """Return the text of an element that has no children to read, or None for any other."""
    if tag == "br":
        return "\n"
    if tag == "img" and attributes.get("alt"):
        return f" {tidy(attributes['alt'] or '')} "
    if tag == "input":
        kind = (attributes.get("type") or "text").lower()
        if kind in ("checkbox", "radio"):
            return f" {CHECKED if 'checked' in attributes else UNCHECKED} "
        return "" if kind in _INPUTS_WITHOUT_VALUE else f" {tidy(attributes.get('value') or '')} "
    if tag == "select":
        return f" {', '.join(tidy(option.text()) for option in node.css('option[selected]'))} "
    return None


def gap(left: LexborNode, right: LexborNode, written: str) -> str:
    """Return what keeps "42" and "7" in neighbouring boxes from reading as 427, after the `written` text."""
    last = written[-1:]
    ends_value = last.isalnum() or last in ("%", ")")
    is_initial = len(written) == 1 and written.isupper()
    if is_initial or not (ends_value or last == ":") or _BOXES.isdisjoint((left.tag, right.tag)):
        return ""
    are_editor_runs = all({"style", "lang"} & set(node.attributes) for node in (left, right))
    if are_editor_runs or right.css_first("sup, sub"):
        return ""
    first = right.text()[:1]
    if first.isupper() or first.isdigit() or first in ("$", "£", "€"):
        return "; " if ends_value else " "
    return " " if first.isalpha() and _stand_alone(left, right) else ""


def _stand_alone(left: LexborNode, right: LexborNode) -> bool:
    """Say whether two boxes have no prose around them, so that they are no halves of a word."""
    if left.parent is not None and left.parent.tag in _PROSE:
        return False
    around = [node for node in (left.prev, right.next) if node is not None and node.is_text_node]
    return _BOXES.issuperset((left.tag, right.tag)) and not any(node.text().strip() for node in around)
