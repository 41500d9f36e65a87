import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own campaigns or settings."""
    for name in [name for name in os.environ if name.startswith("BOXCARS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BOXCARS_HOME", str(tmp_path_factory.mktemp("home")))
