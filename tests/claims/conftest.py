import pytest
from claims.site import Site


@pytest.fixture
def site():
    with Site() as serving:
        yield serving
