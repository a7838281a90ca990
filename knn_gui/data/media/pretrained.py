"""The pretrained models: which files they are, and where those come from. Nothing is sent, or fetched unasked."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from knn_gui.files import REASONS, reason_of
from knn_gui.messages import Code, Refusal
from knn_gui.work import Stopped, Work


@dataclass(frozen=True)
class Pretrained:
    encoder: str
    repository: str
    revision: str
    files: Mapping[str, str]  # each one's SHA-256
    megabytes: int
    license: str = "Apache-2.0"
    dimensions: int = 384


MODELS = {
    "photos": Pretrained(
        "photos",
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        {"model.safetensors": "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
        88,
    ),
    "meaning": Pretrained(
        "meaning",
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        {
            "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
            "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        },
        23,
    ),
}

Consent = Callable[[Pretrained], bool]
_folders: dict[str, Path] = {}
_consent: Consent | None = None


def download_if(consent: Consent | None) -> None:
    """Sets who is asked when a model is needed and not at hand. With nobody to ask, it is refused."""
    global _consent
    _consent = consent


def models_in(folder: Path) -> list[str]:
    """The encoders whose files are there, going by their names."""
    return [name for name, model in MODELS.items() if all((folder / file).is_file() for file in model.files)]


def use_folder(encoder: str, folder: Path) -> None:
    """Take the model from the user's own copy."""
    _files_in(folder, MODELS[encoder])
    _folders[encoder] = folder


def model_files(model: Pretrained, work: Work, agreed: bool = False) -> list[Path]:
    """Each is the pinned file, byte for byte. With `agreed`, a download needs no further consent."""
    if folder := _folders.get(model.encoder):
        return _files_in(folder, model)
    hub = _hub()
    cached = {name: hub.try_to_load_from_cache(model.repository, name, revision=model.revision) for name in model.files}
    present = {name: Path(path) for name, path in cached.items() if isinstance(path, str)}
    damaged = [name for name, path in present.items() if not _is_intact(path, model.files[name])]
    if len(present) == len(model.files) and not damaged:
        return list(present.values())
    if not (agreed or (_consent and _consent(model))):
        lack = Code.MODEL_DAMAGED if damaged else Code.MODEL_ABSENT
        facts = {"megabytes": model.megabytes, "license": model.license}
        raise Refusal(lack(encoder=model.encoder, model=model.repository, **facts))
    paths = _download(model, damaged, work)
    if not all(map(_is_intact, paths, model.files.values())):
        raise Refusal(Code.MODEL_ARRIVED_DAMAGED(model=model.repository))
    return paths


def _files_in(folder: Path, model: Pretrained) -> list[Path]:
    paths = [folder / name for name in model.files]
    if not all(path.is_file() for path in paths):
        raise Refusal(Code.BAD_MODEL(folder=folder.name, model=model.repository, files=list(model.files)))
    if unlike := [name for name, digest in model.files.items() if not _is_intact(folder / name, digest)]:
        facts = {"model": model.repository, "revision": model.revision[:7]}
        raise Refusal(Code.OTHER_MODEL(folder=folder.name, files=unlike, **facts))
    return paths


def _is_intact(path: Path, digest: str) -> bool:
    try:
        status = path.stat()
        return _digest(path, (status.st_size, status.st_mtime_ns, status.st_ino)) == digest
    except OSError:
        return False


@lru_cache(maxsize=8)
def _digest(path: Path, _version: object) -> str:
    """Remembered, since every key typed into a new point asks for the model."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hub() -> Any:
    import huggingface_hub
    from huggingface_hub import constants

    # Here, and not through the environment, which the library has read already if the user's program imported it.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # Its transfers run outside Python, where Stop could not end them.
    constants.HF_HUB_DISABLE_SYMLINKS_WARNING = True  # Windows seldom allows links, and one copy needs none.
    return huggingface_hub


def _download(model: Pretrained, damaged: list[str], work: Work) -> list[Path]:
    hub, received = _hub(), 0.0
    from huggingface_hub.utils.tqdm import tqdm

    class Progress(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += n or 0
            work.progress(min(1.0, received / model.megabytes / 1e6))

    def fetch(name: str) -> Path:
        # The models are public, so the user's token, which would say who is asking, stays at home.
        options = {"revision": model.revision, "token": False, "force_download": name in damaged}
        return Path(hub.hf_hub_download(model.repository, name, tqdm_class=Progress, **options))

    cache = Path(hub.constants.HF_HUB_CACHE)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        return [fetch(name) for name in model.files]
    except Stopped:
        raise
    except Exception as fault:  # The hub's client raises its own errors, and those of its HTTP library.
        if isinstance(fault, OSError) and (fault.filename or fault.errno in REASONS):
            raise Refusal(Code.CACHE_UNWRITABLE(folder=str(cache), reason=reason_of(fault))) from fault
        raise Refusal(Code.MODEL_UNREACHABLE(model=model.repository)) from fault
