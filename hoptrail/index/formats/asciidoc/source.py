"""AsciiDoc's preprocessor: attributes, conditionals and includes."""

import operator
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from hoptrail.core.errors import InputError

_DIRECTIVE = re.compile(r"(ifdef|ifndef|ifeval|endif|include)::([^\[]*)\[(.*)\]")
_COMPARISON = re.compile(r"([^=!<>]*)(==|!=|<=|>=|<|>)(.*)")
_OPERATORS = {"==": operator.eq, "!=": operator.ne, "<=": operator.le, ">=": operator.ge}
_OPERATORS |= {"<": operator.lt, ">": operator.gt}
_REFERENCE = re.compile(r"(\\?)\{(counter:)?(\w[\w-]*+)(?::(\d{1,9}))?\}")
_SPARE_CHARS, _MOST_GROWTH = 100_000, 10
_BUILT_IN = {
    **dict.fromkeys(["empty", "blank", "zwsp", "wj", "asciidoctor", "backend-html5", "basebackend-html"], ""),
    **{
        "sp": " ",
        "nbsp": " ",
        "apos": "'",
        "quot": '"',
        "lsquo": "‘",
        "rsquo": "’",
        "ldquo": "“",
        "rdquo": "”",
    },
    **{"deg": "°", "brvbar": "¦", "vbar": "|", "amp": "&", "lt": "<", "gt": ">", "backend": "html5"},
    # As character references, these are never taken for markup.
    **{"plus": "&#43;", "startsb": "&#91;", "endsb": "&#93;", "caret": "&#94;", "asterisk": "&#42;"},
    **{
        "tilde": "&#126;",
        "backslash": "&#92;",
        "backtick": "&#96;",
        "cpp": "C&#43;&#43;",
        "pp": "&#43;&#43;",
    },
    **{"two-colons": "::", "two-semicolons": ";;"},
}


class Lines:
    """Lines with a look ahead. They are fetched late, as a conditional depends on the attributes above it."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rest = iter(lines)
        self._ahead: deque[str] = deque()

    def __bool__(self) -> bool:
        self.peek()
        return bool(self._ahead)

    def peek(self, offset: int = 0) -> str:
        while len(self._ahead) <= offset:
            line = next(self._rest, None)
            if line is None:
                return ""
            self._ahead.append(line)
        return self._ahead[offset]

    def take(self) -> str:
        return self._ahead.popleft() if self else ""

    def take_until(self, end: str) -> list[str]:
        taken = []
        while self and self.peek() != end:
            taken.append(self.take())
        self.take()
        return taken

    def skip_blanks(self) -> None:
        while self and not self.peek():
            self.take()


class Source:
    def __init__(self, text: str) -> None:
        self.attributes = dict(_BUILT_IN)
        self.left_out: Counter[str] = Counter()
        self.lines = Lines(self._shown(line.rstrip() for line in text.split("\n")))
        self._room = _SPARE_CHARS + _MOST_GROWTH * len(text)

    def spend(self, size: int) -> None:
        """Account for text that is repeated, of which a small file could make any amount."""
        self._room -= size
        if self._room < 0:
            raise InputError(
                f"its attributes or repeats make it over {_MOST_GROWTH} times as long; write them out"
            )

    def expanded(self, text: str) -> str:
        """Replace each reference to an attribute. One that is not defined stays, as Asciidoctor shows it."""

        def value(found: re.Match[str]) -> str:
            escaped, is_counter, name = found[1], found[2], found[3].lower()
            if escaped:
                return found[0][1:]
            if is_counter:
                last = self.attributes.get(name, "")
                self.attributes[name] = str(int(last) + 1) if last.isdecimal() else found[4] or "1"
            self.spend(len(self.attributes.get(name, "")))
            return self.attributes.get(name, found[0])

        return _REFERENCE.sub(value, text)

    def _shown(self, lines: Iterable[str]) -> Iterator[str]:
        branches = [True]
        comment = ""
        for line in lines:
            found = None if comment else _DIRECTIVE.fullmatch(line)
            if not found:
                if branches[-1]:
                    if re.fullmatch("/{4,}", line) and comment in ("", line):
                        comment = "" if comment else line
                    yield line[1:] if line[:1] == "\\" and _DIRECTIVE.fullmatch(line[1:]) else line
                continue
            name, target, text = found.groups()
            if name == "include":
                self.left_out["included file"] += branches[-1]
            elif name == "endif":
                del branches[max(1, len(branches) - 1) :]
            elif name == "ifeval" or not text:
                branches.append(branches[-1] and self._holds(name, target, text))
            elif branches[-1] and self._holds(name, target, text):
                yield from self._shown([text]) if text.startswith("include::") else [text]

    def _holds(self, name: str, target: str, expression: str) -> bool:
        if name != "ifeval":
            defined = (each in self.attributes for each in re.split("[,+]", target.lower()))
            return (all(defined) if "+" in target else any(defined)) == (name == "ifdef")
        comparison = _COMPARISON.fullmatch(_REFERENCE.sub("", self.expanded(expression)))
        if not comparison:
            return False
        left, sign, right = (part.strip().strip("\"'") for part in comparison.groups())
        try:
            return bool(_OPERATORS[sign](float(left), float(right)))
        except ValueError:
            return bool(_OPERATORS[sign](left, right)) and (bool(left and right) or sign in ("==", "!="))
