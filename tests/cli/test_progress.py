from tieout.cli.progress import Terminal
from tieout.events import Preview, Progress

DRAFT = Preview(
    level="low",
    title="Repay \x1b[2Jdebt",
    text="Debt is $90 billion.\n\n**Potential downsides**\n- Less cash",
)
DRAFTED = Progress(ticker="AAPL", analyst="Bondholder", text="drafted (low risk)", moves=(DRAFT,))


def test_a_slow_models_draft_is_printed_whole_and_called_unchecked(capsys):
    with Terminal(drafts=True) as terminal:
        terminal(DRAFTED)
        terminal(DRAFTED.model_copy(update={"text": "1 of 3 moves", "finished": True}))
    heading, title, *rest = capsys.readouterr().err.splitlines()
    assert heading == "AAPL Bondholder: drafted (low risk), not yet checked"
    assert title.endswith("debt")
    assert "\x1b" not in title
    assert rest == [
        "  Debt is $90 billion.",
        "  Potential downsides",
        "  - Less cash",
        "AAPL Bondholder: 1 of 3 moves",
    ]


def test_other_drafts_are_only_announced(capsys):
    with Terminal() as terminal:
        terminal(DRAFTED)
    assert capsys.readouterr().err == "AAPL Bondholder: drafted (low risk)\n"
