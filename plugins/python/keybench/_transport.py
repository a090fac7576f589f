"""The gRPC server and the handshake that go-plugin expects."""

from __future__ import annotations

import gc
import os
import queue
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import grpc
import numpy as np

from . import _method_server, _source_server
from . import keybench_pb2 as wire
from ._method import Method
from ._plugin import InputError, ReturnError, declared_parameters, strings
from ._serve import Host
from ._source import Source
from ._versions import versions

PROTOCOL_VERSION = 1
MAX_MESSAGE = 256 << 20
WINDOW = 16 << 20
# A status travels in headers, whose size gRPC limits. The traceback in the log is whole.
MAX_STATUS = 1000
# grpc.health.v1.HealthCheckResponse with the status SERVING.
SERVING = b"\x08\x01"


class MainThread(ThreadPoolExecutor):
    """Runs calls on the thread that imported the plugin.

    PyTorch's and NumPy's settings are per thread, and signals and joblib's processes need the main one.
    """

    def __init__(self) -> None:
        super().__init__(1)
        self.calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self.calls.put(lambda: future.set_result(function(*args, **kwargs)))
        return future

    def run(self) -> None:
        """Return on stop, or once keybench is gone."""
        parent = os.getppid()
        while os.getppid() == parent:
            try:
                call = self.calls.get(timeout=1)
            except queue.Empty:
                continue
            if call is None:
                return
            call()

    def stop(self) -> None:
        self.calls.put(None)


def describe(plugin: type[Method] | type[Source], host: Host, _: wire.Empty) -> wire.Description:
    files = host.files
    modules, libraries = files.imports()
    claims = [*strings(plugin.pretrained_on), *strings(plugin.tuned_on)] if issubclass(plugin, Method) else []
    named = strings(plugin.assets) + [claim for claim in claims if claim.endswith(".digests")]
    assets = [os.path.normpath(files.folder / asset) for asset in named]
    description = wire.Description(
        name=plugin.name or files.script.stem,
        version=str(plugin.version),
        summary=(plugin.__doc__ or "").strip().partition("\n")[0],
        files=sorted({*modules, *assets}),
        versions=versions(libraries),
    )
    for name, declared in declared_parameters(plugin).items():
        low, high = declared.between or (None, None)
        default = str(declared.default).lower() if isinstance(declared.default, bool) else str(declared.default)
        description.parameters.append(
            wire.Parameter(
                name=name,
                type=declared.type_name,
                default=default,
                help=declared.help,
                choices=declared.choices,
                min=low,
                max=high,
            )
        )
    if issubclass(plugin, Method):
        description.method.CopyFrom(_method_server.traits(plugin))
    else:
        description.source.contract = _source_server.CONTRACT
    return description


class Handlers:
    """Makes gRPC handlers that turn the plugin's exceptions into a status."""

    def __init__(self, host: Host) -> None:
        self.host = host

    def fail(self, error: BaseException, context: Any, may_refuse: bool) -> None:
        if may_refuse and isinstance(error, InputError):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, printable(str(error)))
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        if advice := self.host.advice(error):
            print(advice, file=sys.stderr)
        sys.stderr.flush()
        context.abort(grpc.StatusCode.ABORTED, printable(f"{self.summary(error)}\n{error}"))

    def summary(self, error: BaseException) -> str:
        """Say what keybench may store of an exception: its message could spell what people typed."""
        if isinstance(error, ReturnError):
            return f"ValueError: {error}"
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places.append((error.filename, error.lineno))
        summary, files = type(error).__name__, self.host.files
        for file, line in reversed(places):
            if own := files.own(file):
                summary += f" at {own.relative_to(files.folder).as_posix()}:{line}"
                break
        if isinstance(error, ModuleNotFoundError):
            summary += "; install the library, or add a module that no import statement names to assets"
        return summary

    def call(
        self, function: Callable[[Any], Any], request: Any, kind: Any = grpc.unary_unary_rpc_method_handler
    ) -> Any:
        def handle(message: Any, context: Any) -> Any:
            try:
                return function(message).SerializeToString()
            except (Exception, SystemExit) as error:
                self.fail(error, context, may_refuse=request is wire.Setup)

        return kind(handle, request.FromString)

    def stream(self, function: Callable[[Any], Iterator[Any]], request: Any) -> Any:
        def handle(message: Any, context: Any) -> Iterator[bytes]:
            try:
                for reply in function(message):
                    yield reply.SerializeToString()
            except (Exception, SystemExit) as error:
                self.fail(error, context, may_refuse=True)

        return grpc.unary_stream_rpc_method_handler(handle, request.FromString)

    def of(self, plugin: type[Method] | type[Source]) -> dict[str, dict[str, Any]]:
        description = {"Describe": self.call(partial(describe, plugin, self.host), wire.Empty)}
        if issubclass(plugin, Source):
            read = self.stream(partial(_source_server.read, plugin), wire.ReadRequest)
            return {"keybench.v1.Plugin": description, "keybench.v1.Source": {"Read": read}}
        server, in_chunks = _method_server.MethodServer(plugin), grpc.stream_unary_rpc_method_handler
        return {
            "keybench.v1.Plugin": description,
            "keybench.v1.Method": {
                "Configure": self.call(server.configure, wire.Setup),
                "Train": self.call(server.train, wire.TrainRequest, in_chunks),
                "Save": self.call(server.save, wire.Folder),
                "Load": self.call(server.load, wire.Folder),
                "Stock": self.call(server.stock, wire.Attempts, in_chunks),
                "Enroll": self.call(server.enroll, wire.EnrollRequest),
                "Score": self.call(server.score, wire.ScoreRequest),
            },
        }


