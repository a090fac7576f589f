"""Tells the plugin's own code, its libraries and the data that it reads apart."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from os.path import isfile
from pathlib import Path
from typing import Any

from . import _hiding

_CODE = (".py", ".pyc", ".so", ".pyd")
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr")
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def resolved(paths: Iterable[str]) -> list[Path]:
    return [Path(os.path.realpath(path)) for path in paths]


def within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


class Files:
    def __init__(self, script: str) -> None:
        self.script = Path(os.path.realpath(script))
        self.folder = self.script.parent
        self.watched = False
        self._opened: set[str] = set()
        self._assets: list[Path] = []
        # keybench makes both folders anew for each process.
        self._allowed = resolved([os.getcwd(), os.environ.get("TEMP" if os.name == "nt" else "TMPDIR", ".")])
        self._interpreter = resolved({sys.prefix, sys.base_prefix, os.path.dirname(__file__)})
        # A virtual environment may lie inside the plugin's folder, but one that holds the folder does not own it.
        self._not_own = [prefix for prefix in self._interpreter if not self.folder.is_relative_to(prefix)]

    def is_own(self, path: Path) -> bool:
        """Say whether a resolved path belongs to the plugin, and not to a library installed below it."""
        return (
            path.is_relative_to(self.folder)
            and not within(path, self._not_own)
            and _LIBRARY_FOLDERS.isdisjoint(path.relative_to(self.folder).parts)
        )

    def allow(self, path: str) -> None:
        """Leave a file or folder out of data_read."""
        self._allowed += resolved([path])

    def add_asset(self, path: str) -> None:
        """Allow reading a file or folder, and forbid writing it: the audit would miss a checkpoint kept there."""
        self.allow(path)
        self._assets += resolved([path])

    def watch(self) -> None:
        """Note each existing file that Python opens for reading, or asks about, from now on."""

        def note(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open":
                path, _, flags = arguments
                if flags & (os.O_WRONLY | os.O_RDWR):
                    self._writing(path)
                if not flags & (os.O_WRONLY | os.O_TRUNC):
                    self._reading(path)
            elif event == "os.rename":
                self._writing(arguments[1])
            elif event == "sqlite3.connect":
                self._reading(arguments[0])

        def asking(exists: Callable[..., bool]) -> Callable[..., bool]:
            def ask(path: Any, **options: Any) -> bool:
                if found := exists(path, **options):
                    self._reading(path)
                return found

            return ask

        # Native code opens a checkpoint unseen, but only after Python has asked whether there is one.
        for owner, name in (os.path, "exists"), (os.path, "isfile"), (Path, "exists"), (Path, "is_file"):
            setattr(owner, name, asking(getattr(owner, name)))
        if hidden := os.environ.get(_hiding.VARIABLE):
            _hiding.hide(hidden, self.folder)
        sys.addaudithook(note)
        self.watched = True

    def _reading(self, file: int | str | bytes) -> None:
        if not isinstance(file, int):
            path = os.fsdecode(file)
            if not path.endswith(_CODE) and isfile(path):  # the original, which watch has not wrapped
                self._opened.add(os.path.abspath(path))

    def _writing(self, file: int | str | bytes) -> None:
        if self._assets and not isinstance(file, int) and within(resolved([os.fsdecode(file)])[0], self._assets):
            raise PermissionError(f"{os.fsdecode(file)} is a declared asset: keep what train learns with save and load")

    def data_read(self) -> list[str]:
        """List the files read so far that could carry something from another process."""
        shared = self._interpreter + resolved(_SYSTEM)

        def is_data(opened: str, path: Path) -> bool:
            if within(path, self._allowed) or path == self.script:
                return False
            if self.is_own(path) or path.is_relative_to("/dev/shm"):
                return True
            # Some of the system's files are links to elsewhere.
            return not (within(path, shared) or within(Path(opened), shared) or _LIBRARY_FOLDERS & set(path.parts))

        opened = list(self._opened)
        return sorted({str(path) for name, path in zip(opened, resolved(opened)) if is_data(name, path)})

    def modules(self) -> list[str]:
        """List the plugin's own modules: those loaded, and those that an import statement may load later."""
        roots = [root for root in resolved(sys.path) if self.is_own(root)]
        # vars, because a lazy module would load itself to answer getattr.
        loaded = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
        prefix = str(self.folder)
        pending = [self.script, *(Path(file) for file in loaded if isinstance(file, str) and file.startswith(prefix))]
        found: set[Path] = set()
        while pending:
            file = Path(os.path.normpath(pending.pop()))
            if file not in found and self.is_own(file) and file.is_file():
                found.add(file)
                pending += importable_from(file, roots)
        return sorted(str(file) for file in found - {self.script})


def importable_from(file: Path, roots: list[Path]) -> Iterator[Path]:
    """Yield the files, existing or not, that a module's imports could mean."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # a compiled module, or one that will fail when it is imported
        return
    for level, name in imports(tree):
        for path in list(file.parents)[level - 1 : level] if level else roots:
            if level:
                yield path / "__init__.py"
            for part in filter(None, name.split(".")):
                path /= part
                yield from (path / "__init__.py", path.with_name(part + ".py"))


def imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Yield each import's number of leading dots and its dotted name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, f"{node.module or ''}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            function, name = getattr(node.func, "attr", getattr(node.func, "id", "")), str(node.args[0].value)
            if function in ("import_module", "__import__") and name.replace(".", "_").isidentifier():
                yield 0, name
