"""Whether a figure is the size, timing or target of an action that the text recommends.

A proposal needs no source, so the rules lean the other way: a figure that could be a fact must tie.
"""

from collections.abc import Sequence

from tieout.evidence.mentions.advice import is_advised, is_command
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import Token, first, is_eastern, says, until
from tieout.evidence.mentions.values import significant
from tieout.evidence.vocabulary import listed
from tieout.text.periods import year_of
from tieout.text.stems import language_of

_HEDGES = ("about", "nearly", "idle")


def is_proposed(claim: Mention, present: int) -> bool:
    """`present` is the year that the sources are from."""
    tokens, at = claim.tokens, claim.at
    if claim.figure.kind == "time":
        return is_advised(claim) or (
            says(tokens, "modal", "aim", "deed") and not says(tokens[:at], "hearsay")
        )
    if claim.movement.baseline or _is_reported(claim) or _is_owned(claim) or _is_past(claim, present):
        return False
    if _is_described(claim):
        return False
    advised = is_advised(claim)
    for position in reversed(range(at)):
        verdict = _governs(claim, position, advised) if tokens[position].cues else None
        if verdict is not None:
            return verdict and not _is_aside(claim, tokens[position + 1 : at])
    return _names_a_deed(claim) or (advised and not says(clause_after(tokens, at), "finite"))


def is_foreseen(claim: Mention) -> bool:
    """A gain or loss that the text expects, which no action sets."""
    return says(until(clause_before(claim.tokens, claim.at), "finite", "definite"), "modal")


def is_arithmetic(claim: Mention, sentence: Sequence[Mention]) -> bool:
    """In "spend $5B, or 4% of cash", the second figure restates the first, and can be wrong."""
    before = [each for each in sentence if each.tokens is claim.tokens and 0 < claim.at - each.at < 9]
    if claim.figure.kind == "percent":
        return says(claim.tokens[claim.at + 1 : claim.at + 2], "share") and any(
            each.currency for each in before
        )
    glosses = says(claim.tokens[max(0, claim.at - 2) : claim.at], "open", "gloss")
    return claim.figure.kind == "amount" and glosses and any(each.subject.base for each in before)


def may_recall(claim: Mention) -> bool:
    """Whether it may be a proposed amount mentioned again, rather than a fact of the same size."""
    reported = bool(claim.metrics) and says(claim.tokens[max(0, claim.at - 3) : claim.at], "finite")
    return not (claim.movement.baseline or is_foreseen(claim) or reported or _is_reported(claim))


def _is_aside(claim: Mention, between: Sequence[Token]) -> bool:
    """As in "Act now, with revenue down 12%": a clause of its own, about how things stand."""
    clause = clause_before(claim.tokens, claim.at)
    apart = len(clause) < len([token for token in between if not token.has("open", "close", "colon")])
    moved = says(clause, "up", "down") and not says(clause, "article", "listing")
    glosses = (
        says(clause[-1:], "article")
        and says(between[-len(clause) - 1 :], "comma")
        and not _names_a_deed(claim)
    )
    return apart and (moved or glosses or _is_exact(claim) or (_is_outcome(claim) and says(between, "stop")))


def _is_described(claim: Mention) -> bool:
    """As in "Lean less on resellers, which bring in 45% of sales"."""
    left = claim.tokens[: claim.at][::-1]
    clause = until(left, "describing", "comma", "stop", "modal", "advice", "aim", "to")
    return says(left[len(clause) :][:1], "describing")


def _is_past(claim: Mention, present: int) -> bool:
    left, right = clause_before(claim.tokens, claim.at), clause_after(claim.tokens, claim.at)
    left = until(left, "act", "effect", "aim", "to", "by")[:4]
    right = until(right[:6], "deadline", "to", "definite")
    if right and right[0].has("slice") and not _is_exact(claim):
        right = []
    periods = [token.period for token in (*left, *right) if token.period]
    return any(0 < year_of(each) < present or each.trailing or each.relative for each in periods)


def _is_owned(claim: Mention) -> bool:
    """As in "its $99B free cash flow": something that exists already."""
    left = clause_before(claim.tokens, claim.at)[:7]
    named = until(left, "definite", "article", "pointing", "finite", "to", "by", "setting", "act", "effect")
    if len(named) == len(left) or not left[len(named)].has("definite"):
        return False
    if says(left[len(named) + 1 :][:1], "undoing") and not says(named, "condition"):
        return True
    # In "bring the ratio below 2x", the article belongs to another noun.
    return (
        not says(named, "aim")
        and not says(named[:-1], "over", "under")
        and not (_names_a_deed(claim) and not claim.metrics)
    )


def _is_reported(claim: Mention) -> bool:
    """A level of what the company earns or holds is a fact, unless a verb takes it or sets it as a target."""
    if claim.figure.kind == "amount" and claim.figure.power and _is_exact(claim):
        return True
    if not _is_outcome(claim) or claim.is_change:
        return False
    left = [
        token
        for token in clause_before(claim.tokens, claim.at)
        if not token.has(*_HEDGES) or token.has("over", "under")
    ]
    right = clause_after(claim.tokens, claim.at)
    if says(left[:1], "to", "by", "setting", "over", "under") or says(right[:1], "to_after"):
        return says(left[:2], "lean")
    if says(left[:5], "aim") or (says(left[:4], "article") and says(left[:6], "act", "effect", "advice")):
        return False
    if _names_a_deed(claim) or says(left[:2], "among"):
        return False
    taken = not left or says(left[:1], "act", "effect", "article", "comma", "listing")
    bare_noun = (
        bool(right) and (bool(right[0].metric) or right[0].has("genitive")) and not says(left[:1], "effect")
    )
    return not taken or bare_noun or _is_exact(claim)


