"""Write a keybench plugin: subclass Method or Source, and call serve."""

from ._attempts import Attempts, Background, Floats, Keystrokes
from ._estimators import OneClass, TwoClass
from ._method import CannotEnroll, Decline, Method, Needs, Setup
from ._plugin import InputError, param
from ._serve import serve
from ._source import Recording, Source

__all__ = [
    "Attempts",
    "Background",
    "CannotEnroll",
    "Decline",
    "Floats",
    "InputError",
    "Keystrokes",
    "Method",
    "Needs",
    "OneClass",
    "Recording",
    "Setup",
    "Source",
    "TwoClass",
    "param",
    "serve",
]
