"""Runs the trained networks that ship in weights/. calibration/referee makes them, and has their card."""

import zlib
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np
import onnxruntime

from tablekeeper.vision.arrays import Array

Network = Literal["detector", "spot_checker", "describer", "recogniser", "judge"]
DESCRIPTION_SIZE = 817
"""The length of the describer's row for one thing."""
EVIDENCE_SIZE = 22
"""The length of the judge's input."""
_WEIGHTS = files("tablekeeper.vision") / "weights"


def run(network: Network, *inputs: Array) -> list[Array]:
    session = _session(network)
    named = zip(session.get_inputs(), inputs, strict=True)
    return list(
        session.run(None, {slot.name: np.ascontiguousarray(each, np.float32) for slot, each in named})
    )


@cache
def checksum() -> int:
    """Different after any training, so that what older weights have learnt is not mixed with these."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(_WEIGHTS.iterdir(), key=str)))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


@cache
def _session(network: Network) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # One thread leaves the others to the table.
    options.intra_op_num_threads = 1
    weights = (_WEIGHTS / f"{network}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
