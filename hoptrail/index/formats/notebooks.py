from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File


def read_notebook(data: bytes, file: File) -> list[Document]:
    raise NotImplementedError
