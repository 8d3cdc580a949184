"""Sentence embeddings of headlines, from a small pretrained encoder. It needs the `encoder` extra."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from core.errors import WicketbotError

# all-MiniLM-L6-v2 in 8 bits. The weights of `similarity` were fitted to this very revision.
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, NETWORK = FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
FEWEST_HEADLINES = 50  # embeddings are centred on their mean, which fewer would not fix
LIBRARIES = ("huggingface_hub", "onnxruntime", "tokenizers")
_WIDTH = 384


class NoEncoder(WicketbotError):
    """The sentence encoder could not be downloaded or loaded."""


def is_installed() -> bool:
    return all(map(find_spec, LIBRARIES))


def _download(folder: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # With no network, a download would keep trying for half a minute.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, NETWORK, revision=REVISION), token=False, timeout=10)
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder, token=False)
    except Exception as error:  # its errors, and its HTTP client's, have no common base
        raise NoEncoder(f"cannot download {REPOSITORY} from Hugging Face ({type(error).__name__})") from None


class Encoder:
    """Turns headlines into sentence embeddings."""

    def __init__(self, folder: Path) -> None:
        """The model is downloaded into `folder` unless it is there."""
        if not all((folder / name).is_file() for name in FILES):
            _download(folder)
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or the import itself reports to Microsoft
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the bot has the other cores
        try:
            self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
            self._network = onnxruntime.InferenceSession(folder / NETWORK, options)
        except Exception:  # neither library has a base class for its errors
            raise NoEncoder(f"the model in {folder} is damaged; delete it to download it again") from None

    def embeddings(self, headlines: Sequence[str]) -> np.ndarray:
        """A row of length 1 for each headline: its embedding, less the mean of them all."""
        counts = Counter(word for each in headlines for word in set(self._words(each)))
        rarity = {word: math.log((len(headlines) + 1) / count) for word, count in counts.items()}
        rows = np.zeros((len(headlines), _WIDTH), np.float32)
        # One at a time, since in 8 bits the others of a batch would change the result.
        for row, headline in zip(rows, headlines, strict=True):
            # A word counts by its rarity, and only once, though a long name is cut into many pieces.
            weights = [rarity[word] / len(word) for word in self._words(headline) for _ in word]
            row += weights @ self._vectors(headline)
        rows -= _to_unit(rows).mean(0)
        return _to_unit(rows)

    def _words(self, headline: str) -> list[tuple[str, ...]]:
        """Each word as the tokens that it is cut into."""
        words: list[tuple[str, ...]] = []
        for piece in self._tokenizer.tokenize(headline, padding=None):
            words.append((*words.pop(), piece) if piece.startswith("##") else (piece,))
        return words

    def _vectors(self, headline: str) -> np.ndarray:
        ids = np.array([self._tokenizer.encode(headline, padding=None).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._network.run(None, inputs)[0][0])


def _to_unit(rows: np.ndarray) -> np.ndarray:
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
    return rows
