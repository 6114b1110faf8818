from tieout.credit.deal.numbers import quoted_amount
from tieout.evidence import Sources


def test_a_length_of_time_in_brackets_is_not_negative():
    [passage] = Sources({"policy.md": "The rate is fixed for no longer than five (5) years."}).passages
    assert {quoted_amount(passage, words, "years", False).number for words in ("5", "(5)")} == {60}
