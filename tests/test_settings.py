import os
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.errors import InputError
from tieout.settings import home, load_dotenv


def loaded(folder, content, **environment):
    (folder / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    with patch.dict(os.environ, environment, clear=True):
        load_dotenv(folder / ".env")
        return dict(os.environ)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_dotenv_is_read_as_windows_saves_it_and_the_environment_wins(tmp_path, encoding):
    data = 'TIEOUT_MODEL="a/b" # ours\r\nexport TIEOUT_OUT=file\r\n'.encode(encoding)
    assert loaded(tmp_path, data, TIEOUT_OUT="set") == {"TIEOUT_MODEL": "a/b", "TIEOUT_OUT": "set"}


@pytest.mark.parametrize(
    "text",
    [
        "@echo off\nREM ours\nSET TIEOUT_OUT=my moves ",
        'set "TIEOUT_OUT=my moves"',
        '"TIEOUT_OUT=my moves" ',
        'setx TIEOUT_OUT "my moves"',
        '$Env:TIEOUT_OUT = "my moves"',
        "tieout_out=my moves",
    ],
)
def test_a_line_is_read_as_any_shell_has_it(tmp_path, caplog, text):
    assert (loaded(tmp_path, text), caplog.text) == ({"TIEOUT_OUT": "my moves"}, "")


@pytest.mark.parametrize("quote", ["", '"', "'"])
@pytest.mark.parametrize("path", [r"C:\temp\new", "C:\\out\\", r"\\server\research", r"team\analysts.yaml"])
def test_a_windows_path_keeps_its_backslashes(tmp_path, path, quote):
    assert loaded(tmp_path, f"TIEOUT_OUT={quote}{path}{quote}\n") == {"TIEOUT_OUT": path}


@pytest.mark.parametrize("start", ["%BASE%", "$env:BASE", "$BASE", "${BASE}"])
def test_a_path_may_start_at_a_variable(tmp_path, start):
    assert loaded(tmp_path, f"TIEOUT_OUT={start}/moves", BASE="/me")["TIEOUT_OUT"] == "/me/moves"


def test_the_values_of_other_programs_are_left_as_they_are(tmp_path):
    text = 'PEM="a\\nb"\nWORD=$ecret/1\nSAID="set “x”"'
    assert loaded(tmp_path, text) == {"PEM": "a\nb", "WORD": "$ecret/1", "SAID": "set “x”"}


@pytest.mark.parametrize(
    "line",
    [
        *("TIEOUT_API_KEY: sk-secret", 'TIEOUT_API_KEY="sk-secret', "TIEOUT_API_KEY", "```env"),
        *(
            "OPENAI_API_KEY=“sk-secret”",
            "OPENAI_API_KEY=‘sk-secret’ # ours",
            "OPENAI_API_KEY=sk-secret\u200b",
        ),
    ],
)
def test_a_broken_setting_is_refused_by_its_line_and_never_shown(tmp_path, line):
    with pytest.raises(InputError, match="line 3") as raised:
        loaded(tmp_path, f"A=1\n\n{line}\n")
    assert "secret" not in str(raised.value)


def test_another_broken_line_is_left_out_with_a_warning(tmp_path, caplog):
    assert loaded(tmp_path, "OPENAI_API_KEY sk-secret\nA=1") == {"A": "1"}
    assert "line 1" in caplog.text
    assert "secret" not in caplog.text


def test_the_name_that_notepad_gives_is_pointed_out(tmp_path, caplog):
    (tmp_path / ".env.txt").touch()
    load_dotenv(tmp_path / ".env")
    assert ".env.txt is not read" in caplog.text


@given(st.lists(st.sampled_from(["TIEOUT_A", "set ", "$env:", "C:", *"B=\n\0 \"'“”\\#${}%"])).map("".join))
def test_any_text_gives_settings_or_a_plain_refusal(tmp_path_factory, text):
    with suppress(InputError):
        assert all(loaded(tmp_path_factory.getbasetemp(), text).values())


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [None, 0o755, 0o770])
def test_the_home_is_closed_to_others_whether_new_or_old(tmp_path, mode):
    if mode:
        (tmp_path / "home").mkdir()
        (tmp_path / "home").chmod(mode)
    assert home().stat().st_mode & 0o777 == 0o700


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_folder_that_all_users_share_is_refused_as_home_and_left_alone(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home").chmod(0o1777)
    with pytest.raises(InputError, match="shared with other users"):
        home()
    assert (tmp_path / "home").stat().st_mode & 0o7777 == 0o1777
