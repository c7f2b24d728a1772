"""Word's styles, each with the properties that it inherits."""

from xml.etree.ElementTree import Element

from hoptrail.index.formats.office.lines import Role, heading_level, style_role
from hoptrail.index.formats.office.parts import integer, is_on, value

Properties = dict[str, str]
"""Settings by the names of their elements, such as "b", "vanish" and "numId"."""

_LONGEST_ANCESTRY = 30


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.findall("style")}
        self._defaults = _stated(root.find("docDefaults/rPrDefault/rPr"))
        usual = (
            key for key, s in self._styles.items() if s.get("type") == "paragraph" and is_on(s.get("default"))
        )
        self._usual = next(usual, "")
        self._resolved: dict[str, Properties] = {}

    def of_paragraph(self, paragraph: Element) -> Properties:
        """Return a paragraph's properties, with those that its style gives to its runs."""
        own = _stated(paragraph.find("pPr"))
        style = own.get("pStyle", self._usual)
        return self._defaults | self.named(style) | own | {"pStyle": style}

    def of_run(self, run: Element, paragraph: Properties) -> Properties:
        own = _stated(run.find("rPr"))
        return paragraph | self.named(own.get("rStyle", "")) | own

    def named(self, style: str) -> Properties:
        """Return a style's properties. Its "name" is that of the built-in style that gives it a role."""
        if style not in self._resolved:
            properties: Properties = {}
            for ancestor in reversed(self._ancestry(style)):
                name = value(ancestor, "name").lower()
                if (
                    heading_level(name, None)
                    or style_role(name) is not Role.TEXT
                    or name == "placeholder text"
                ):
                    properties["name"] = name
                elif name == "subtitle":  # some programs derive it from the title
                    properties.pop("name", None)
                properties |= _stated(ancestor.find("pPr")) | _stated(ancestor.find("rPr"))
            self._resolved[style] = properties
        return self._resolved[style]

    def emphasises(self, table: Element, region: str) -> bool:
        """Say whether a table's style sets off a region of it: its "firstRow" or its "firstCol"."""
        look = table.find("tblPr/tblLook")
        switch, bit = ("firstRow", 0x20) if region == "firstRow" else ("firstColumn", 0x80)
        if look is not None and not is_on(look.get(switch, str(int(look.get("val", "0"), 16) & bit))):
            return False
        return any(
            is_on(value(rule, "rPr/b")) or (region == "firstRow" and is_shaded(rule))
            for style in self._ancestry(value(table, "tblPr/tblStyle"))
            for rule in style.findall("tblStylePr")
            if rule.get("type") == region
        )

    def _ancestry(self, style: str) -> list[Element]:
        found: list[Element] = []
        while style in self._styles and len(found) < _LONGEST_ANCESTRY:
            found.append(self._styles[style])
            style = value(found[-1], "basedOn")
        return found


def is_shaded(cell: Element) -> bool:
    shading = cell.find("tcPr/shd")
    return shading is not None and shading.get("fill", "auto").lower() not in ("auto", "ffffff")


def paragraph_level(properties: Properties) -> int | None:
    outline_level = integer(properties["outlineLvl"]) if "outlineLvl" in properties else None
    return heading_level(properties.get("name", ""), outline_level)


def _stated(holder: Element | None) -> Properties:
    properties: Properties = {}
    for setting in () if holder is None else holder:
        if setting.tag == "numPr":
            properties |= _stated(setting)
        elif setting.tag != "rFonts":
            properties[setting.tag] = setting.get("val", "1")
        elif font := setting.get("ascii") or setting.get("asciiTheme"):
            properties["font"] = font
    return properties
