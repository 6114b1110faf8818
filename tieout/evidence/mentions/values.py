"""Whether a claimed number is a stated one, after scale, rounding and bounds."""

from dataclasses import replace

from tieout.evidence.mentions.mention import Mention
from tieout.evidence.proofs.rounding import agrees
from tieout.evidence.vocabulary import load
from tieout.text.figures import Figure
from tieout.text.stems import stem


def readings(mention: Mention) -> list[Figure]:
    """What the figure may be worth, the likeliest first: a bare number takes its table's unit."""
    figure, unit = mention.figure, mention.unit
    if figure.kind != "amount" or figure.power or not unit.power:
        return [figure]
    under_per_share = not mention.metrics and figure.step < 1 and bool(mention.topics & {"EPS", "per share"})
    if mention.is_in("unscaled") or under_per_share:
        return [figure]
    scaled = replace(figure, power=unit.power, upto=figure.upto and replace(figure.upto, power=unit.power))
    # Captions say "except share data" in too many ways to tell, and their unit seldom covers prose.
    of_shares = not mention.metrics or stem("shares") in mention.subject.near
    counted = not figure.currency and (
        mention.is_in("counted") or (of_shares and bool(mention.topics & {"shares", "per share"}))
    )
    return [scaled, figure] if counted or not unit.words or not mention.passage.cells else [scaled]


def as_stated(mention: Mention) -> str:
    """The figure as its source prints it, with the table's unit."""
    scaled = readings(mention)[0].power != mention.figure.power and mention.unit.words
    return f"{mention.figure.words} ({mention.unit.words})" if scaled else mention.figure.words


def is_equal(first: Mention, second: Mention) -> bool:
    """Up to the rounding of the coarser one."""
    ours, theirs = readings(first)[0], readings(second)[0]
    return agrees(ours, "", theirs.size) or agrees(theirs, "", ours.size)


def significant(figure: Figure) -> int:
    """How many of its digits say something: 3 for 41.6, and 1 for 400."""
    digits = "".join(map(str, figure.digits.as_tuple().digits))
    return len(digits if figure.digits.as_tuple().exponent else digits.rstrip("0"))


def in_terms_of(claim: Mention, stated: Figure, fact: Mention) -> Figure | None:
    """The stated figure in the claim's own kind, or None if a percentage is set against an amount, say."""
    ours, theirs = claim.figure, stated
    if ours.kind == theirs.kind:
        return stated
    kinds = {"ratio" if each.bare or each.kind == "multiple" else each.kind for each in (ours, theirs)}
    if kinds == {"ratio"} or (kinds == {"ratio", "time"} and (ours.bare or theirs.bare)):
        return stated
    if kinds == {"points", "percent"}:
        # A spread of 375 bps is one of 3.75%. A rise of 375 bps is no rise of 3.75%.
        return None if claim.is_change or fact.is_change else stated
    if kinds == {"ratio", "percent"} and claim.metrics & fact.metrics and not claim.is_change:
        is_ratio = any(metric in load("metrics")["ratios"] or "yield" in metric for metric in fact.metrics)
        # Data feeds print a margin of 27% as 0.27, and debt at 103% of equity as 103.
        if is_ratio and (stated.kind == "percent" or stated.size < 5):
            return replace(stated, power=stated.power + (2 if ours.kind == "percent" else -2))
        return stated if is_ratio and theirs.bare else None
    return None
