"""What a file keeps when it is renamed and edited in place: its inode, and the time when that was made."""

import ctypes
import os
import struct
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

# From statx(2), since Python gives no birth time on Linux.
_AT_FDCWD, _STATX_BTIME, _STATX_BYTES, _BTIME_OFFSET = -100, 0x800, 256, 80


def identity(path: Path) -> str:
    """Return "" where there is no birth time. An inode alone is soon given to another file."""
    with suppress(OSError):
        status = path.stat()
        born = getattr(status, "st_birthtime", None) or _linux_birth_time(path)
        return f"{status.st_ino} {born}" if born else ""
    return ""


def _linux_birth_time(path: Path) -> int:
    statx, reply = _statx(), ctypes.create_string_buffer(_STATX_BYTES)
    if statx is None or statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, reply):
        return 0
    (filled,) = struct.unpack_from("I", reply)
    seconds, nanoseconds = struct.unpack_from("qI", reply, _BTIME_OFFSET)
    return int(seconds * 10**9 + nanoseconds) if filled & _STATX_BTIME else 0


@cache
def _statx() -> Any:
    return getattr(ctypes.CDLL(None), "statx", None)
