"""Tells the plugin's own modules from its libraries."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterator
from functools import cached_property
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


class Files:
    def __init__(self, script: str) -> None:
        self.script = Path(os.path.realpath(script))
        self.folder = self.script.parent
        prefixes = [Path(os.path.realpath(path)) for path in (sys.prefix, sys.base_prefix, os.path.dirname(__file__))]
        # A virtual environment may lie inside the plugin's folder, but one that holds the folder does not own it.
        self._not_own = [prefix for prefix in prefixes if not self.folder.is_relative_to(prefix)]

    @cached_property
    def _roots(self) -> dict[str, Path]:
        """Map each spelling of a part of the folder to the plain one: keybench shows the neighbors through links."""
        links = {os.path.realpath(path): path for path in self.folder.glob("*") if path.is_symlink()}
        return {str(self.folder): self.folder, **links}

    def own(self, file: str) -> Path | None:
        """Return a path through the plugin's folder if the file is the plugin's, and not a library's below it."""
        for root, plain in self._roots.items():
            if file.startswith(root) and (path := Path(os.path.normpath(file))).is_relative_to(root):
                path = plain / path.relative_to(root)
                installed = any(path.resolve().is_relative_to(prefix) for prefix in self._not_own)
                in_library = not _LIBRARY_FOLDERS.isdisjoint(path.relative_to(self.folder).parts)
                return None if installed or in_library else path
        return None

    def imports(self) -> tuple[list[str], set[str]]:
        """List the plugin's own modules, loaded or named by an import statement, and the libraries that they name."""
        roots = [root for root in map(self.own, sys.path) if root]
        # vars, because a lazy module would load itself to answer getattr.
        loaded = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
        pending = [str(self.script), *(file for file in loaded if isinstance(file, str))]
        found: set[Path] = set()
        names: set[str] = set()
        while pending:
            file = self.own(pending.pop())
            if file and file not in found and file.is_file():
                found.add(file)
                statements = list(imports(file))
                names |= {name.partition(".")[0] for level, name in statements if not level}
                pending += map(str, importable_from(file, statements, roots))
        own_names = {Path(file.relative_to(self.folder).parts[0]).stem for file in found}
        return sorted(str(file) for file in found - {self.script}), names - own_names


def importable_from(file: Path, statements: list[tuple[int, str]], roots: list[Path]) -> Iterator[Path]:
    """Yield the files, existing or not, that a module's imports could mean."""
    for level, name in statements:
        for path in list(file.parents)[level - 1 : level] if level else roots:
            if level:
                yield path / "__init__.py"
            for part in filter(None, name.split(".")):
                path /= part
                yield path / "__init__.py"
                yield from (path.with_name(part + suffix) for suffix in (".py", *EXTENSION_SUFFIXES))


def imports(file: Path) -> Iterator[tuple[int, str]]:
    """Yield each import's number of leading dots and its dotted name."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # a compiled module, or one that will fail when it is imported
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, f"{node.module or ''}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            function, name = getattr(node.func, "attr", getattr(node.func, "id", "")), str(node.args[0].value)
            if function in ("import_module", "__import__") and name.replace(".", "_").isidentifier():
                yield 0, name
