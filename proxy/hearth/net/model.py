"""The encoder's files: found on disk at every start, fetched from the hub once."""

import asyncio
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from huggingface_hub import constants as hub

from hearth.errors import HearthError

FILES = ("onnx/model_quantized.onnx", "tokenizer.json")

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_WEIGHTS = (FILES[0], "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    model: Path
    tokenizer: Path


class Release(NamedTuple):
    commit: str
    sha256: dict[str, str]


PINNED = {
    "Xenova/all-MiniLM-L6-v2": Release(
        "751bff37182d3f1213fa05d7196b954e230abad9",
        {
            FILES[0]: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            FILES[1]: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        },
    )
}


def find_model(name: str) -> ModelFiles | None:
    """The model in the folder of that name, or else in the hub's cache. Uses no network."""
    if found := _in_folder(Path(os.path.expanduser(name)), _WEIGHTS):  # noqa: PTH111 (never raises)
        return found
    if not _HUB_NAME.fullmatch(name):
        return None
    # The oldest, so that another program's later download does not change the encoder.
    snapshots = sorted(_cache_of(name).glob("snapshots/*"), key=lambda path: path.stat().st_mtime)
    return next(filter(None, (_in_folder(folder, FILES[:1]) for folder in snapshots)), None)


def needs_download(name: str) -> bool:
    return find_model(name) is None and bool(_HUB_NAME.fullmatch(name))


def fetch_model(name: str, socks: str | None) -> ModelFiles:
    """Download the model unless it is here already. Blocks, so call it off the event loop."""
    if found := find_model(name):
        return found
    if not _HUB_NAME.fullmatch(name):
        raise HearthError(
            f"The model {name!r} is neither a folder with model.onnx and tokenizer.json "
            "nor a name on the hub, such as owner/model."
        )
    if hub.HF_HUB_OFFLINE:
        raise HearthError(f"The model {name} is not on this device, and HF_HUB_OFFLINE is set.")
    try:
        snapshot = _download(name, socks)
    except (HearthError, OSError) as error:
        raise HearthError(f"The model {name} was not downloaded: {error}") from None
    return ModelFiles(*(snapshot / file for file in FILES))


def assets_folder() -> Path:
    """A cache for what is computed from the model and says nothing about the user."""
    return Path(hub.HF_ASSETS_CACHE) / "hearth"


def _in_folder(folder: Path, weights: tuple[str, ...]) -> ModelFiles | None:
    model = next((folder / name for name in weights if (folder / name).is_file()), None)
    tokenizer = folder / FILES[1]
    return ModelFiles(model, tokenizer) if model and tokenizer.is_file() else None


def _cache_of(name: str) -> Path:
    return Path(hub.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"


def _download(name: str, socks: str | None) -> Path:
    """Fill a snapshot of the hub's cache, with nothing in place until both files are sound.

    The hub's own client is not used: its transfer agent and its telemetry connect by themselves,
    outside any SOCKS proxy, and it sends a saved token.
    """
    from hearth.net.download import download

    commit, sha256 = PINNED.get(name) or _latest(name, socks)
    snapshot = _cache_of(name) / "snapshots" / commit
    snapshot.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=_cache_of(name), prefix=".download-") as folder:
        drafts = {file: Path(folder, Path(file).name) for file in FILES}
        for file, draft in drafts.items():
            asyncio.run(download(_url(name, commit, file), draft, sha256.get(file), socks))
        for file, draft in drafts.items():
            (snapshot / file).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(snapshot / file)
    return snapshot


def _latest(name: str, socks: str | None) -> Release:
    from hearth.net.download import header_of

    commit = asyncio.run(header_of(_url(name, "main", FILES[0]), "X-Repo-Commit", socks))
    if not re.fullmatch("[0-9a-f]{40}", commit):
        raise HearthError("The hub has no public model of that name.")
    return Release(commit, {})


def _url(name: str, revision: str, file: str) -> str:
    return f"{hub.ENDPOINT}/{name}/resolve/{revision}/{file}"
