"""Pushing and collecting, with real git and local bare repositories."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.classroom import configured, found_in, git, notebook, write_files

from bootcamp.errors import InputError
from graders.handins.git import Remote, course_remote, push_file, without_login


@pytest.fixture
def bare(tmp_path):
    git(tmp_path, "init", "--bare", "--initial-branch=trunk", "work-ada.git")
    return tmp_path / "work-ada.git"


@pytest.mark.parametrize("filters", ["true", "false"])
def test_concurrent_pushes_all_land(course, bare, filters):
    git(bare, "config", "uploadpack.allowFilter", filters)
    names = ["ada", "bo", "cy", "di"]

    def push(name):
        push_file(str(bare), f"submissions/{name}/ch71.ipynb", notebook(note=f"# {name}"), name)

    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(push, names))
    handins, _ = found_in(course, bare.as_uri())
    assert {h.sender.name: h.content for h in handins} == {
        n: notebook(note=f"# {n}") for n in names
    }
    changed = git(bare, "log", "--format=", "--name-only", "trunk").split()
    assert sorted(changed) == [f"submissions/{name}/ch71.ipynb" for name in names]


def test_the_students_own_repository_is_left_alone(bare, tmp_path, monkeypatch):
    own = write_files(tmp_path / "own", {"staged.txt": b"mine"})
    git(own, "init")
    git(own, "add", ".")
    before = {path: path.read_bytes() for path in own.rglob("*") if path.is_file()}
    with monkeypatch.context() as inside_a_hook:
        inside_a_hook.chdir(own)
        inside_a_hook.setenv("GIT_DIR", str(own / ".git"))
        inside_a_hook.setenv("GIT_INDEX_FILE", str(own / ".git/index"))
        push_file(str(bare), "submissions/ada/ch71.ipynb", b"a\r\nb", "ada")
    assert {path: path.read_bytes() for path in own.rglob("*") if path.is_file()} == before
    assert git(bare, "ls-tree", "-r", "--name-only", "trunk") == "submissions/ada/ch71.ipynb\n"


def test_a_refusal_is_reported_and_not_repeated(bare):
    hook = write_files(
        bare, {"hooks/pre-receive": b"#!/bin/sh\necho x >>tries\necho Closed\nexit 1"}
    )
    (hook / "hooks/pre-receive").chmod(0o755)
    with pytest.raises(InputError, match="Closed"):
        push_file(str(bare), "ch71.ipynb", b"", "ada")
    assert (bare / "tries").read_text().split() == ["x"]


def test_a_repositorys_owner_outranks_its_folders(course, bare):
    course = configured(course, 'remote = "../work-{github}.git"')
    assert found_in(course, bare) == ([], [])
    push_file(course_remote(course).url("ada"), "submissions/bo/ch71.ipynb", notebook(), "bo")
    assert [handin.sender.name for handin in found_in(course, bare)[0]] == ["ada"]


def test_a_link_in_a_repository_is_refused(course, bare, tmp_path):
    own = write_files(tmp_path / "own", {"bo/ch71.ipynb": notebook(), "cy/x": b""})
    (own / "cy/ch71.ipynb").symlink_to("../bo/ch71.ipynb")
    for command in (["init"], ["add", "."], ["commit", "-m."], ["push", bare, "HEAD:trunk"]):
        git(own, *command)
    (bo, cy), _ = found_in(course, bare)
    assert bo.content == notebook() and "symbolic link" in cy.cause


def test_a_shared_remote_needs_its_setting(course):
    shared = 'remote = "https://git.example.org/class.git"'
    with pytest.raises(InputError, match="shared_remote"):
        course_remote(configured(course, shared))
    remote = course_remote(configured(course, f"{shared}\nshared_remote = true"))
    assert remote.url("ada") == "https://git.example.org/class.git"


def test_addresses():
    remote = Remote("https://git.example.org/class/work-{github}.git")
    assert remote.owner("git@git.example.org:class/work-Ada-L") == "Ada-L"
    assert remote.owner("https://git.example.org/class/other.git") == ""
    assert without_login("at https://me:p@ss@example.org/a@b") == "at https://example.org/a@b"
