"""Which documents a path stands for, and why one cannot be opened."""

import subprocess

import pytest

from evalcite.core.errors import InputError
from evalcite.documents.find import find
from evalcite.vcs.git import Git
from evalcite.vcs.tree import CommitTree

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n"


def committed(repo, files):
    for name, text in files.items():
        repo.write(name, text)
    return CommitTree(Git.find(repo.path), repo.commit())


@pytest.mark.parametrize("at_commit", [False, True])
def test_a_folder_stands_for_its_own_documents_in_any_format(repo, at_commit):
    own = ["docs/a.md", "docs/b.PDF", "docs/old/c.doc", "docs/vendor/d.html"]
    others = ["docs/e.py", "docs/node_modules/x/README.md", "docs/~$c.doc", "docs/built.html", "f.md"]
    commit = committed(repo, dict.fromkeys(own + others, "Text") | {".gitignore": "built.html\n"})
    found = find([repo.path / "docs"], commit if at_commit else None)
    assert [document.from_top for document in found] == own
    assert found[0].open().sentences[0].text == "Text"


def test_a_vendored_folder_is_read_when_it_is_named(repo):
    committed(repo, {"third_party/a.md": "Text"})
    assert [each.from_top for each in find([repo.path / "third_party"], None)] == ["third_party/a.md"]


@pytest.mark.parametrize("at_commit", [False, True])
@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.doc", "Text", "this format cannot be read. Save it as .docx."),
        ("a.pdf", POINTER, "Git LFS holds this file"),
        ("a.pdf", "%PDF-1.4 cut", "the PDF is damaged"),
    ],
)
def test_the_reason_does_not_name_the_file(repo, at_commit, name, text, reason):
    commit = committed(repo, {name: text})
    [document] = find([repo.path / name], commit if at_commit else None)
    with pytest.raises(InputError, match=f"^{reason}"):
        document.open()


def test_an_oversized_file_is_not_read(tmp_path):
    with (tmp_path / "a.md").open("wb") as file:
        file.truncate(2**26)
    with pytest.raises(InputError, match=r"^it is larger than 50 MB"):
        find([tmp_path], None)[0].open()


def test_a_missing_git_object_is_a_reason(repo):
    commit = committed(repo, {"a.md": "Text"})
    oid = subprocess.check_output(["git", "rev-parse", "HEAD:a.md"], cwd=repo.path, text=True).strip()
    (repo.path / ".git" / "objects" / oid[:2] / oid[2:]).unlink()
    with pytest.raises(InputError, match=r"^this clone lacks the git object"):
        find([repo.path], commit)[0].open()
