"""Mail messages and mailboxes."""

import codecs
import hashlib
import re
from collections import Counter
from dataclasses import replace
from email.message import Message

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.decoding import as_text
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document

# Not every program escapes a sentence that starts with "From", so a separator needs a time or nothing more.
_SEPARATOR = re.compile(rb"^From(?: [^\n]{0,300}\d:\d\d[^\n]{0,50}|[ -]*)\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_MOZILLA_DELETED = {"X-Mozilla-Status": 0x8, "X-Mozilla-Status2": 0x200000}


def read_mail(data: bytes, file: File, depth: int = 0) -> list[Document]:
    """Return a document for the message, and one for each attachment that can be read."""
    from hoptrail.index.formats.mail.messages import message_documents, parse

    return message_documents(parse(_normalised(data)), file, depth)


def read_mailbox(data: bytes, file: File, depth: int = 0) -> list[Document]:
    """Return the documents of each message, under keys that do not depend on its place in the mailbox."""
    from hoptrail.index.formats.mail.messages import message_documents, parse

    documents: list[Document] = []
    left_out: Counter[str] = Counter()
    bodies: dict[str, set[str]] = {}
    for source in filter(bytes.strip, _SEPARATOR.split(_normalised(data))):
        try:
            message = parse(_ESCAPED_FROM.sub(rb"\1", source))
            if _is_deleted(message):
                left_out["deleted message"] += 1
                continue
            name, body = _identity(message), _digest(b"".join(source.partition(b"\n\n")[2].split()))
            copies = bodies.setdefault(name, set())
            if body not in copies:
                key = (
                    f"{file.key}#{name}"
                    if "Message-ID" in message and not copies
                    else f"{file.key}#{name}{body}"
                )
                documents += message_documents(message, replace(file, key=key), depth)
                copies.add(body)
        except Exception:  # what a damaged message raises depends on the damage
            left_out["damaged message"] += 1
    if not documents and set(left_out) == {"damaged message"}:
        raise InputError("it holds no mail message that can be read; export the mailbox again")
    first, *others = documents or [file_document(file, [])]
    return [replace(first, left_out=(*first.left_out, *left_out.items())), *others]


def _normalised(data: bytes) -> bytes:
    """Undo what an editor does to a file. Each part declares its own encoding, so the rest stays bytes."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = as_text(data).encode()
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").lstrip()


def _is_deleted(message: Message) -> bool:
    """Mail programs only mark a deleted message, until they compact the mailbox."""
    for header, flag in _MOZILLA_DELETED.items():
        status = message.get(header, "").strip()
        if re.fullmatch(r"[\dA-Fa-f]+", status) and int(status, 16) & flag:
            return True
    return "D" in message.get("X-Status", "") or "Trash" in message.get("X-Gmail-Labels", "").split(",")


def _identity(message: Message) -> str:
    return _digest(
        ascii([message[name] for name in ("Message-ID", "From", "To", "Date", "Subject")]).encode()
    )


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()
