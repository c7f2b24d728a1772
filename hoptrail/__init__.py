"""Multi-hop question answering with citations, on a CPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hoptrail.api import Hoptrail
    from hoptrail.core.answer import Answer, HopEvent, Reading, SearchResult
    from hoptrail.core.errors import HoptrailError
    from hoptrail.core.passage import Passage
    from hoptrail.reader.protocol import Reader

__all__ = ["Answer", "HopEvent", "Hoptrail", "HoptrailError", "Passage", "Reader", "Reading", "SearchResult"]

_MODULES = {
    **dict.fromkeys(["Answer", "HopEvent", "Reading", "SearchResult"], "core.answer"),
    "Hoptrail": "api",
    "HoptrailError": "core.errors",
    "Passage": "core.passage",
    "Reader": "reader.protocol",
}


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, so that indexing does not wait for answering's imports."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"hoptrail.{_MODULES[name]}"), name)
