"""Multi-hop question answering with citations, on a CPU."""

from hoptrail.api import Hoptrail
from hoptrail.core.answer import Answer, HopEvent, Reading, SearchResult
from hoptrail.core.errors import HoptrailError
from hoptrail.core.passage import Passage
from hoptrail.reader.protocol import Reader

__all__ = ["Answer", "HopEvent", "Hoptrail", "HoptrailError", "Passage", "Reader", "Reading", "SearchResult"]
