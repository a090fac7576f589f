"""Runs a plugin's script for keybench, which unpacks this file beside the SDK.

It is outside the package because it must work where the SDK's libraries are missing.
"""

from __future__ import annotations

import errno
import faulthandler
import gc
import os
import re
import sys
import types
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

# The oldest versions that work, as in pyproject.toml.
SDK_MODULES = {"grpc": (1, 51), "google.protobuf": (3, 20), "numpy": (1, 21)}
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


def is_outdated(module: str) -> bool:
    version = import_module(module).__version__
    return tuple(map(int, re.findall(r"\d+", version)[:2])) < SDK_MODULES[module]


def install_command(modules: list[str], upgrade: bool = False) -> str:
    import shlex
    import sysconfig

    python = f'"{sys.executable}"' if os.name == "nt" else shlex.quote(sys.executable)
    names = " ".join(PACKAGES.get(module, (module,))[0] for module in modules)
    install = f"-m pip install {'--upgrade ' if upgrade else ''}{names}"
    if sys.prefix == sys.base_prefix:
        debian = sys.prefix == "/usr" and os.path.exists("/etc/debian_version")
        managed = os.path.exists(os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED"))  # pip would refuse
        # The releases from before that marker, such as Ubuntu 22.04, have packages that are too old.
        if debian and managed and not upgrade and PACKAGES.keys() >= set(modules):
            return "sudo apt-get install " + " ".join(PACKAGES[module][1] for module in modules)
        if debian or managed:
            get_venv = "sudo apt-get install python3-venv && " if debian and is_missing("ensurepip") else ""
            return (
                f"{get_venv}{python} -m venv --system-site-packages .venv && .venv/bin/python {install}"
                " && export KEYBENCH_PYTHON=$PWD/.venv/bin/python"
            )
    ensure_pip = f"{python} -m ensurepip && " if is_missing("pip") else ""
    return f"{ensure_pip}{python} {install}"


def check_libraries() -> None:
    """End with one line of advice if a library that the SDK needs is missing or too old."""
    missing = [module for module in SDK_MODULES if is_missing(module)]
    outdated = [module for module in SDK_MODULES if module not in missing and is_outdated(module)]
    faults = [f"no module {', '.join(missing)}"] if missing else []
    for module in outdated:
        major, minor = SDK_MODULES[module]
        faults.append(f"{PACKAGES[module][0]} {sys.modules[module].__version__} where {major}.{minor} is needed")
    if faults:
        sys.exit(
            f"{sys.executable} has {' and '.join(faults)}. Run: {install_command(missing + outdated, bool(outdated))}"
        )


def module_advice(error: ModuleNotFoundError) -> str:
    module = (error.name or "").partition(".")[0]
    if not module or not is_missing(module):  # only a part of it is missing, which installing would not mend
        return ""
    unknown = f"If {module}.py is your own, add it to `assets`; if it is a library, install it with"
    install = "Install it with" if module in PACKAGES else unknown
    return f"{sys.executable} has no module {module}. {install}: {install_command([module])}"


def can_read(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY))
    except OSError:
        return False
    return True


def access_advice(error: OSError) -> str:
    """Explain a file, a write or a connection that the plugin was refused."""
    import socket

    confined = "KEYBENCH_CONFINED" in os.environ
    if confined and (isinstance(error, socket.gaierror) or error.errno in (errno.ENETUNREACH, errno.ECONNREFUSED)):
        return "a plugin has no network: download beforehand, and add the file to `assets` or pass --allow-read PATH"
    # NumPy's loadtxt names the file in its message only.
    file = error.filename or (str(error).removesuffix(" not found.") if str(error).endswith(" not found.") else None)
    if not isinstance(file, (str, os.PathLike)):
        return ""
    file = os.fspath(file)
    # Landlock refuses to read and to write with the same error.
    denied = confined and isinstance(error, PermissionError)
    if (confined and error.errno == errno.EROFS) or (denied and (can_read(file) or not os.path.lexists(file))):
        return (
            f"cannot change {file!r}: a plugin writes only to its working folder, TMPDIR and the folder that save gets"
        )
    if not denied and error.errno not in (errno.ENOENT, None):
        return ""
    for name in file, os.path.basename(file):
        if not os.path.isabs(name) and Path(sys.argv[0]).parent.joinpath(name).is_file():
            return f"cannot open {file!r}: a plugin runs from a copy, so open Path(__file__).parent / {name!r}"
    if not os.path.isabs(file):
        return f"there is no {file!r} in the empty working folder: add it to `assets`, and find the file from __file__"
    return (
        f"cannot open {file!r}: a plugin sees only what it declares, so add it to `assets`, "
        "or for something like a model cache pass --allow-read PATH"
    )


def advice(error: BaseException) -> str:
    """Say how to get what an exception found missing, if anything."""
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "a plugin has no standard input: declare what input() asks for with keybench.param"
    if type(error).__name__ == "BdbQuit":
        return "breakpoint() needs a terminal, which keybench run --debug gives it"
    if isinstance(error, ModuleNotFoundError):
        return module_advice(error)
    if not isinstance(error, OSError):
        return ""
    # Libraries for downloads wrap the system's error in layers of their own.
    cause: BaseException | None = error
    for _ in range(10):
        if isinstance(cause, OSError) and (line := access_advice(cause)):
            return line
        cause = cause and (cause.__cause__ or cause.__context__)
    return ""


def run(script: str) -> None:
    # The libraries load before the script's folder joins the path, where a random.py would shadow theirs.
    from keybench import _random, _serve, _transport

    host = _serve.attach(script, advice)
    if host is None:
        sys.exit("only keybench starts plugins this way")
    sys.dont_write_bytecode = True  # no __pycache__ among the plugin's files
    sys.argv[:] = [script]
    sys.path.insert(1, str(host.files.folder))
    source = Path(script).read_bytes()
    # Weights drawn as the script loads must be the same in every process.
    _random.seed_libraries(0)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = script
    try:
        exec(compile(source, script, "exec", dont_inherit=True), vars(main))
        if not host.served:
            raise RuntimeError("the script ended without serving: make its last line keybench.serve(YourClass)")
    except Exception as error:
        if host.served:
            raise
        _transport.answer_with_error(error.with_traceback(error.__traceback__ and error.__traceback__.tb_next), host)


def report(kind: type[BaseException], error: BaseException, frames: types.TracebackType | None) -> None:
    import traceback

    traceback.print_exception(kind, error, frames)
    if line := advice(error):
        print(line, file=sys.stderr)


if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit(f"{sys.executable} is older than Python 3.9: name a newer one in KEYBENCH_PYTHON or with python=PATH")
    gc.disable()  # until the plugin serves: imports make much and free little
    faulthandler.enable()
    sys.excepthook = report
    # A method's forked workers never use gRPC, whose fork handlers can hang them.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    check_libraries()
    run(sys.argv[1])
