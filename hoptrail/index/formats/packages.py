"""The ZIP archives that Office, OpenDocument and EPUB files are."""

import zipfile
from io import BytesIO

from hoptrail.core.errors import InputError

MAX_UNPACKED_BYTES = 256 * 2**20


def package(data: bytes) -> BytesIO:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it has a password, or is in Office's older format; save it again without either")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB; split it")
    return BytesIO(data)
