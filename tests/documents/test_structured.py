import pytest

from tieout.documents.structured import parse_structured
from tieout.errors import InputError


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("key: “secret”", "straight quotes"),
        ("key: [a, ‘secret’]", "straight quotes"),
        ("key: – secret", "straight quotes"),
        ("key: secret\u200b", "straight quotes"),
        ("\xa0\xa0key: secret", "straight quotes"),
        ("// key: secret", "straight quotes"),
        ("\tkey: secret", "not tabs"),
        ("```", "code fence"),
        (r'key: "secret\new\f1.md"', "forward slashes"),
    ],
)
def test_a_line_that_would_be_misread_is_refused_by_its_number(line, fix):
    with pytest.raises(InputError, match="on line 2") as raised:
        parse_structured(f"first: '1'\n{line}\n", "a.yaml", "Shape.")
    assert fix in raised.value.fix
    assert "secret" not in str(raised.value)


def test_an_authors_own_quotes_and_dashes_are_kept():
    text = "a: “Moat” is the word – use it\nb: '“Yes”'\n"
    assert parse_structured(text, "a.yaml", "") == {"a": "“Moat” is the word – use it", "b": "“Yes”"}
