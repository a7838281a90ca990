import os

import pytest
from hypothesis import HealthCheck, settings

from knn_gui.language import use_language
from knn_gui.pool import use_one_blas_thread

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
use_one_blas_thread()
os.environ["LANGUAGE"] = "en"


@pytest.fixture(autouse=True)
def _english_afterwards():
    yield
    use_language("en")


@pytest.fixture(scope="session")
def qapp():
    from knn_gui.ui.launch import prepare

    with prepare() as application:
        application.setQuitOnLastWindowClosed(False)
        yield application
