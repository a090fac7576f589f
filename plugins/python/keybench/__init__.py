"""Write a keybench plugin: subclass Method, Embedding or Source, and call serve. In a notebook, load and evaluate."""

from ._attempts import Attempts, Background
from ._binary import CommandError
from ._dataset import Dataset, Split, load
from ._embedding import Embedding
from ._estimators import OneClass, TwoClass
from ._evaluate import Scorecard, evaluate
from ._keystrokes import KEY_CODES, Floats, Keystrokes, Padded, key_code
from ._method import CannotEnroll, Decline, Method, Needs, Setup
from ._plugin import InputError, param
from ._serve import serve
from ._source import Recording, Source

__all__ = [
    "KEY_CODES",
    "Attempts",
    "Background",
    "CannotEnroll",
    "CommandError",
    "Dataset",
    "Decline",
    "Embedding",
    "Floats",
    "InputError",
    "Keystrokes",
    "Method",
    "Needs",
    "OneClass",
    "Padded",
    "Recording",
    "Scorecard",
    "Setup",
    "Source",
    "Split",
    "TwoClass",
    "evaluate",
    "key_code",
    "load",
    "param",
    "serve",
]
