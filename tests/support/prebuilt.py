"""A project that is built once for all the tests of a module."""

import shutil

import pytest


def built_once(build):
    """A fixture from `build(folder)`. Each test finds the folder as that left it, and at the same path."""
    built = []

    @pytest.fixture(name=build.__name__)
    def fixture(tmp_path_factory):
        if not built:
            (own := tmp_path_factory.mktemp(build.__name__) / "own").mkdir()
            built.extend([build(own), own, shutil.copytree(own, own.with_name("pristine"), symlinks=True)])
        project, own, pristine = built
        shutil.rmtree(own)
        shutil.copytree(pristine, own, symlinks=True)
        return project

    return fixture
