"""Turns what a method's steps return into arrays."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._plugin import ReturnError


def as_array(returned: Any) -> NDArray[Any]:
    """Also take PyTorch's tensors, on any device and with gradients, and lists of them."""
    if isinstance(returned, Iterator):
        returned = list(returned)
    tensor = getattr(sys.modules.get("torch"), "Tensor", ())
    if isinstance(returned, (list, tuple)) and returned and isinstance(returned[0], tensor):
        returned = [as_array(row) for row in returned]
    elif isinstance(returned, tensor):
        returned = returned.detach().cpu()
        returned = (returned if returned.element_size() == 8 else returned.float()).numpy()  # NumPy has no bfloat16
    array = np.asarray(returned)
    return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)


def one_each(step: str, returned: Any, count: int, things: str) -> bytes:
    if returned is None:
        raise ReturnError(f"{step} returned None, not a number for each of {count} {things}")
    values = as_array(returned)
    if values.size != count or values.squeeze().ndim > 1:
        raise ReturnError(f"{step} returned {values.size} numbers, in the shape {values.shape}, for {count} {things}")
    return values.astype("<f8", copy=False).tobytes()


def row_each(returned: Any, count: int) -> NDArray[Any]:
    if returned is None:
        raise ReturnError(f"embed returned None, not a row for each of {count} attempts")
    rows = as_array(returned)
    if rows.shape[:1] != (count,) or not rows.size:
        raise ReturnError(f"embed returned the shape {rows.shape}, not a row for each of {count} attempts")
    return rows[:, None] if rows.ndim == 1 else rows
