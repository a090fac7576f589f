"""The entry point of a plugin, and what a process must do before the plugin's own code runs."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import TextIO

from ._files import Files
from ._method import Method
from ._source import Source

COOKIE = ("KEYBENCH_PLUGIN_COOKIE", "keystroke-dynamics")


@dataclass
class Host:
    """This process's link to the keybench that started it."""

    files: Files
    handshake: TextIO
    advice: Callable[[BaseException], str]
    served: bool = False


_host: Host | None = None


def attach(script: str, advice: Callable[[BaseException], str] = lambda _: "") -> Host | None:
    """Keep standard output for the handshake, and send what the plugin prints to standard error."""
    global _host
    # Taking the cookie away keeps the plugin's own children from serving too.
    if _host is None and os.environ.pop(COOKIE[0], "") == COOKIE[1]:
        _host = Host(Files(script), os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n"), advice)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
    return _host


def serve(plugin: type[Method] | type[Source]) -> None:
    """Answer keybench's calls until it is done with this process.

    In a module that is being imported, by a test or by another plugin, and in a notebook's cell, this does nothing.
    """
    if not (isinstance(plugin, type) and issubclass(plugin, (Method, Source))):
        raise TypeError("serve takes a subclass of keybench.Method or keybench.Source, as in keybench.serve(Mine)")
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame and (frame.f_globals.get("__name__") != "__main__" or "__file__" not in frame.f_globals):
        return
    host = attach(sys.argv[0])
    if host is None:
        flag = "--method" if issubclass(plugin, Method) else "--source"
        sys.exit(f"This is a keybench plugin. Run it with: keybench run {flag} {os.path.join('.', sys.argv[0])}")

    from ._transport import listen  # only here, so that an author's tests need no gRPC

    host.served = True
    listen(plugin, host)