def printable(message: str) -> str:
    return message.encode("utf-8", "backslashreplace")[:MAX_STATUS].decode("utf-8", "ignore")


def control_services(main: MainThread) -> dict[str, dict[str, Any]]:
    """Serve go-plugin's own calls on another thread, so that they are answered while the plugin is busy."""

    def check(_request: bytes, _context: Any) -> bytes:
        return SERVING

    def shut_down(_request: bytes, _context: Any) -> bytes:
        main.stop()
        return b""

    aside = ThreadPoolExecutor(1)
    for handle in (check, shut_down):
        vars(handle)["experimental_thread_pool"] = aside
    return {
        "grpc.health.v1.Health": {"Check": grpc.unary_unary_rpc_method_handler(check)},
        "plugin.GRPCController": {"Shutdown": grpc.unary_unary_rpc_method_handler(shut_down)},
    }


def bind(server: Any) -> str:
    """Return the network and address as the handshake spells them."""
    if os.name == "nt":
        return f"tcp|127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    folder = os.environ.get("PLUGIN_UNIX_SOCKET_DIR") or tempfile.mkdtemp()
    # Not the process id, which every sandboxed plugin shares.
    path = os.path.join(folder, "plugin" + os.urandom(4).hex())
    server.add_insecure_port("unix:" + path)
    return "unix|" + path


def listen(plugin: type[Method] | type[Source], host: Host) -> None:
    # Freeing a large block has glibc keep memory from then on, and not fault it in anew for each call's arrays.
    np.empty(30 << 20, np.uint8)
    answer(Handlers(host).of(plugin), host)


def answer_with_error(error: Exception, host: Host) -> None:
    """Answer the first call with what kept the script from serving, so that it reaches the scorecard."""

    def fail(_: wire.Empty) -> None:
        raise error

    answer({"keybench.v1.Plugin": {"Describe": Handlers(host).call(fail, wire.Empty)}}, host)


def answer(services: dict[str, dict[str, Any]], host: Host) -> None:
    main = MainThread()
    services = services | control_services(main)
    server = grpc.server(
        main,
        handlers=[grpc.method_handlers_generic_handler(name, calls) for name, calls in services.items()],
        options=[
            ("grpc.max_receive_message_length", MAX_MESSAGE),
            ("grpc.max_send_message_length", MAX_MESSAGE),
            ("grpc.http2.bdp_probe", 0),
            ("grpc.http2.lookahead_bytes", WINDOW),
            ("grpc.so_reuseport", 0),
        ],
    )
    address = bind(server)
    server.start()
    print(f"1|{PROTOCOL_VERSION}|{address}|grpc", file=host.handshake, flush=True)
    # What has been imported stays for good, so the collector need never look at it.
    gc.freeze()
    gc.enable()
    main.run()
    server.stop(None)
    gc.freeze()