def _is_outcome(claim: Mention) -> bool:
    """Whether the words right beside the figure name a metric that the company cannot simply set."""
    beside = (
        *clause_before(claim.tokens, claim.at)[:4],
        *until(clause_after(claim.tokens, claim.at), "to")[:5],
    )
    metrics = {token.metric for token in beside} & claim.metrics
    return bool(metrics - listed("metrics", "levers") - {"costs"})


def _is_exact(claim: Mention) -> bool:
    """Nobody proposes to spend $152.9 billion."""
    return significant(claim.figure) > 2 and not _is_round(claim)


def _is_round(claim: Mention) -> bool:
    """As people choose numbers: $125 million, $10.0 billion, or a price of $29.99 or $1,299."""
    figure = claim.figure
    is_price = figure.currency and not figure.power and str(figure.digits).endswith(("9", ".95"))
    halfway = significant(figure) == 3 and figure.digits.normalize().as_tuple().digits[-1] == 5
    padded = significant(figure) == 3 and figure.digits % 5 == 0
    return halfway or padded or bool(is_price and claim.metrics <= {"price"})


def _governs(claim: Mention, at: int, advised: bool) -> bool | None:
    """What this word makes of the figure, or None if it leaves that to the words before it."""
    tokens, token = claim.tokens, claim.tokens[at]
    if token.has("hearsay") or (token.has("lean") and not says(tokens[at + 1 : claim.at], "comma", "means")):
        return False
    if token.has("aim"):
        earlier = tokens[:at]
        return not says(earlier, "hearsay") and (
            advised or says(tokens, "modal") or not says(earlier, "finite")
        )
    if token.has("condition"):
        return advised
    if token.has("act", "effect") and not (at and tokens[at - 1].has("definite", "article")):
        return _acts(claim, at, advised)
    if token.has("finite"):
        subject = clause_before(tokens, at)
        defines = token.has("copula") and says(subject, "aim", "advice") and not says(subject, "hearsay")
        return defines or (advised and says(subject, "condition"))
    if token.has("modal"):
        return _names_a_deed(claim)
    return _is_what_is_advised(claim, at) if token.has("advice") else None


def _is_what_is_advised(claim: Mention, advice: int) -> bool:
    """With no verb of action, only "we recommend $5B…" or a plan's size: not "should fear a $5B lawsuit"."""
    between, after = claim.tokens[advice + 1 : claim.at], clause_after(claim.tokens, claim.at)
    direct = all(token.has(*_HEDGES, "over", "under", "colon") for token in between)
    # Of other languages the vocabulary has too few verbs to ask for one.
    foreign = any(map(is_eastern, claim.words)) or language_of(claim.passage.text) != "english"
    return direct or foreign or says((*between, *after[:4]), "deed") or claim.is_in("levers")


def _acts(claim: Mention, at: int, advised: bool) -> bool | None:
    tokens, verb = claim.tokens, claim.tokens[at]
    lead = first(tokens[:at][::-1], "modal", "advice", "aim", "finite", "hearsay", "lean")
    if (
        verb.has("ing")
        and verb.has("effect")
        and says(tokens[at - 1 : at], "comma")
        and not claim.is_in("levers")
    ):
        # The "generating $500M" that trails an action is its hoped-for result.
        return says(tokens[at:], "modal") and not says(tokens[:at], "act", "advice")
    if is_command(tokens, at):
        return True
    if lead.has("hearsay") or (lead.has("advice", "aim") and says(tokens[:at], "hearsay") and not advised):
        return False
    if lead.has("advice", "aim"):
        return not _is_hoped_for(claim, at)
    if lead.has("modal"):
        chosen = (verb.has("act") and not verb.has("either")) or bool(
            claim.metrics & listed("metrics", "levers")
        )
        ours = (advised or lead.has("option")) and not claim.metrics & listed("metrics", "public")
        return (chosen and ours) or _names_a_deed(claim)
    if advised:
        return True if not lead.has("finite") or says(tokens[at - 1 : at], "to", "by", "comma") else None
    return True if verb.has("ing") and says(tokens[at:], "modal") and not lead.cues else None


def _is_hoped_for(claim: Mention, verb: int) -> bool:
    """In "this should lift sales by $5B", "should" foretells. In "Acme should lift sales by $5B" it advises."""
    tokens = claim.tokens
    if not tokens[verb].has("effect") or claim.is_in("levers") or not says(tokens[verb - 1 : verb], "likely"):
        return False
    return says(clause_before(tokens, verb - 1), "pointing", "deed", "advice", "ing")


def _names_a_deed(claim: Mention) -> bool:
    """As in "A $5B buyback would…" or "an investment of $2B would…". With no verb, it may be a report."""
    tokens, at = claim.tokens, claim.at
    left = clause_before(tokens, at)[:3]
    right = until(clause_after(tokens, at)[:6], "preposition", "modal", "finite")
    moves_lever = says(right, "up", "down") and bool(claim.metrics & listed("metrics", "levers"))
    named = says(right, "deed") or (says(left[:1], "link") and says(left[1:2], "deed"))
    if not named and not (moves_lever and says(tokens[at:], "modal")):
        return False
    verb = first(tokens, "finite", "modal", "hearsay")
    return verb.has("modal") or (not verb.cues and is_advised(claim))
