import os
import subprocess
import sys

import pytest

# Each defines answer(), which must give 42 in another process.
CELLS = {
    "globals and closures": """
import threading
unused, size = threading.Lock(), 20
class Box: unused = 2
def adder(n): return lambda x, *, by=1: x + n * by
add = adder(Box.unused)
def answer(): return add(sum(size for _ in range(Box.unused)))""",
    "recursion and a shared global": """
count = 0
def down(n):
    global count
    count += 1
    return n and down(n - 1)
def answer(): return down(41) + count""",
    "classes": """
import abc, functools, typing
T = typing.TypeVar("T")
class Base(abc.ABC, typing.Generic[T]):
    @abc.abstractmethod
    def get(self) -> T: return 30
class Slotted:
    __slots__ = ("x",)
class Mine(Base[int]):
    def get(self): return super().get() + self.a + self.b + self.c() + Mine.d()
    @property
    def a(self): return 1
    @functools.cached_property
    def b(self): return 2
    @classmethod
    def c(cls): return 3
    @staticmethod
    @functools.lru_cache(2)
    def d(): return 4
slotted = Slotted(); slotted.x = 2
def answer(): return Mine().get() + slotted.x""",
    "dataclasses, enums and named tuples": """
import dataclasses, enum, typing
class Kind(enum.IntEnum):
    A = 10
    def twice(self): return 2 * self
class Pair(typing.NamedTuple):
    a: int
    b: int = 2
@dataclasses.dataclass(frozen=True)
class Config:
    sizes: list = dataclasses.field(default_factory=lambda: [20])
    kind: Kind = Kind.A
config = Config()
def answer(): return dataclasses.asdict(Config())["sizes"][0] + config.kind.twice() + Pair(1)._replace(a=0).b""",
    "a submodule": """
import xml.dom.minidom
def answer(): return int(xml.dom.minidom.parseString("<a>42</a>").firstChild.firstChild.data)""",
    "pickled again": """
import pickle
class Model: x = 42
def answer(): return pickle.loads(pickle.dumps(Model())).x""",
}
DUMP = "\nimport sys; from keybench._by_value import dumps; sys.stdout.buffer.write(dumps(answer)[0])"


def python(code, **options):
    environment = {**os.environ, "PYTHONPATH": os.path.dirname(os.path.dirname(__file__))}
    return subprocess.run([sys.executable, "-B", "-c", code], env=environment, capture_output=True, **options)


@pytest.mark.parametrize("name", CELLS)
def test_what_a_cell_defines_works_in_another_process(name):
    dumped = python(CELLS[name] + DUMP)
    loaded = python("import pickle, sys; print(pickle.load(sys.stdin.buffer)())", input=dumped.stdout)
    assert loaded.stdout.strip() == b"42", (dumped.stderr + loaded.stderr).decode()


def test_a_global_that_cannot_be_copied_is_named():
    cell = "import threading\nlock = threading.Lock()\ndef inner(): return lock\ndef answer(): return inner()"
    assert "cannot copy the global 'lock'" in python(cell + DUMP).stderr.decode()
