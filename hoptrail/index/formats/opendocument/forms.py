"""What the controls of a form show."""

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED
from hoptrail.index.formats.opendocument.names import attribute, children
from hoptrail.index.formats.packages import Element, local_name


def control_texts(body: Element) -> dict[str, str]:
    """Return the text of each control, by the identifier with which the document places it."""
    controls = (control for form in body.iter("{*}form") for control in form.iterchildren("{*}*"))
    return {attribute(c, "xml:id") or attribute(c, "form:id"): _shown(c) for c in controls}


def _shown(control: Element) -> str:
    def current(element: Element, name: str) -> str:
        return attribute(element, f"form:current-{name}", attribute(element, f"form:{name}"))

    label = attribute(control, "form:label")
    # A box's "state" and "selected" are only what a reset would bring back.
    match local_name(control):
        case "checkbox":
            return _box(attribute(control, "form:current-state") == "checked", label)
        case "radio":
            return _box(_is_selected(control), label)
        case "listbox":
            return ", ".join(
                attribute(o, "form:label") for o in children(control, "option") if _is_selected(o)
            )
        case "fixed-text" | "frame":
            return label
        case "password" | "hidden" | "button":
            return ""
    return current(control, "value") or " ".join("".join(p.itertext()) for p in children(control, "p"))


def _box(is_checked: bool, label: str) -> str:
    """End a box's own label, or the next control's text would read as more of it."""
    return (CHECKED if is_checked else UNCHECKED) + (f" {label};" if label else "")


def _is_selected(element: Element) -> bool:
    return attribute(element, "form:current-selected") == "true"


def fieldmark_text(mark: Element) -> str:
    """Return what a check box or a drop-down list shows in a form that came from Word."""
    stated = [(attribute(p, "field:name"), attribute(p, "field:value")) for p in children(mark, "param")]
    if attribute(mark, "field:type").endswith("FORMCHECKBOX"):
        return CHECKED if ("Checkbox_Checked", "true") in stated else UNCHECKED
    entries = [value for name, value in stated if name == "Dropdown_ListEntry"]
    return {str(at): entry for at, entry in enumerate(entries)}.get(
        dict(stated).get("Dropdown_Selected", ""), ""
    )
