"""Character-level Markov models of text.

>>> index = TextIndex("it was the best of times, it was the worst of times. ")
>>> restore(index, "the b~st of ti~es").text
'the best of times'
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markov.blocklist import Blocklist
    from markov.compose import compose
    from markov.generate import generate
    from markov.index import TextIndex
    from markov.live import MessageIndex
    from markov.model import MarkovModel
    from markov.restore import Gap, Restoration, restore
    from markov.source import Source

__all__ = [
    "Blocklist",
    "Gap",
    "MarkovModel",
    "MessageIndex",
    "Restoration",
    "Source",
    "TextIndex",
    "compose",
    "generate",
    "restore",
]

_MODULES = {
    "Blocklist": "blocklist",
    "Gap": "restore",
    "MarkovModel": "model",
    "MessageIndex": "live",
    "Restoration": "restore",
    "Source": "source",
    "TextIndex": "index",
    "compose": "compose",
    "generate": "generate",
    "restore": "restore",
}


class _Package(ModuleType):
    """Imports each name on first use, so that a short command loads only what it runs."""

    def __getattr__(self, name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = vars(self)[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        # Importing the module `markov.generate` would otherwise hide the function of that name.
        if not (name in _MODULES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *__all__})


sys.modules[__name__].__class__ = _Package
