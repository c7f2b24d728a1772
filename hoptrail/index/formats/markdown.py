"""Markdown and MDX files, which are read as the HTML that they render to."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any
from urllib.parse import quote

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import WIKI_LINK, Block, Heading, Paragraph, tidy, wiki_link
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.web import html_blocks

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(?=[\w-]+ *[:=])(.*?)\n\1(?:\n|\Z)", re.DOTALL)
_FRONT_FIELD = r"^{} *[:=] *(['\"]?)([^>|\n].*?)\1$"
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)((?:\s[^<>]*|/)?)>")
_LABEL = re.compile(r"[A-Z][\w -]{0,30}:\s")
_VOID_TAGS = frozenset(["br", "hr", "img", "input", "wbr", "col", "tr", "td", "th", "li", "p"])
# Each level of a list takes two, and the parser drops the rest of the file at its own limit.
_DEEPEST = 100

_CODE = r"^[ \t]*(?P<fence>```+|~~~+).*?^[ \t]*(?P=fence)|`[^`\n]+`"
_EXPRESSION = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_JSX = re.compile(
    rf"(?P<code>{_CODE})|\{{/\*.*?\*/\}}|^(?:import|export) (?:[^\n]|\n(?!\n))*+"
    rf"""|</?[A-Z][\w.]*(?P<properties>(?:"[^"]*+"|'[^']*+'|{_EXPRESSION}|[^<>"'{{])*+)>""",
    re.DOTALL | re.MULTILINE,
)
_ADMONITION = re.compile(
    rf"(?P<code>{_CODE})|^[ \t]*:::+ ?(?P<kind>\w*)(?P<title>[^\n]*)", re.DOTALL | re.MULTILINE
)
_JSX_TITLE = re.compile(r"""\b(?:title|label|caption|summary|name)=(["'])(.*?)\1""")


def read_markdown(data: bytes, file: File) -> list[Document]:
    return [_document(decoded(data), file, is_mdx=False)]


def read_mdx(data: bytes, file: File) -> list[Document]:
    return [_document(decoded(data), file, is_mdx=True)]


def markdown_blocks(text: str, is_mdx: bool = False) -> Iterator[Block]:
    if is_mdx:
        text = _JSX.sub(_without_jsx, text)
    if ":::" in text:
        text = _ADMONITION.sub(_without_colons, text)
    closed = {name.lower() for slash, name, _ in _TAG.findall(text) if slash}
    return html_blocks(_parser(is_mdx).render(text, {"closed": closed}))


def _document(text: str, file: File, is_mdx: bool) -> Document:
    front_matter = _FRONT_MATTER.match(re.sub(r"(?m)\t+$", "", text.lstrip("\n")))
    fields = front_matter[2] if front_matter else ""
    body = front_matter.string[front_matter.end() :] if front_matter else text
    title, date = (re.search(_FRONT_FIELD.format(name), fields, re.MULTILINE) for name in ("title", "date"))
    blocks = list(markdown_blocks(body, is_mdx))
    headings = (block.text for block in blocks if isinstance(block, Heading) and block.level == 1)
    name = title[2] if title else next(headings, "") or file.title
    others = [Paragraph(tidy(line)) for line in fields.splitlines() if not (title and line == title[0])]
    blocks += [Heading(0, ""), *others] if others else []
    return file_document(file, blocks, name, date[2].partition("T")[0] if date else "")


def _without_jsx(found: re.Match[str]) -> str:
    """Keep code, and of a component only its title and what it encloses."""
    title = _JSX_TITLE.search(found["properties"] or "")
    return found["code"] or (f"\n\n{title[2]}:\n\n" if title else "")


def _without_colons(found: re.Match[str]) -> str:
    """Write ":::warning Limits" as a line that introduces what it encloses."""
    if found["code"]:
        return found["code"]
    opening = ", ".join(filter(None, (found["kind"].capitalize(), found["title"].strip(" []{}"))))
    return f"\n{opening}:\n" if opening else ""


@cache
def _parser(is_mdx: bool) -> Any:
    from markdown_it import MarkdownIt, rules_block
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    def too_deep(state: Any, start: int, end: int, silent: bool) -> bool:
        return bool(state.level >= _DEEPEST and rules_block.paragraph(state, start, end, silent))

    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST}).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.block.ruler.before("table", "too_deep", too_deep)
    if is_mdx:  # where components indent what they enclose
        parser.disable("code")
    rules: dict[str, Callable[..., str]] = {
        "html_inline": _render_html,
        "html_block": _render_html,
        "text": _render_text,
        "softbreak": _render_break,
        "footnote_ref": _render_mark,
        "footnote_reference_open": _render_note,
        "footnote_reference_close": lambda *_: "",
        "paragraph_close": lambda *_: "</p>",
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


def _render_html(_: Any, tokens: Sequence[Any], at: int, options: Any, env: dict[str, Any]) -> str:
    """Escape what only looks like a tag, as in List<String> and <username>."""

    def checked(tag: re.Match[str]) -> str:
        is_markup = tag[2].lower() in env["closed"] or tag[2].lower() in _VOID_TAGS
        return tag[0] if is_markup else "" if "=" in tag[3] or "/" in tag[3] else html.escape(tag[0])

    return _TAG.sub(checked, tokens[at].content)


def _render_text(_: Any, tokens: Sequence[Any], at: int, *unused: Any) -> str:
    def anchor(found: re.Match[str]) -> str:
        link = wiki_link(found)
        return f'<a href="{quote(html.unescape(link.target))}.md">{link.anchor}</a>'

    return WIKI_LINK.sub(anchor, html.escape(tokens[at].content, quote=False))


def _render_break(_: Any, tokens: Sequence[Any], at: int, *unused: Any) -> str:
    """Keep a line such as "**Owner:** Al" apart from the one before it."""
    opening = "".join(token.content for token in tokens[at + 1 : at + 6])
    return "<br>" if _LABEL.match(opening) else "\n"


def _render_mark(_: Any, tokens: Sequence[Any], at: int, *unused: Any) -> str:
    return f" [{html.escape(tokens[at].meta['label'])}]"


def _render_note(renderer: Any, tokens: Sequence[Any], at: int, *unused: Any) -> str:
    tokens[at + 1].hidden = True  # its first paragraph starts here, with its mark
    return f"<p>{_render_mark(renderer, tokens, at)} "
