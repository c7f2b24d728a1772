import pytest

from hoptrail.reader.loading import load_readers


@pytest.fixture(scope="session")
def readers(settings):
    return load_readers(settings)
