"""Office's equations (OMML) as linear text, such as "x=(-b±√(b^2-4ac))/(2a)"."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from hoptrail.index.formats.office.parts import is_on, value

_OPERAND = re.compile(r"\d+(?:\.\d+)?|.|\([^()]*\)|")
_UNSEEN_PROPERTIES = ("rPr/vanish", "rPr/strike", "rPr/dstrike")
# PowerPoint stores a variable as one of Unicode's mathematical italics, which no one types in a question.
_PLAIN_LETTERS = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in (0x210E, *range(0x1D400, 0x1D800))
}


def linear(element: Element) -> str:
    """Write an equation, or any piece of one, on one line."""

    def text(tag: str) -> str:
        return "".join(map(linear, element.findall(tag))).strip()

    def script(sign: str, tag: str) -> str:
        written = text(tag)
        return sign + _operand(written) if written else ""

    def setting(name: str, default: str) -> str:
        return value(element, f"{element.tag}Pr/{name}", default)

    match element.tag:
        case "t":
            return (element.text or "").translate(_PLAIN_LETTERS)
        case "del" | "moveFrom":
            return ""
        case "r" if any(is_on(value(element, path)) for path in _UNSEEN_PROPERTIES):
            return ""
        case "phant" if not is_on(setting("show", "1")):
            return ""
        case "f":
            bar = "¦" if setting("type", "bar") == "noBar" else "/"
            return _operand(text("num")) + bar + _operand(text("den"))
        case "sSub" | "sSup" | "sSubSup":
            base = text("e") if element.find("e/f") is None else f"({text('e')})"
            return base + script("_", "sub") + script("^", "sup")
        case "sPre":
            return f"{script('_', 'sub')}{script('^', 'sup')} {text('e')}"
        case "rad":
            degree = text("deg")
            return f"({text('e')})^(1/{_operand(degree)})" if degree else f"√{_operand(text('e'))}"
        case "nary":
            return f"{setting('chr', '∫')}{script('_', 'sub')}{script('^', 'sup')} {text('e')}"
        case "d":
            inside = setting("sepChr", "|").join(map(linear, element.findall("e")))
            return setting("begChr", "(") + inside + setting("endChr", ")")
        case "func":
            argument = text("e")
            is_bracketed = [child.tag for child in element.iterfind("e/*") if child.tag != "ctrlPr"] == ["d"]
            return f" {text('fName')}{argument if is_bracketed else f'({argument})'}"
        case "limLow" | "limUpp":
            return text("e") + script("_" if element.tag == "limLow" else "^", "lim")
        case "acc":
            return _operand(text("e")) + setting("chr", "\u0302")
        case "bar":
            return _operand(text("e")) + ("\u0305" if setting("pos", "bot") == "top" else "\u0332")
        case "m" | "eqArr" | "oMathPara" | "mr":
            pieces = [linear(child).strip() for child in element]
            if element.tag == "eqArr":  # an ampersand marks where its lines align
                pieces = [piece.replace("&", "") for piece in pieces]
            return (", " if element.tag == "mr" else "; ").join(filter(None, pieces))
    return _side_by_side(element)


def _side_by_side(element: Element) -> str:
    """Join pieces so that none runs into a fraction or a script: "(1/2)x" and "x^2 y"."""
    pieces = [(child.tag, written) for child in element if (written := linear(child))]
    joined = []
    for at, (tag, written) in enumerate(pieces):
        follows_term = at > 0 and pieces[at - 1][1][-1].isalnum()
        precedes_term = at + 1 < len(pieces) and pieces[at + 1][1][0].isalnum()
        if tag == "f" and (follows_term or precedes_term):
            written = f"({written})"
        elif tag in ("sSub", "sSup", "sSubSup", "rad", "nary") and precedes_term:
            written += " "
        joined.append(written)
    return "".join(joined)


def _operand(text: str) -> str:
    return text if _OPERAND.fullmatch(text) else f"({text})"
