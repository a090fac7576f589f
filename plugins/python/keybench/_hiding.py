"""Lets the audit see how a method does without one of the files that it read."""

from __future__ import annotations

import builtins
import io
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# harness/checkpoints.go uses the same two names.
VARIABLE = "KEYBENCH_HIDDEN_FILE"
STAND_IN = "hidden-file"


class Entries:
    """What os.scandir returns, over entries that have been read already."""

    def __init__(self, entries: list[os.DirEntry[Any]]) -> None:
        self.entries = iter(entries)

    def __iter__(self) -> Iterator[os.DirEntry[Any]]:
        return self

    def __next__(self) -> os.DirEntry[Any]:
        return next(self.entries)

    def __enter__(self) -> Entries:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.entries = iter([])


def real(path: object) -> str:
    return os.path.realpath(os.fsdecode(path)) if isinstance(path, (str, bytes, os.PathLike)) else ""


def hide_signs_of(file: Path, plugin_folder: Path) -> None:
    """Deny what a method may ask about in place of its checkpoint: the folder, or an empty marker beside it."""
    signs = {str(path) for path in file.parent.glob("*") if path.is_file() and path.stat().st_size == 0}
    if not plugin_folder.is_relative_to(file.parent):
        signs.add(str(file.parent))

    def unless_sign(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda path, *args, **options: real(path) not in signs and function(path, *args, **options)

    for owner, names in (os, "mkdir"), (os.path, "exists isfile isdir"), (Path, "exists is_file is_dir"):
        for name in names.split():
            setattr(owner, name, unless_sign(getattr(owner, name)))


def hide(file: str, plugin_folder: Path) -> None:
    """Make a file seem absent. What the method writes in its place, or beside it, goes to the working folder."""
    stand_in, hidden = Path(STAND_IN).absolute(), real(file)
    stand_ins = {hidden: stand_in}
    listdir, scandir = os.listdir, os.scandir
    hide_signs_of(Path(hidden), plugin_folder)

    def redirected(function: Callable[..., Any], paths: int) -> Callable[..., Any]:
        def call(*args: Any, **options: Any) -> Any:
            return function(*(stand_ins.get(real(x), x) for x in args[:paths]), *args[paths:], **options)

        return call

    def diverting(opener: Callable[..., Any]) -> Callable[..., Any]:
        """A checkpoint's other files must not be overwritten, and in the sandbox cannot be."""

        def call(*args: Any, **options: Any) -> Any:
            path, how = real(args[0] if args else None), args[1] if len(args) > 1 else options.get("mode", "r")
            creates = how & os.O_CREAT if isinstance(how, int) else "r" not in how
            if creates and os.path.dirname(path) == os.path.dirname(hidden):
                stand_ins.setdefault(path, stand_in.with_name("beside-" + os.path.basename(path)))
            return opener(*args, **options)

        return call

    def shown(folder: Any, name: Any) -> bool:
        return isinstance(folder, int) or real(os.path.join(os.fsdecode(folder or "."), os.fsdecode(name))) != hidden

    for owner, names, paths in [
        (builtins, "open", 1),
        (io, "open", 1),
        (os, "open stat access remove unlink", 1),
        (os, "rename replace", 2),
        (os.path, "exists isfile", 1),
        (Path, "stat exists is_file", 1),
    ]:
        for name in names.split():
            setattr(owner, name, redirected(getattr(owner, name), paths))
    for owner in builtins, io, os:
        vars(owner)["open"] = diverting(owner.open)
    vars(os).update(
        listdir=lambda path=None: [name for name in listdir(path) if shown(path, name)],
        scandir=lambda path=None: Entries([entry for entry in scandir(path) if shown(path, entry.name)]),
    )
