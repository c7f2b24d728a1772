"""One message: its headers, the body that a mail program shows, and its attachments."""

import mimetypes
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy, utils
from email.message import Message
from pathlib import PurePosixPath

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, tidy
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.mail import read_mail, read_mailbox
from hoptrail.index.formats.mail.quotes import attributed, html_levels, text_levels, unflowed
from hoptrail.index.formats.registry import DOCUMENT_READERS
from hoptrail.index.formats.sections import file_document

_DEEPEST_ATTACHMENT = 5
_LONGEST_HEADER, _LONGEST_NAME = 10_000, 100
_BODIES = ("text/plain", "text/html")
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")
_ENCRYPTED = ("encrypted", "pkcs7-mime", "x-pkcs7-mime")
_MONTHS = "January February March April May June July August September October November December"


class _Policy(policy.Compat32):
    """The newer policies raise errors on malformed headers, and take raw bytes in them for UTF-8."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        text = value if value.isascii() else decoded(value.encode("utf-8", "surrogateescape"))
        return " ".join(text.split())


def parse(source: bytes) -> Message:
    try:
        message = message_from_bytes(source, policy=_Policy())
    except RecursionError:
        raise InputError("its parts are nested too deeply; save it again from a mail program") from None
    if not any(header in message for header in ("From", "To", "Subject", "Date", "Content-Type")):
        raise InputError("it has no mail headers, such as From or Subject; save it again as .eml")
    return message


def message_documents(message: Message, file: File, depth: int) -> list[Document]:
    senders = _people(message, "From")
    sender = (senders[0][0] or senders[0][1])[:_LONGEST_NAME] if senders else "an unknown sender"
    subject, date = _words(message.get("Subject", "")), _date(message)
    blocks: list[Block] = [Heading(1, f"From {sender}"), _envelope(message, date)]
    levels: list[tuple[int, Block]] = []
    attachments: list[Document] = []
    names: Counter[str] = Counter()
    for part in _shown_parts(message):
        if part.get_content_subtype() in _ENCRYPTED:
            blocks.append(LeftOut("encrypted message"))
        elif _is_body(part):
            levels += _body(part)
        elif part.get_content_subtype() not in _SIGNATURES:
            name = _file_name(part)
            names[name] += 1
            found = _attachment(part, name, replace(file, key=f"{file.key}/{name!a}#{names[name]}"), depth)
            if isinstance(found, LeftOut):
                blocks.append(found)
            else:
                heading = f"Attachment {name}, sent by {sender}"
                attachments += [_under(heading, document, file) for document in found]
    attached = [Paragraph(f"Attachments: {', '.join(names)}", attached=True)] if names else []
    document = file_document(
        file, [*blocks, *attached, *attributed(levels, sender)], subject or file.title, date
    )
    context = (*document.context, subject) if subject else document.context
    return [document, *(replace(each, context=(*context, *each.context)) for each in attachments)]


def _words(header: str) -> str:
    """Decode a header's encoded words, such as "=?utf-8?q?Zo=C3=AB?="."""
    return tidy(str(policy.default.header_factory("Subject", header[:_LONGEST_HEADER])))


def _people(message: Message, header: str) -> list[tuple[str, str]]:
    """Return each name with its address. A header that is no list of addresses is one name."""
    values = message.get_all(header, [])
    pairs = utils.getaddresses(values)
    if not pairs or not all("@" in address for _, address in pairs):
        return [(_words(value), "") for value in values if value]
    return [(_words(name), address) for name, address in pairs]


def _envelope(message: Message, date: str) -> Paragraph:
    fields = {
        header: ", ".join(
            f"{name} <{at}>" if name and at else name or at for name, at in _people(message, header)
        )
        for header in ("From", "To", "Cc")
    }
    return Paragraph(
        "; ".join(f"{name}: {value}" for name, value in (fields | {"Date": date}).items() if value)
    )


def _date(message: Message) -> str:
    """Return the day by the sender's own clock."""
    try:
        sent = utils.parsedate_to_datetime(message.get("Date", ""))
    except (ValueError, OverflowError):
        return ""
    return f"{sent.day} {_MONTHS.split()[sent.month - 1]} {sent.year}"


