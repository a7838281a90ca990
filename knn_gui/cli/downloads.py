"""Where the command line gets a pretrained model, and what counts as consent to download it."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from knn_gui.data.media.pretrained import MODELS, Pretrained, download_if, models_in, use_folder


def add_model_source(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model of the encoder photos or meaning").add_argument
    add("--download", action="store_true", help="download it if it is needed and not here; --encoder implies this")
    add("--model-folder", type=Path, metavar="DIR", help="your own copy of it")


def use_model_source(arguments: Namespace) -> None:
    named = [name for name in getattr(arguments, "encoder", []) if name in MODELS]
    download_if(lambda model: arguments.download or model.encoder in named or _agrees(model))
    if folder := arguments.model_folder:
        for encoder in models_in(folder) or named or list(MODELS):
            use_folder(encoder, folder)


def _agrees(model: Pretrained) -> bool:
    """Only someone at a terminal is asked."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    needs = f"The encoder {model.encoder} needs {model.repository} ({model.megabytes} MB, {model.license})."
    print(f"\r{needs} Download it from Hugging Face? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
