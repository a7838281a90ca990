import threading

import pytest

from knn_gui.reading.samples import sample_path
from tests.tables import as_csv, blobs
from tests.ui.driver import Driver


@pytest.fixture
def start(qtbot, tmp_path):
    """Opens windows. The test fails if a job faults, or a thread outlives its window."""
    drivers = []

    def open_window(path=None, **preferences):
        drivers.append(Driver(tmp_path, sample_path(path) if isinstance(path, str) else path, **preferences))
        return drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()
        assert driver.faults == []
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith("knn-")] == []


@pytest.fixture
def app(start):
    return start()


@pytest.fixture
def slow_table(write):
    """Its training lasts long enough to be interrupted."""
    return write(as_csv(*blobs(4000, 12, classes=4, spread=0.4)), "slow.csv")
