"""Check boxes in words. Readers take "(not checked) Audit done" for a yes, and "Audit done: no" for a no."""

import re

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED

_STATES = {CHECKED: "yes", UNCHECKED: "no"}
_BOX = re.compile(f"({'|'.join(map(re.escape, _STATES))})")
_FIELD_END = re.compile(r"(; |\n\n)")


def answered(text: str) -> str:
    """Write each box after its label, as a yes or a no."""
    if "checked)" not in text:
        return text
    return "".join(_answered_field(part) if _BOX.search(part) else part for part in _FIELD_END.split(text))


def _answered_field(text: str) -> str:
    parts = _BOX.split(text)
    between, states = [part.strip(" ,;") for part in parts[::2]], [_STATES[box] for box in parts[1::2]]
    # Labels follow their boxes, unless nothing follows the last.
    lead, labels = (between[0], between[1:]) if between[-1].strip(".") else ("", between[:-1])
    options = list(zip((label.rstrip(".:") for label in labels), states, strict=True))
    if len(options) > 1 and {label.lower() for label, _ in options} <= {"yes", "no", "n/a"}:
        answer = ", ".join(label for label, state in options if state == "yes") or "not answered"
    else:
        answer = ", ".join(f"{label}: {state}" if label else state for label, state in options)
    return f"{lead}{' ' if lead.endswith((':', '?', ')')) else '; '}{answer}" if lead else answer
