"""The corpora that can be named, and downloading them with resume and a checksum."""

import hashlib
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress

_STANFORD = "https://nlp.stanford.edu/projects"
_ATTEMPTS, _TIMEOUT_SECONDS = 5, 60

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Download:
    url: str
    size: int | None = None
    md5: str | None = None

    @property
    def name(self) -> str:
        """Its file's name, on a mirror and in the cache."""
        return self.url.rpartition("/")[2]


CORPORA = {
    "hotpotqa-abstracts": Download(
        f"{_STANFORD}/hotpotqa/enwiki-20171001-pages-meta-current-withlinks-abstracts.tar.bz2",
        1_553_565_403,
        "01edf64cd120ecc03a2745352779514c",
    ),
    "hotpotqa-articles": Download(
        f"{_STANFORD}/hotpotqa/enwiki-20171001-pages-meta-current-withlinks-processed.tar.bz2",
        7_413_895_794,
        "62b8027b5803173d4383669d8d162509",
    ),
    "beerqa": Download(
        f"{_STANFORD}/beerqa/enwiki-20200801-pages-articles-tokenized.tar.bz2",
        24_164_294_600,
        "d7b50ec812c164681b4b2a7f5dfde898",
    ),
}


def local(source: Path, settings: Settings, progress: Progress) -> Path:
    """A corpus's name stands for its download, unless a file or folder has that name."""
    if str(source) not in CORPORA or source.exists():
        return source
    return fetch(CORPORA[str(source)], settings, progress)


def fetch(
    download: Download, settings: Settings, progress: Progress, check: Callable[[Path], None] | None = None
) -> Path:
    """`check` may refuse a fresh download that has no checksum."""
    name = download.name
    url = f"{settings.corpus_mirror.rstrip('/')}/{name}" if settings.corpus_mirror else download.url
    target = settings.cache_dir.expanduser() / "corpora" / name
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            size = f" ({download.size / 1e9:.1f} GB)" if download.size else ""
            log.info("Downloading %s%s to %s.", name, size, target.parent)
            partial = target.with_name(f"{name}.partial")
            _complete(url, partial, download.size, progress)
            with partial.open("rb") as file:
                found = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
            if download.md5 not in (None, found):
                partial.unlink()
                raise InputError(
                    f"The download of {name} has the wrong checksum, and was deleted; try again."
                )
            if check:
                check(partial)
            partial.replace(target)
    return target


def _complete(url: str, partial: Path, size: int | None, progress: Progress) -> None:
    """A file of unknown size is small, so each try starts afresh. httpx notices a reply that is cut short."""
    import httpx

    partial.touch()
    failures, cause = 0, "it ended early"
    while (had := partial.stat().st_size if size else 0) < (size or 1):
        if failures == _ATTEMPTS:
            raise InputError(f"Cannot download {partial.stem} ({cause}). The same command goes on from here.")
        headers = {"Range": f"bytes={had}-", "Accept-Encoding": "identity"}
        try:
            with httpx.stream(
                "GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS
            ) as reply:
                if not reply.is_success:
                    raise httpx.HTTPError(f"the server answered {reply.status_code}")
                # A server may ignore the range, and send it all.
                goes_on = had and reply.status_code == httpx.codes.PARTIAL_CONTENT
                with partial.open("ab" if goes_on else "wb") as file:
                    for chunk in reply.iter_raw():
                        file.write(chunk)
                        progress("Downloading, in MB", file.tell() // 10**6, size and (size // 10**6 or 1))
                        if size and file.tell() > size:
                            return
            if not size:
                return
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error) or type(error).__name__
        failures = 0 if size and partial.stat().st_size > had else failures + 1
        time.sleep(failures / 2)
