"""A course whose commands run in this process, with a stand-in for the judges."""

import shutil

import pytest
from classroom import prepare
from lms.office import Office, StandInJudges, write_homework


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    write_homework(root := tmp_path_factory.mktemp("homework"))
    return prepare(root, "hw")


@pytest.fixture
def office(prepared, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("autograder.judge.pool.Judges", StandInJudges)
    return Office(shutil.copytree(prepared, tmp_path / "course"), capsys)
