"""What methods and sources share: a name, assets and parameters."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeVar, Union, cast

Value = Union[bool, int, float, str]
V = TypeVar("V", bool, int, float, str)
P = TypeVar("P", bound="Plugin")

# The wire's name and the parser of each type. keybench spells a bool "true" or "false".
_TYPES: dict[type, tuple[str, Callable[[str], Value]]] = {
    bool: ("bool", lambda text: text == "true"),
    int: ("int", int),
    float: ("float", float),
    str: ("string", str),
}


class InputError(ValueError):
    """The user's parameters or data are wrong, not the plugin. The message should never quote typed text."""


class ReturnError(ValueError):
    """A step returned the wrong thing. The message is the SDK's own and holds no typing, so it is stored."""


@dataclass(frozen=True)
class Parameter:
    default: Value
    help: str
    between: tuple[float, float] | None
    choices: Sequence[str]

    def __get__(self, instance: object, owner: type) -> Value:
        return self.default

    @property
    def type_name(self) -> str:
        return _TYPES[type(self.default)][0]

    def parse(self, text: str) -> Value:
        return _TYPES[type(self.default)][1](text)


def param(default: V, help: str = "", *, between: tuple[float, float] | None = None, choices: Sequence[str] = ()) -> V:
    """Declare a class attribute that users can set, as in `--method ./mine.py,trees=50`.

    Its type is the default's. `between` limits a number, both ends included, and `choices` limits text.
    """
    if type(default) not in _TYPES:
        raise TypeError(f"a parameter's default must be a bool, int, float or str, not {type(default).__name__}")
    if choices and not isinstance(default, str):
        raise TypeError("choices are for text: limit a number with between=(least, most)")
    return cast(V, Parameter(default, help, between, choices))


class Plugin:
    """The first line of a subclass's docstring is its summary in `keybench plugins`."""

    name: str = ""
    """By default, the script's name without `.py`."""
    version: str = ""
    assets: Sequence[str | PathLike[str]] = ()
    """Files and folders that the plugin reads, relative to its script. It sees no others. They count in its hash."""

    def __init__(self, **parameters: Value) -> None:
        """Make the plugin with some parameters changed, as in a test."""
        unknown = parameters.keys() - declared_parameters(type(self)).keys()
        if unknown:
            raise TypeError(f"{type(self).__name__} has no parameter {min(unknown)!r}")
        vars(self).update(parameters)


def declared_parameters(plugin: type[Plugin]) -> dict[str, Parameter]:
    attributes = {name: value for base in reversed(plugin.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in attributes.items() if isinstance(value, Parameter)}


def instantiate(plugin: type[P], texts: Mapping[str, str], **attributes: Any) -> P:
    """Set the parameters first, so that an author's own __init__ can use them and need not pass them on."""
    declared = declared_parameters(plugin)
    instance = plugin.__new__(plugin)
    values = {name: declared[name].parse(text) for name, text in texts.items()}
    vars(instance).update(attributes, **values)
    # One that takes them, as a dataclass's does, would otherwise put its own defaults back.
    taken = inspect.signature(plugin.__init__).parameters
    plugin.__init__(instance, **{name: value for name, value in values.items() if name in taken})
    return instance


def strings(declared: Sequence[str | PathLike[str]] | PathLike[str]) -> list[str]:
    """Read a declared list. A lone string, as in ("cmu"), is one entry and not its letters."""
    return [str(entry) for entry in ([declared] if isinstance(declared, (str, PathLike)) else declared)]
