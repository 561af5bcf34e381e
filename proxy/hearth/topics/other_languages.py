"""Prepares the multilingual model on this device, once: download, conversion, and the mapping."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from hearth.drafts import scratch_folder, sweep
from hearth.errors import HearthError
from hearth.net.model import PINNED, assets_folder, checksum, fetch_files
from hearth.text.encoder import EncodeOne
from hearth.text.multilingual import MultilingualEncoder, convert_weights, fit_projection, project
from hearth.text.vectors import Vectors
from hearth.topics.descriptions import MULTILINGUAL_MODEL
from hearth.topics.exemplars import Exemplars

_RELEASE = PINNED[MULTILINGUAL_MODEL.name]
# This model has twice the layers of the English one, so it reads less to keep a search quick.
_TOKEN_SHARE = 2 / 3
_GRAPH, _TABLE, _PIECES, _CHECKSUMS = "graph.onnx", "tokens.npy", "pieces.model", "checksums"


@dataclass
class Preparation:
    """How far the work has come, for Setup to show."""

    stage: Literal["downloading", "converting", "fitting"] = "downloading"
    done: int = 0
    total: int = _RELEASE.size

    def begin(self, stage: Literal["converting", "fitting"], total: int) -> None:
        self.stage, self.done, self.total = stage, 0, total

    def advance(self, amount: int) -> None:
        self.done += amount


def load_other_languages(exemplars: Exemplars) -> EncodeOne | None:
    """Encodes into the space of the exemplars. None unless all is prepared and undamaged."""
    folder = _folder()
    if not (_is_sound(folder) and (projection := exemplars.cache.read("projection")) is not None):
        return None
    encoder = _open(folder)

    def encode(text: str, max_tokens: int) -> Vectors:
        return project(encoder.encode_one(text, round(_TOKEN_SHARE * max_tokens)), projection)

    return encode


def prepare_other_languages(exemplars: Exemplars, socks: str | None, progress: Preparation) -> None:
    folder = _folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):  # a server and an import may both be here
            if not _is_sound(folder):
                _convert(folder, socks, progress)
            if exemplars.cache.read("projection") is None:
                exemplars.cache.write("projection", _fit(_open(folder), exemplars, progress))
    except OSError as error:
        raise HearthError(f"The model for other languages was not prepared: {error}") from None


def _convert(folder: Path, socks: str | None, progress: Preparation) -> None:
    weights, config, pieces = fetch_files(
        MULTILINGUAL_MODEL.name, list(_RELEASE.sha256), socks, progress.advance
    )
    progress.begin("converting", 1)
    sweep(folder)
    with scratch_folder(folder) as drafts:
        convert_weights(weights, config, drafts / _GRAPH, drafts / _TABLE)
        shutil.copyfile(pieces, drafts / _PIECES)
        (drafts / _CHECKSUMS).write_bytes(_checksums(drafts))
        for name in (_GRAPH, _TABLE, _PIECES, _CHECKSUMS):
            (drafts / name).replace(folder / name)


def _fit(encoder: MultilingualEncoder, exemplars: Exemplars, progress: Preparation) -> Vectors:
    def encode(phrase: str) -> Vectors:
        progress.advance(1)
        return encoder.encode_one(phrase)

    progress.begin("fitting", len(exemplars.phrases))
    return fit_projection(encode, exemplars.phrases, exemplars.vectors)


def _open(folder: Path) -> MultilingualEncoder:
    return MultilingualEncoder(
        folder / _GRAPH, folder / _TABLE, folder / _PIECES, MULTILINGUAL_MODEL.pooling
    )


def _folder() -> Path:
    return assets_folder() / f"multilingual-{_RELEASE.commit[:8]}"


def _checksums(folder: Path) -> bytes:
    return " ".join(checksum(folder / name) for name in (_GRAPH, _TABLE, _PIECES)).encode()


def _is_sound(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUMS).read_bytes() == _checksums(folder)
    except FileNotFoundError:
        return False
