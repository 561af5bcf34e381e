"""A model's files: found on disk and checked at every start, fetched from the hub once.

The files go into the hub's usual cache, but its client is not used: that connects by itself for
transfers and telemetry, outside any SOCKS proxy, and it sends a saved token.
"""

import asyncio
import hashlib
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hearth.drafts import scratch_folder, sweep, write_whole
from hearth.errors import HearthError

FILES = ("onnx/model_quantized.onnx", "tokenizer.json")

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_WEIGHTS = (FILES[0], "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    model: Path
    tokenizer: Path


class Release(NamedTuple):
    commit: str
    sha256: dict[str, str]  # by file
    size: int = 0  # bytes in all


PINNED = {
    "Xenova/all-MiniLM-L6-v2": Release(
        "751bff37182d3f1213fa05d7196b954e230abad9",
        {
            FILES[0]: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            FILES[1]: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        },
        23_684_031,
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Release(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "sentencepiece.bpe.model": (
                "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
            ),
        },
        475_711_296,
    ),
}


def find_model(name: str) -> ModelFiles | None:
    """The model in the folder of that name, or else in the hub's cache. Uses no network."""
    if found := _in_folder(Path(os.path.expanduser(name)), _WEIGHTS):  # noqa: PTH111 (never raises)
        return found
    if not _HUB_NAME.fullmatch(name):
        return None
    if name in PINNED:
        return _in_folder(_snapshot(name, PINNED[name].commit), FILES[:1])
    # The oldest, so that another program's later download does not change the encoder.
    snapshots = sorted(_cache_of(name).glob("snapshots/*"), key=lambda path: path.stat().st_mtime)
    return next(filter(None, (_in_folder(folder, FILES[:1]) for folder in snapshots)), None)


def require_model_name(name: str) -> None:
    if not (find_model(name) or _HUB_NAME.fullmatch(name)):
        raise HearthError(
            f"The model {name!r} is neither a folder with model.onnx and tokenizer.json "
            "nor a name on the hub, such as owner/model."
        )


def needs_download(name: str) -> bool:
    return find_model(name) is None and bool(_HUB_NAME.fullmatch(name))


def fetch_model(name: str, socks: str | None) -> ModelFiles:
    """Download the model unless it is here and intact. Blocks, so call it off the event loop."""
    require_model_name(name)
    if name not in PINNED and (found := find_model(name)):
        return found
    return ModelFiles(*fetch_files(name, FILES, socks))


def fetch_files(
    name: str,
    files: Sequence[str],
    socks: str | None,
    on_bytes: Callable[[int], object] = lambda size: None,
) -> list[Path]:
    """Download those of a model's files that are missing or damaged."""
    try:
        commit, sha256, _ = PINNED.get(name) or _latest(name, socks)
        paths = {file: _snapshot(name, commit) / file for file in files}
        wanted = {
            file: path
            for file, path in paths.items()
            if not (path.is_file() and checksum(path) == sha256.get(file))
        }
        if wanted:
            _download(name, Release(commit, sha256), wanted, socks, on_bytes)
    except (HearthError, OSError) as error:
        raise HearthError(f"The model {name} was not downloaded: {error}") from None
    return list(paths.values())


def check_model(name: str, files: ModelFiles) -> str:
    """Refuse a damaged model, as one flipped bit can misfile every page. Returns its checksum.

    A model that is not pinned is compared with what it was when Hearth first saw it.
    """
    found = [checksum(path) for path in files]
    if name in PINNED:
        if found != [PINNED[name].sha256[file] for file in FILES]:
            raise HearthError(f"The model {name} is damaged; `hearth` downloads it again.")
        return found[0]
    place = hashlib.sha256(bytes(files.model.resolve())).hexdigest()[:16]
    record = assets_folder() / f"{place}.sha256"
    if not record.is_file():
        with suppress(OSError):
            record.parent.mkdir(parents=True, exist_ok=True)
            write_whole(record, " ".join(found).encode())
    elif record.read_bytes() != " ".join(found).encode():
        raise HearthError(
            f"The model in {files.tokenizer.parent} has changed since Hearth first used it, and "
            f"may be damaged. If you replaced it yourself, delete {record}."
        )
    return found[0]


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def hub_folder(variable: str) -> Path:
    """The folder that HF_HUB_CACHE or HF_ASSETS_CACHE names, with the hub's own defaults."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{caches}/huggingface"
    default = f"{home}/{variable.split('_')[1].lower()}"
    return Path(os.path.expandvars(os.environ.get(variable) or default)).expanduser()


def assets_folder() -> Path:
    """A cache for what is computed from the model and says nothing about the user."""
    return hub_folder("HF_ASSETS_CACHE") / "hearth"


def _in_folder(folder: Path, weights: tuple[str, ...]) -> ModelFiles | None:
    model = next((folder / name for name in weights if (folder / name).is_file()), None)
    tokenizer = folder / FILES[1]
    return ModelFiles(model, tokenizer) if model and tokenizer.is_file() else None


def _cache_of(name: str) -> Path:
    return hub_folder("HF_HUB_CACHE") / f"models--{name.replace('/', '--')}"


def _snapshot(name: str, commit: str) -> Path:
    return _cache_of(name) / "snapshots" / commit


def _download(
    name: str,
    release: Release,
    targets: dict[str, Path],
    socks: str | None,
    on_bytes: Callable[[int], object],
) -> None:
    """Nothing is put in place until all the files have passed their checksums."""
    from hearth.net.download import download

    urls = {file: _url(name, release.commit, file) for file in targets}
    _cache_of(name).mkdir(parents=True, exist_ok=True)
    sweep(_cache_of(name))  # an interrupted download may have left hundreds of megabytes
    with scratch_folder(_cache_of(name)) as folder:
        for file, target in targets.items():
            sha256 = release.sha256.get(file)
            asyncio.run(download(urls[file], folder / target.name, sha256, socks, on_bytes))
        for target in targets.values():
            target.parent.mkdir(parents=True, exist_ok=True)
            (folder / target.name).replace(target)


def _latest(name: str, socks: str | None) -> Release:
    from hearth.net.download import header_of

    commit = asyncio.run(header_of(_url(name, "main", FILES[0]), "X-Repo-Commit", socks))
    if not re.fullmatch("[0-9a-f]{40}", commit):
        raise HearthError("The hub has no public model of that name.")
    return Release(commit, {})


def _url(name: str, revision: str, file: str) -> str:
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise HearthError("HF_HUB_OFFLINE is set.")
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    return f"{hub}/{name}/resolve/{revision}/{file}"
