"""What Word shows for the characters of a run, and for the controls of a form."""

from xml.etree.ElementTree import Element

from hoptrail.index.formats.office.lines import HIDDEN, LEAST_LIFT, SCRIPTS, STRUCK, Run, Script
from hoptrail.index.formats.office.parts import integer, is_on, value
from hoptrail.index.formats.office.symbols import in_font
from hoptrail.index.formats.word.styles import Properties

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def character(element: Element, properties: Properties) -> str:
    """Return the text of one child of a run."""
    if properties.get("name") == "placeholder text":
        return ""
    if element.tag == "t":
        return in_font(element.text or "", properties.get("font", ""))
    if element.tag == "sym":
        return in_font(chr(int(element.get("char", "20"), 16)), element.get("font", ""))
    return _CHARACTERS.get(element.tag, "")


def formatted(text: str, properties: Properties) -> Run:
    script = SCRIPTS.get(properties.get("vertAlign", ""), Script.NONE)
    if script is Script.NONE and integer(properties.get("position", "0")) >= LEAST_LIFT:
        script = Script.LIFTED
    is_struck = is_on(properties.get("strike")) or is_on(properties.get("dstrike"))
    unseen = HIDDEN if is_on(properties.get("vanish")) else STRUCK if is_struck else ""
    return Run(text, script, is_on(properties.get("b")), integer(properties.get("sz", "20")), unseen=unseen)


def form_value(field_start: Element) -> str:
    """Return the state of a form field's check box or drop-down list, which is not in the text."""
    if (box := field_start.find("ffData/checkBox")) is not None:
        return _box(value(box, "checked", value(box, "default")))
    if (choices := field_start.find("ffData/ddList")) is not None:
        entries = dict(enumerate(entry.get("val", "") for entry in choices.findall("listEntry")))
        return entries.get(integer(value(choices, "result", value(choices, "default"))), "")
    return ""


def fill_control(control: Element) -> None:
    """Rewrite a content control to hold its value: a box for a check box, and nothing for a prompt."""
    is_box = control.find("sdtPr/checkbox") is not None
    if not (is_box or is_on(value(control, "sdtPr/showingPlcHdr"))):
        return
    shown = [piece for piece in control.iterfind("sdtContent//r/*") if piece.tag in ("t", "sym")]
    for piece in shown:
        piece.tag, piece.text = "t", ""
    if is_box and shown:
        shown[0].text = _box(value(control, "sdtPr/checkbox/checked"))


def _box(state: str) -> str:
    return " ☒ " if is_on(state) else " ☐ "