def _children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def _shown_parts(part: Message) -> Iterator[Message]:
    has_parts = part.get_content_maintype() == "multipart" and part.is_multipart()
    if not has_parts or part.get_content_subtype() in _ENCRYPTED:
        yield part
    elif part.get_content_subtype() == "alternative":
        # The richest alternative comes last.
        choices = [list(_shown_parts(child)) for child in reversed(_children(part))]
        readable = (parts for parts in choices if any(_is_body(p) and _payload(p).strip() for p in parts))
        shown = next(readable, [])
        yield from shown
        yield from (p for parts in choices if parts is not shown for p in parts if _is_attached(p))
    else:
        for child in _children(part):
            yield from _shown_parts(child)


def _is_attached(part: Message) -> bool:
    return bool(part.get_filename()) or part.get_content_disposition() == "attachment"


def _is_body(part: Message) -> bool:
    # A multipart message whose boundary is missing is shown as text.
    is_text = part.get_content_type() in _BODIES or part.get_content_maintype() == "multipart"
    return is_text and not part.is_multipart() and not _is_attached(part)


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _charset(part: Message, data: bytes) -> str | None:
    """Return the declared charset, unless it is in doubt.

    Programs declare ASCII or UTF-8 by default, whatever the text is in. An editor that saves a message as
    UTF-8 recodes the text that has no transfer encoding, and leaves its declaration as it was.
    """
    charset = part.get_content_charset()
    is_raw = part.get("Content-Transfer-Encoding", "").lower() not in ("base64", "quoted-printable")
    is_recoded = is_raw and not data.isascii() and data.decode(errors="ignore").encode() == data
    return None if is_recoded or charset in ("us-ascii", "utf-8") else charset


def _body(part: Message) -> list[tuple[int, Block]]:
    data = _payload(part)
    charset = _charset(part, data)
    if str(part.get_param("format")).lower() == "flowed":
        data = unflowed(data, delete_space=str(part.get_param("delsp")).lower() == "yes")
    try:
        text = decoded(data, charset)
    except InputError:
        return [(0, LeftOut("damaged message part"))]
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        return [(0, LeftOut("encrypted message"))]
    return list(html_levels(text) if part.get_content_type() == "text/html" else text_levels(text))


def _file_name(part: Message) -> str:
    name = re.split(r"[/\\]", _words(part.get_filename() or ""))[-1] or "unnamed"
    if PurePosixPath(name).suffix:
        return name
    return name + (mimetypes.guess_extension(part.get_content_type()) or "")


def _attachment(part: Message, name: str, file: File, depth: int) -> list[Document] | LeftOut:
    suffix, data = PurePosixPath(name).suffix.lower(), _payload(part)
    file = replace(file, name=name, place=name)
    is_message = part.get_content_type() == "message/rfc822"
    if not is_message and suffix not in DOCUMENT_READERS:
        return LeftOut("picture" if part.get_content_maintype() == "image" else "attachment")
    read, limit = DOCUMENT_READERS[".eml" if is_message else suffix]
    if len(data) > limit or depth >= _DEEPEST_ATTACHMENT:
        return LeftOut("oversized attachment" if len(data) > limit else "deeply nested attachment")
    try:
        if is_message:
            documents = message_documents(_children(part)[0], file, depth + 1)
        elif suffix in (".eml", ".mbox"):
            documents = (read_mail if suffix == ".eml" else read_mailbox)(data, file, depth + 1)
        else:
            charset = _charset(part, data) if suffix in (".txt", ".csv", ".tsv", ".md") else None
            documents = list(read(decoded(data, charset).encode() if charset else data, file))
    except Exception:  # what a damaged file raises depends on the library and the damage
        return LeftOut("damaged attachment")
    return documents if any(document.size for document in documents) else LeftOut("attachment")


def _under(heading: str, document: Document, file: File) -> Document:
    """An attachment keeps its own title and date, and is cited by the file of its message."""
    sections = (replace(s, heading=" > ".join(filter(None, (heading, s.heading)))) for s in document.sections)
    return replace(document, sections=tuple(sections), source=file.name, id=None)
