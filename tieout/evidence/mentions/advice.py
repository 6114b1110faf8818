"""Whether a sentence recommends something, or only reports."""

from collections.abc import Sequence

from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after
from tieout.evidence.mentions.tokens import Token, first, says, until


def is_advised(claim: Mention) -> bool:
    tokens, at = claim.tokens, claim.at
    if says(tokens[:at], "advice") or says(until(tokens[at:], "reason_after", "comma"), "advice_after"):
        return True
    if any(is_command(tokens, position) for position in range(at)):
        return True
    above = (*read(claim.passage.lead), *read(claim.passage.section))
    return says(above, "advice") and says(tokens, "act", "effect", "deed") and not says(tokens, "finite")


def is_command(tokens: Sequence[Token], at: int) -> bool:
    """A verb that opens a clause: "Launch…", or "By investing…, Apple can"."""
    token = tokens[at]
    if not token.has("act", "effect", "aim", "use"):
        return False
    rest = tokens[at + 1 :]
    before = [each for each in tokens[:at] if not each.has("idle") and not each.text.endswith("ly")]
    opens = (
        not before
        or before[-1].has("colon", "stop", "comma", "open")
        or (len(before) == 1 and before[0].has("by"))
    )
    if not opens or _is_noun(token, rest):
        return False
    verb = first(rest, "modal", "finite")
    if token.has("ing"):
        concludes = says(rest, "modal") or verb.has("timeless")
        return not says(before, "finite") and concludes
    return not (verb in clause_after(tokens, at)[:3] and verb.has("finite"))


def _is_noun(token: Token, rest: Sequence[Token]) -> bool:
    """As in "Increase in revenue", "Fund size: $5B" and "Repurchase: $5B"."""
    labels = says(rest[:3], "colon") and not token.has("aim") and not rest[0].figure
    return (
        labels
        or rest[0].has("copula")
        or rest[0].text == "of"
        or (rest[0].text == "in" and token.has("up", "down"))
    )
