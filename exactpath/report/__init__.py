"""Worked examples for a paper, a finder of small ones, and figures."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exactpath.report import figures
    from exactpath.report.document import Document
    from exactpath.report.examples import example
    from exactpath.report.finder.candidate import Candidate
    from exactpath.report.finder.search import Found, find_example

__all__ = ["Candidate", "Document", "Found", "example", "figures", "find_example"]

# Each loads on first use, so that a figure does not pay for the documents.
_LAZY = {
    "Candidate": "finder.candidate",
    "Document": "document",
    "Found": "finder.search",
    "example": "examples",
    "figures": "figures",
    "find_example": "finder.search",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'exactpath.report' has no attribute {name!r}")
        module = importlib.import_module(f"exactpath.report.{_LAZY[name]}")
        return module if name == _LAZY[name] else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
