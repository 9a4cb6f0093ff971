import pytest

from support.stages import Stages


@pytest.fixture
def stages(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return Stages.create(tmp_path / "repo")
