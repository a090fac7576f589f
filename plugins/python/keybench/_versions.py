"""Finds the versions that a run records."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec

# The packages of well-known modules that go by another name.
_PACKAGES = {"sklearn": "scikit-learn", "yaml": "PyYAML", "PIL": "Pillow", "cv2": "opencv-python"}


def versions(named: Iterable[str]) -> dict[str, str]:
    """Give the versions of Python, of the libraries that are loaded, and of those that a function will import."""
    found = {"python": sys.version.split()[0]}
    for name, module in list(sys.modules.items()):
        if "." not in name and (members := getattr(module, "__dict__", {})):
            version = members.get("__version__")
            if isinstance(version, str) and is_library(members.get("__file__")):
                found[name] = version
    for name in set(named) - sys.modules.keys():
        with suppress(ImportError, ValueError):
            if (spec := find_spec(name)) and is_library(spec.origin):
                from importlib.metadata import version as installed  # slow to import, and seldom needed

                found[name] = installed(_PACKAGES.get(name, name))
    return found


def is_library(file: object) -> bool:
    return isinstance(file, str) and not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))
