"""OpenDocument's styles, and what each inherits from its parents."""

from collections.abc import Mapping

from hoptrail.index.formats.office.lines import HIDDEN, STRUCK, Run, Script
from hoptrail.index.formats.opendocument.names import attribute, children
from hoptrail.index.formats.packages import Element, local_name

Look = Mapping[str, str]
"""The properties that decide what a reader sees, by their names without a namespace."""

_STRIKES = ("text-line-through-style", "text-line-through-type")
_PROPERTIES = {
    "text-properties": (
        "display",
        *_STRIKES,
        "text-position",
        "font-weight",
        "color",
        "use-window-font-color",
    ),
    "table-cell-properties": ("background-color",),
    "table-properties": ("display",),
    "table-row-properties": ("row-height",),
    "table-column-properties": ("column-width",),
    "drawing-page-properties": ("visibility",),
}
_DEEPEST_INHERITANCE = 50


class Styles:
    def __init__(self, *containers: Element) -> None:
        self._elements = {
            _key(style): style for container in containers for style in container.iterchildren("{*}*")
        }
        self._looks: dict[tuple[str, str], Look] = {}

    def element(self, family: str, name: str) -> Element | None:
        return self._elements.get((family, name))

    def of(self, family: str, name: str) -> Look:
        if (family, name) not in self._looks:
            self._looks[family, name] = self._resolved(family, name)
        return self._looks[family, name]

    def _resolved(self, family: str, name: str) -> Look:
        look: dict[str, str] = {}
        for _ in range(_DEEPEST_INHERITANCE):
            style = self.element(family, name) if name else None
            if style is None:
                break
            look = _stated(style) | look
            name = attribute(style, "style:parent-style-name")
        return look


def _key(style: Element) -> tuple[str, str]:
    """Return a style's family and name. A document has one outline style, so that needs no name."""
    kind, name = local_name(style), attribute(style, "style:name")
    if ":datastyle:" in style.tag:
        return "data", name
    family = attribute(style, "style:family") if kind == "style" else kind
    return family, "" if kind == "outline-style" else name


def _stated(style: Element) -> dict[str, str]:
    look = {
        name: value
        for properties in children(style, *_PROPERTIES)
        for key, value in properties.items()
        if (name := key.rpartition("}")[2]) in _PROPERTIES[local_name(properties)]
    }
    # LibreOffice may state either of the two properties of a line through text.
    strikes = [look.pop(name) for name in _STRIKES if name in look]
    if strikes:
        look["struck"] = "" if "none" in strikes else "true"
    if attribute(style, "style:data-style-name"):
        look["data-style"] = attribute(style, "style:data-style-name")
    if attribute(style, "style:list-style-name", "absent") != "absent":
        look["list-style"] = attribute(style, "style:list-style-name")
    if attribute(style, "style:name").lower() in ("title", "caption"):
        look["role"] = attribute(style, "style:name").lower()
    if look.pop("use-window-font-color", "") == "true":
        look["color"] = ""
    if style.find("{*}map") is not None:
        look["conditional"] = "true"
    return look


def is_hidden(look: Look) -> bool:
    sizes = (look.get(name, "1").rstrip("cimnptx") for name in ("row-height", "column-width"))
    return look.get("display") in ("none", "false") or any(not size.strip("0.") for size in sizes)


def is_bold(look: Look) -> bool:
    return look.get("font-weight") in ("bold", "600", "700", "800", "900")


def is_shaded(look: Look) -> bool:
    return look.get("background-color", "transparent").lower() not in ("transparent", "#ffffff")


def is_white_on_white(look: Look) -> bool:
    return look.get("color", "").lower() == "#ffffff" and not is_shaded(look) and "conditional" not in look


def unseen(look: Look) -> str:
    """Return the kind under which text is reported, if it is hidden or struck out."""
    return HIDDEN if look.get("display") == "none" else STRUCK if look.get("struck") else ""


def run(text: str, look: Look) -> Run:
    height = look.get("text-position", "0").partition(" ")[0].rstrip("%")
    is_lowered, is_level = height.startswith(("sub", "-")), not height.strip("0.")
    script = Script.NONE if is_level else Script.LOWERED if is_lowered else Script.RAISED
    return Run(text, script, is_bold(look), href=look.get("href", ""), unseen=unseen(look))
