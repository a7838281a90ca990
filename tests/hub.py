"""A stand-in for the model hub on this machine, with a tiny stand-in for the photo model."""

import hashlib
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
from huggingface_hub import constants

from knn_gui.data.media import photos, pretrained, vectors

WEIGHTS = bytes(range(256)) * 40


@contextmanager
def small_hub(monkeypatch, cache):
    """Yields its `requests`, each a path and headers, and the `weights` that it serves."""
    model = replace(pretrained.MODELS["photos"], files={"model.safetensors": hashlib.sha256(WEIGHTS).hexdigest()})
    hub = SimpleNamespace(requests=[], weights=WEIGHTS, model=model, cache=cache)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            hub.requests.append((self.path, self.headers))
            self.send_response(200 if hub.weights else 404)
            self.send_header("X-Repo-Commit", model.revision)
            self.send_header("ETag", f'"{model.files["model.safetensors"]}"')
            self.send_header("Content-Length", str(len(hub.weights)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(hub.weights)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
        monkeypatch.setitem(pretrained.MODELS, "photos", model)
        monkeypatch.setattr(pretrained, "_folders", {})
        monkeypatch.setattr(vectors, "_vectors", {})
        monkeypatch.setattr(photos, "encode_photo", lambda _file, pixels: np.resize(pixels[0, 0], 384) + 1.0)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield hub
        finally:
            server.shutdown()
            thread.join()
