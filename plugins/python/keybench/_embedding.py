"""Methods that turn each attempt into a vector, and the cache by which that is done once."""

from __future__ import annotations

import hashlib
from abc import abstractmethod
from collections import OrderedDict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._attempts import Attempts, Table
from ._method import CannotEnroll, Method
from ._plugin import ReturnError
from ._results import as_array, row_each

# The cache holds this much, counting for each entry what Python needs besides the embedding.
CACHE_BYTES, ENTRY_BYTES = 256 << 20, 200
# The default score works on this many distances at a time, which fit in a processor's cache.
DISTANCES = 1 << 16


class Embedding(Method):
    """A method that compares attempts by their embeddings. Only embed must be written.

    enroll and score get embeddings in place of attempts: an array with a row for each.
    """

    embed_batch: int = 256
    """The most attempts in one call of embed."""

    @abstractmethod
    def embed(self, attempts: Attempts) -> Any:
        """Return a row for each attempt, as an array or a PyTorch tensor. NaN in a row refuses its attempt.

        A row must depend on its own attempt and the background alone. Each attempt is embedded once in a process.
        """

    def enroll(self, embeddings: Any) -> Any:
        """Keep the enrollment's embeddings as the template."""
        rows = as_array(embeddings)
        rows = rows[np.isfinite(rows).reshape(len(rows), -1).all(axis=1)]
        if not len(rows):
            raise CannotEnroll
        return rows

    def score(self, template: Any, embeddings: Any) -> Any:
        """Return the negated mean Euclidean distance to the template's rows, or to the template if it is one row."""
        probes = as_array(embeddings)
        width = int(np.prod(probes.shape[1:]))
        probes, own = probes.reshape(-1, width), as_array(template).reshape(-1, width).astype(np.float64)
        # The square of a difference is expanded into a matrix product. Centering keeps that from cancelling digits.
        center = own.mean(axis=0)
        own -= center
        own_squares, scores = np.einsum("ij,ij->i", own, own), np.empty(len(probes))
        step = max(16, DISTANCES // max(len(own), width))
        for start in range(0, len(probes), step):
            some = probes[start : start + step] - center
            squares = some @ (-2 * own.T)
            squares += own_squares
            squares += np.einsum("ij,ij->i", some, some)[:, None]
            scores[start : start + step] = -np.sqrt(np.maximum(squares, 0, out=squares), out=squares).mean(axis=1)
        return scores


class Embedder:
    """Knows attempts by their whole content, and forgets those longest unused."""

    def __init__(self, method: Embedding, seed: int) -> None:
        if method.embed_batch < 1:
            raise ReturnError("embed_batch must be at least 1")
        self.method, self.seed = method, seed
        self.kept: OrderedDict[bytes, bytes] = OrderedDict()
        self.row_type: np.dtype[Any] | None = None

    def embed(self, table: Table) -> NDArray[Any]:
        """Return a new array with a row for each of the table's."""
        digests = [digest(table, row) for row in range(len(table.features))]
        fresh = {d: row for row, d in enumerate(digests) if d not in self.kept}
        rows, size = np.fromiter(fresh.values(), np.intp), self.method.embed_batch
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            made = self.uniform(row_each(self.method.embed(Attempts._of(table, batch, self.seed)), len(batch)))
            self.kept.update(zip((digests[row] for row in batch.tolist()), (row.tobytes() for row in made)))
        if self.row_type is None:
            return np.empty((0, 0))
        embeddings = np.frombuffer(bytearray().join([self.kept[d] for d in digests]), self.row_type)
        for d in digests:
            self.kept.move_to_end(d)
        for _ in range(len(self.kept) - CACHE_BYTES // (ENTRY_BYTES + self.row_type.itemsize)):
            self.kept.popitem(last=False)
        return embeddings

    def uniform(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Give every batch the type of the first."""
        if self.row_type is None:
            self.row_type = np.dtype((rows.dtype, rows.shape[1:]))
        if rows.shape[1:] != self.row_type.shape:
            shapes = f"{self.row_type.shape} and then {rows.shape[1:]}"
            raise ReturnError(f"embed returned rows of the shape {shapes}: all must have one shape")
        return rows.astype(self.row_type.base, copy=False)


def digest(table: Table, row: int) -> bytes:
    keystrokes = b"" if table.unpack is None else table.columns.content(row)
    return hashlib.sha256(table.features[row].tobytes() + keystrokes).digest()
