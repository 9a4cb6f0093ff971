import pytest

from support.running import Running


@pytest.fixture
def project(tmp_path):
    return Running.create(tmp_path / "project")
