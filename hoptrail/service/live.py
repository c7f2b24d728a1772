"""An index that moves on to each new generation."""

import gc
import logging
import threading
import time
import weakref
from functools import cached_property
from pathlib import Path

from hoptrail.api import Hoptrail
from hoptrail.core.settings import Settings
from hoptrail.index.corpus import Corpus
from hoptrail.index.folder import IndexFolder
from hoptrail.runtime.encoder import load_encoder
from hoptrail.service.citations import with_relative_sources

_SECONDS_BETWEEN_TRIES = 10

log = logging.getLogger(__name__)


class LiveIndex:
    """Whoever takes a `Hoptrail` from here has one generation for as long as they keep it."""

    def __init__(self, path: Path | None, settings: Settings) -> None:
        self.folder = IndexFolder(path.expanduser().absolute()) if path else None
        self.settings = settings
        self._turn = threading.Lock()
        self._unusable: tuple[str | None, float] = (None, 0.0)
        self._left = weakref.WeakSet[Corpus]()
        if self.folder:
            self.serving = self._opened(self.folder)

    @cached_property
    def serving(self) -> Hoptrail:
        """The generation that was last opened. The sample needs a model, so it waits until it is wanted."""
        return Hoptrail.sample(self.settings)

    def current(self) -> Hoptrail:
        """The newest generation that opens."""
        with self._turn:
            if self.folder and (newer := self._newer(self.folder, self.serving.corpus.generation)):
                self._left.add(self.serving.corpus)
                self.serving = newer
                log.info("Serving generation %s.", newer.corpus.generation)
            return self.serving

    def let_go(self) -> None:
        """A corpus's caches refer back to it, so only a collection unmaps and unpins an old generation."""
        if self._left:
            gc.collect()

    def _newer(self, folder: IndexFolder, serving: str) -> Hoptrail | None:
        wanted, (failed, next_try) = None, self._unusable
        try:
            wanted = folder.current_generation()
            if wanted == serving or (wanted == failed and time.monotonic() < next_try):
                return None
            newer = self._opened(folder)
            load_encoder(newer.corpus.embedder, self.settings)  # without which it could answer nothing
            return newer
        except Exception as error:  # FAISS and tantivy raise plain ones, and none may stop the server
            if time.monotonic() >= next_try:
                log.warning("Still serving generation %s. %s", serving, error)
                next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
            self._unusable = wanted, next_try
            return None

    def _opened(self, folder: IndexFolder) -> Hoptrail:
        corpus = with_relative_sources(Corpus.open(folder.path, self.settings), folder)
        return Hoptrail(corpus, self.settings)
