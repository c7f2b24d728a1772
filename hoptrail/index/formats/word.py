"""Word files."""

from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File
from hoptrail.index.formats.packages import package
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.web import html_blocks

# Word's title stands above its first-level headings.
_WORD_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {n}'] => h{n + 1}:fresh" for n in range(1, 6)),
    ]
)


def read_word(data: bytes, file: File) -> list[Document]:
    import mammoth

    converted = mammoth.convert_to_html(package(data), style_map=_WORD_STYLES, convert_image=lambda _: [])
    return [file_document(file, html_blocks(converted.value))]
