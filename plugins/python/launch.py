"""Runs a plugin's script for keybench, which unpacks this file beside the SDK.

It is outside the package because it must work where the SDK's libraries are missing.
"""

from __future__ import annotations

import faulthandler
import gc
import os
import sys
import types
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from typing import Any

SDK_MODULES = ("grpc", "google.protobuf", "numpy")
# The packages on PyPI and in Debian of modules that go by another name, or that Debian is known to have.
PACKAGES = {
    "grpc": ("grpcio", "python3-grpcio"),
    "google": ("protobuf", "python3-protobuf"),
    "google.protobuf": ("protobuf", "python3-protobuf"),
    "numpy": ("numpy", "python3-numpy"),
    "sklearn": ("scikit-learn", "python3-sklearn"),
    "scipy": ("scipy", "python3-scipy"),
    "pandas": ("pandas", "python3-pandas"),
    "torch": ("torch", "python3-torch"),
    "yaml": ("PyYAML", "python3-yaml"),
    "PIL": ("Pillow", "python3-pil"),
    "cv2": ("opencv-python", "python3-opencv"),
}


def is_missing(module: str) -> bool:
    try:
        return find_spec(module) is None
    except (ImportError, ValueError):
        return True


def install_command(modules: list[str]) -> str:
    import shlex
    import sysconfig

    python = f'"{sys.executable}"' if os.name == "nt" else shlex.quote(sys.executable)
    names = " ".join(PACKAGES.get(module, (module,))[0] for module in modules)
    if sys.prefix == sys.base_prefix:
        if sys.prefix == "/usr" and os.path.exists("/etc/debian_version") and PACKAGES.keys() >= set(modules):
            return "sudo apt-get install " + " ".join(PACKAGES[module][1] for module in modules)
        if os.path.exists(os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")):  # pip would refuse
            return (
                f"{python} -m venv --system-site-packages .venv && .venv/bin/python -m pip install {names}"
                " && export KEYBENCH_PYTHON=$PWD/.venv/bin/python"
            )
    ensure_pip = f"{python} -m ensurepip && " if is_missing("pip") else ""
    return f"{ensure_pip}{python} -m pip install {names}"


def advice(error: BaseException) -> str:
    """Say how to get what an exception found missing, if anything."""
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "a plugin has no standard input: declare what input() asks for with keybench.param"
    if isinstance(error, FileNotFoundError):
        # NumPy's loadtxt names the file in its message only.
        file = error.filename or (
            str(error).removesuffix(" not found.") if str(error).endswith(" not found.") else None
        )
        if isinstance(file, str) and not os.path.isabs(file):
            return (
                f"there is no {file!r} in the plugin's working folder, which is empty: "
                "give an absolute path, or find the file from __file__"
            )
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return ""
    module = error.name.partition(".")[0]
    modules = [needed for needed in SDK_MODULES if is_missing(needed)] or [module]
    if not is_missing(modules[0]):  # only a part of it is missing, which installing would not mend
        return ""
    install = "Install it with" if len(modules) == 1 else "Install them with"
    if modules[0] not in PACKAGES:
        install = "If that is a library of the same name, install it with"
    return f"{sys.executable} has no module {', '.join(modules)}. {install}: {install_command(modules)}"


def keep_bytecode_out(is_own: Callable[[Path], bool]) -> None:
    """Write no __pycache__ among the plugin's files. Unlike python -B, this lets libraries keep theirs."""
    write = SourceFileLoader.set_data

    def set_data(loader: SourceFileLoader, path: str, *args: Any, **kwargs: Any) -> None:
        if not is_own(Path(os.path.realpath(path))):
            write(loader, path, *args, **kwargs)

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign, assignment]


def run(script: str) -> None:
    # The libraries load before the script's folder joins the path, where a random.py would shadow theirs.
    from keybench import _method_server, _serve, _transport

    host = _serve.attach(script, advice)
    if host is None:
        sys.exit("only keybench starts plugins this way")
    keep_bytecode_out(host.files.is_own)
    sys.argv[:] = [script]
    sys.path.insert(1, str(host.files.folder))
    source = Path(script).read_bytes()
    # Weights drawn as the script loads must be the same in every process.
    _method_server.seed_generators(0)
    host.files.watch()
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = script
    try:
        exec(compile(source, script, "exec", dont_inherit=True), vars(main))
        if not host.served:
            raise RuntimeError("the script ended without serving: make its last line keybench.serve(YourClass)")
    except Exception as error:
        if host.served:
            raise
        _transport.confess(error.with_traceback(error.__traceback__ and error.__traceback__.tb_next), host)


def report(kind: type[BaseException], error: BaseException, frames: types.TracebackType | None) -> None:
    import traceback

    if not any(is_missing(module) for module in SDK_MODULES):
        traceback.print_exception(kind, error, frames)
    if line := advice(error):
        print(line, file=sys.stderr)


if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit(f"{sys.executable} is older than Python 3.9: set KEYBENCH_PYTHON to a newer one")
    gc.disable()  # until the plugin serves: imports make much and free little
    faulthandler.enable()
    sys.excepthook = report
    # A method's forked workers never use gRPC, whose fork handlers can hang them.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    run(sys.argv[1])
