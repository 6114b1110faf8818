import json

import pytest

from tests.credit.search.conftest import SHIPPING
from tieout.cli.main import main


@pytest.fixture
def search(tmp_path, capsys, encoder_weights):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "marine.md").write_text(SHIPPING.replace("60%", "60%\x1b[2J"))
    (tmp_path / "rules" / "scan.png").write_bytes(b"\x89PNG")

    def run(*words):
        code = main(["search", *words, "--guidelines", str(tmp_path / "rules")])
        return code, *capsys.readouterr()

    return run


def test_json_is_one_line_with_the_best_first_and_notices_go_elsewhere(search):
    code, out, err = search("war insurance", "--top", "2", "--json")
    best, second = json.loads(out)["results"]
    assert (code, out.count("\n")) == (0, 1)
    assert best.pop("score") > second["score"]
    assert best == {
        "source": "marine.md",
        "section": "4.2 Insurance",
        "page": 1,
        "text": "Every vessel is insured against war risks before the first drawing.",
    }
    assert "scan.png" in err
    assert "Indexing marine.md" in err
    assert "Indexing" not in search("war insurance")[2]


def test_a_reader_gets_the_place_and_the_words_and_no_control_code(search):
    _, out, _ = search("maximum LTV", "--top", "1")
    assert out.startswith("1. marine.md, p. 1, 4.1 Limits (")
    assert "must not exceed 60%" in out
    assert "\x1b" not in out


def test_finding_nothing_is_no_failure(search):
    assert search("xylophone quartet")[:2] == (0, "No passage matches.\n")


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["?"], "holds no words"),
        (["LTV", "--top", "0"], "--top is 0"),
        (["LTV", "--guidelines", "no.pdf"], "no.pdf"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(search, words, problem):
    code, out, err = search(*words)
    assert (code, out) == (2, "")
    assert problem in err
