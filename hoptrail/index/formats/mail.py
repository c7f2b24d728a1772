from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File


def read_mail(data: bytes, file: File) -> list[Document]:
    raise NotImplementedError


def read_mailbox(data: bytes, file: File) -> list[Document]:
    raise NotImplementedError
