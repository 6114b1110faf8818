"""Whole deals against whole policies."""

import pytest

from benchmarks.credit.unseen import outcomes


@pytest.mark.parametrize("name", "abcdf")
def test_no_term_is_wrong_and_no_rule_is_wrongly_decided_or_left_out(name):
    found = list(outcomes(name))
    assert [each for each in found if "wrong" in each.kind or each.kind == "breach unread"] == []
    kinds = [each.kind for each in found]
    assert kinds.count("breach FAIL") > 2 * kinds.count("breach REVIEW")
