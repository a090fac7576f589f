"""Pickles what a notebook's cells define. pickle alone would store only their names, which no other process knows."""

from __future__ import annotations

import dataclasses
import dis
import enum
import functools
import io
import marshal
import pickle
import sys
import types
from collections.abc import Iterator
from importlib import import_module
from typing import Any, TypeVar

HEAP_TYPE = 1 << 9
METHODS = (types.FunctionType, property, classmethod, staticmethod)
# A class must have these when it is made. It makes the others itself.
FROM_THE_START = ("__module__", "__doc__", "__slots__", "__orig_bases__")
MADE_WITH_A_CLASS = ("__dict__", "__weakref__", "_abc_impl")
# dataclasses compares these by identity.
MARKERS = {id(v): name for name, v in vars(dataclasses).items() if type(v).__module__ == "dataclasses"}


def dumps(value: Any) -> tuple[bytes, set[str]]:
    """Return the pickle, for the same version of Python, and the names of the files or cells that its code is from."""
    output = io.BytesIO()
    pickler = Pickler(output)
    try:
        pickler.dump(value)
    except (pickle.PicklingError, TypeError, AttributeError, ValueError, RuntimeError) as error:
        culprit = next((f"the global {name!r}" for name, v in reversed(pickler.globals) if not can_dump(v)), "it")
        raise pickle.PicklingError(
            f"cannot copy {culprit} to another process ({error}): make that in the method's configure or train"
        ) from error
    return output.getvalue(), pickler.files


def can_dump(value: Any) -> bool:
    try:
        Pickler(io.BytesIO()).dump(value)
    except Exception:
        return False
    return True


class Pickler(pickle.Pickler):
    """Makes each class and function empty and then fills it, since they refer to each other."""

    def __init__(self, output: io.BytesIO) -> None:
        super().__init__(output, pickle.HIGHEST_PROTOCOL)
        self.namespaces: dict[int, dict[str, Any]] = {}
        self.globals: list[tuple[str, Any]] = []
        self.files: set[str] = set()

    def reducer_override(self, obj: Any) -> Any:
        kind = type(obj)
        if issubclass(kind, type):
            return reduce_class(obj) if obj.__flags__ & HEAP_TYPE and not importable(obj) else NotImplemented
        if kind is types.FunctionType and not importable(obj):
            return self.reduce_function(obj)
        if kind is functools._lru_cache_wrapper and not importable(obj):
            return cached, (obj.__wrapped__, obj.cache_parameters())
        if issubclass(kind, types.ModuleType):
            return import_module, (obj.__name__,)
        if kind is types.CodeType:
            self.files.add(obj.co_filename)
            return marshal.loads, (marshal.dumps(obj),)
        if kind is types.CellType:
            return new_cell, (), {} if obj == new_cell() else {"cell_contents": obj.cell_contents}, None, None, fill
        if kind is property:
            return property, (obj.fget, obj.fset, obj.fdel, obj.__doc__)
        if kind is classmethod or kind is staticmethod:
            return kind, (obj.__func__,)
        if kind is functools.cached_property:
            return kind, (obj.func,), {"attrname": obj.attrname}
        if kind is types.MappingProxyType:
            return read_only, (dict(obj),)
        if kind is TypeVar:
            return TypeVar, (obj.__name__,)
        if id(obj) in MARKERS:
            return getattr, (dataclasses, MARKERS[id(obj)])
        return NotImplemented

    def reduce_function(self, function: types.FunctionType) -> Any:
        source, used = function.__globals__, {}
        home: Any = sys.modules.get(source.get("__name__", ""))
        codes = list(nested(function.__code__))
        if getattr(home, "__dict__", None) is not source or home.__name__ == "__main__":
            home = self.namespaces.setdefault(id(source), {"__name__": source.get("__name__", "__main__")})
            loads = (
                i for code in codes for i in dis.get_instructions(code) if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")
            )
            used = {i.argval: source[i.argval] for i in loads if i.argval in source}
            self.globals += used.items()
        # After "import sklearn.svm" the global is sklearn, and importing that alone would not bring svm.
        words = {word for code in codes for word in code.co_names}
        packages = tuple(f"{module.__name__}." for module in used.values() if isinstance(module, types.ModuleType))
        parts = [
            module
            for name, module in sorted(sys.modules.copy().items())
            if name.startswith(packages) and words >= set(name.split(".")[1:]) and getattr(module, "__spec__", None)
        ]
        names = "__name__", "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__", "__dict__"
        state = {name: getattr(function, name) for name in names}, used
        return new_function, (function.__code__, home, function.__closure__, parts), state, None, None, fill_function


def reduce_class(cls: type) -> Any:
    own = vars(cls)
    first = {name: own[name] for name in FROM_THE_START if name in own} | {"__qualname__": cls.__qualname__}
    rest = {
        name: value
        for name, value in own.items()
        if name not in first and name not in MADE_WITH_A_CLASS and not isinstance(value, types.MemberDescriptorType)
    }
    if issubclass(cls, enum.Enum):
        first |= {name: member.value for name, member in cls.__members__.items()}
        rest = {name: value for name, value in rest.items() if isinstance(value, METHODS) and name != "__new__"}
    return new_class, (type(cls), cls.__name__, cls.__bases__, first), rest, None, None, fill


def importable(obj: Any) -> bool:
    found = None if obj.__module__ == "__main__" else sys.modules.get(obj.__module__)
    for part in obj.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is obj


def nested(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from nested(constant)


# The functions below run where the pickle is loaded.


def new_class(metaclass: type, name: str, bases: tuple[type, ...], first: dict[str, Any]) -> type:
    return types.new_class(name, bases, {"metaclass": metaclass}, lambda body: body.update(first))


def new_function(code: types.CodeType, home: Any, closure: Any, _imported: Any) -> types.FunctionType:
    namespace = home if isinstance(home, dict) else vars(home)
    namespace.setdefault("__builtins__", __builtins__)
    return types.FunctionType(code, namespace, closure=closure)


def new_cell() -> types.CellType:
    return types.CellType()


def read_only(mapping: dict[Any, Any]) -> types.MappingProxyType[Any, Any]:
    return types.MappingProxyType(mapping)


def cached(function: Any, parameters: Any) -> Any:
    return functools.lru_cache(**parameters)(function)


def fill(obj: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(obj, name, value)
    # A method's save may pickle an instance, which needs its class to be found by name.
    if attributes.get("__module__", getattr(obj, "__module__", "")) == "__main__" and "." not in obj.__qualname__:
        setattr(sys.modules["__main__"], obj.__qualname__, obj)


def fill_function(function: types.FunctionType, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    fill(function, state[0])
    function.__globals__.update(state[1])
