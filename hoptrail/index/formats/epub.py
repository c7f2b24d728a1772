from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File


def read_epub(data: bytes, file: File) -> list[Document]:
    raise NotImplementedError
