import shutil

import pytest

from tests.documents.samples import with_a_hidden_row
from tieout.credit.search import files, read_guidelines
from tieout.errors import InputError
from tieout.settings import home


@pytest.fixture
def folder(tmp_path):
    def fill(contents):
        for name, data in contents.items():
            path = tmp_path / "rules" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return tmp_path / "rules"

    return fill


def texts(paths, **options):
    return {paper.name: paper.text.strip() for paper in read_guidelines(paths, **options)}


def test_files_of_one_name_are_told_apart_by_as_few_folders_as_it_takes(folder):
    rules = folder({"uk/2025/a.md": b"one", "us/2025/a.md": b"two", "old/a.md": b"one", "b.txt": b"three"})
    assert texts([rules]) == {
        "uk/2025/a.md": "one",
        "us/2025/a.md": "two",
        "old/a.md": "one",
        "b.txt": "three",
    }


def test_a_file_is_read_once_however_it_is_reached(folder):
    rules = folder({"a.md": b"one"})
    (rules / "loop").symlink_to(rules)
    assert texts([rules, rules / "a.md", str(rules / "loop" / "a.md")]) == {"a.md": "one"}


def test_what_a_folder_holds_and_cannot_be_read_is_named(folder):
    rules = folder({"a.md": b"one", "cut.pdf": b"<html>", "old.doc": b"x", "empty.txt": b""})
    (rules / "gone.md").symlink_to(rules / "nowhere")
    warnings = []
    assert texts([rules], warn=warnings.append) == {"a.md": "one"}
    for name, warning in zip(["cut.pdf", "empty.txt", "gone.md", "old.doc"], warnings, strict=True):
        assert name in warning


def test_with_no_one_to_tell_it_is_logged(folder, caplog):
    read_guidelines([folder({"a.md": b"one", "old.doc": b"x"})])
    assert "old.doc" in caplog.text


def test_what_programs_leave_behind_is_passed_over_in_silence(folder):
    litter = ["~$policy.docx", ".DS_Store", "Thumbs.db", ".git/notes.md", "a.md~", "__MACOSX/a.md"]
    assert texts([folder({"a.md": b"one"} | dict.fromkeys(litter, b"x"))], warn=pytest.fail) == {
        "a.md": "one"
    }


@pytest.mark.parametrize(
    ("name", "problem"),
    [("cut.pdf", "not a PDF"), ("absent.md", "does not exist"), (".", "no file that can be read")],
)
def test_a_path_that_was_named_must_give_something(folder, name, problem):
    with pytest.raises(InputError, match=problem):
        read_guidelines([folder({"cut.pdf": b"words"}) / name])


def test_too_many_files_are_refused_before_any_is_read(folder, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 1)
    monkeypatch.setattr(files, "parse_with_cautions", pytest.fail)
    with pytest.raises(InputError, match="more than 1 files"):
        read_guidelines([folder({"a.md": b"one", "b.md": b"two"})])


def test_a_file_is_parsed_again_only_when_its_content_changes(folder, monkeypatch):
    rules, parsed, parse = folder({"a.md": b"LTV 60%"}), [], files.parse_with_cautions
    monkeypatch.setattr(
        files, "parse_with_cautions", lambda data, name: parsed.append(data) or parse(data, name)
    )
    texts([rules])
    shutil.copy2(rules / "a.md", rules / "b.md")
    (rules / "a.md").write_bytes(b"LTV 70%")
    shutil.copystat(rules / "b.md", rules / "a.md")
    assert texts([rules]) == {"a.md": "LTV 70%", "b.md": "LTV 60%"}
    assert parsed == [b"LTV 60%", b"LTV 70%"]


def test_a_home_that_cannot_be_written_costs_only_time(folder):
    (home() / "index").write_text("a file, where a folder should be")
    warnings = []
    assert len(texts([folder({"a.md": b"one", "b.md": b"two"})], warn=warnings.append)) == 2
    assert ["not saved" in each for each in warnings] == [True]


def test_what_was_left_out_of_a_file_is_still_known_when_it_comes_from_the_index(folder):
    rules = folder({"limits.xlsx": with_a_hidden_row()})
    [first], [again] = read_guidelines([rules]), read_guidelines([rules])
    assert first == again
    assert "hidden rows" in again.cautions[0]
