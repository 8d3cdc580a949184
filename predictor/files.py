"""Fitted models on disk: compressed MessagePack, which unlike a pickle can hold no code."""

import io
import lzma
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from core.errors import WicketbotError
from predictor.finish.tables import FinishTables
from predictor.knn.neighbour_index import NeighbourIndex
from predictor.parameters import Parameters
from predictor.ratings.ratings import Ratings
from predictor.regression.features import Weights

MODEL_FILE = "forecaster.msgpack.xz"
SHIPPED = Path(__file__).parent / "shipped"
# Rises when a stored part changes its meaning, so that an older file is not misread. New parts need no rise.
VERSION = 2

T = TypeVar("T")


class ModelFileError(WicketbotError):
    """A fitted model cannot be read or written."""


class Fitted(msgspec.Struct):
    """Everything that training produces."""

    ratings: Ratings  # as they stood after the last match that the weights were fitted on
    indexes: dict[str, NeighbourIndex] = msgspec.field(name="shelves")
    weights: dict[str, Weights]  # by the stage of a match that they are for
    finish: FinishTables | None = None

    @property
    def parameters(self) -> Parameters:
        return Parameters(self.weights, self.finish)

    def completed_from(self, other: "Fitted") -> "Fitted":
        """With the other's parts where it has none, being from an earlier release or a partial history."""
        weights, indexes = other.weights | self.weights, other.indexes | self.indexes
        return Fitted(self.ratings, indexes, weights, self.finish or other.finish)


def prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ModelFileError(f"cannot make the folder {folder}: {error.strerror}") from None


def write(path: Path, value: object, effort: int = 3) -> None:
    """Replace the file in one step, so that a running bot never reads half of it. `effort` is xz's preset."""
    prepare(path.parent)
    packed = bytearray([VERSION])
    msgspec.msgpack.Encoder(enc_hook=_pack_array, order="deterministic").encode_into(value, packed, -1)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(lzma.compress(packed, preset=effort))
        draft.replace(path)
    except OSError as error:
        raise ModelFileError(f"cannot write {path}: {error.strerror}") from None


def read(path: Path, kind: type[T]) -> T:
    try:
        content = memoryview(lzma.decompress(path.read_bytes()))
        if content[:1] != bytes([VERSION]):
            raise ModelFileError(f"{path} is from another version of wicketbot; run `wicketbot train` again")
        return msgspec.msgpack.decode(content[1:], type=kind, dec_hook=_unpack_array)
    except OSError as error:
        raise ModelFileError(f"cannot read {path}: {error.strerror}") from None
    except (lzma.LZMAError, msgspec.DecodeError):
        raise ModelFileError(f"{path} is damaged; run `wicketbot train` again") from None


def _pack_array(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _unpack_array(_: type, packed: bytes) -> Any:
    return np.load(io.BytesIO(packed), allow_pickle=False)
