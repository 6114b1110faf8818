"""Limits in their plain form, such as "LTV must not exceed 65%", read by code. All else is listed as unread."""

import re
from collections.abc import Iterator

from tieout.credit.deal.glossary import Measure, folded, glossary, labelled, parsed
from tieout.credit.deal.lines import Line, lines_of
from tieout.credit.deal.numbers import typed_amount
from tieout.credit.papers import Citation, Paper
from tieout.credit.policy.records import BOUNDS, Definition, Policy, Rule, SetAside, Threshold
from tieout.text.figures import figures_in
from tieout.text.markup import plain
from tieout.text.stems import stem

UNREAD = "It is not a limit in plain form, and the embedded model cannot read it."
# Past this many, binding sentences are listed apart, so that they do not bury the matrix.
_MOST_QUESTIONS = 20

_WORDING = {
    "at most": "not exceed|not be (?:more|greater|higher|longer) than|be (?:at most|no more than|no greater than)",
    "at least": "be (?:at least|no less than|not less than)|not be (?:less|lower) than|not (?:be|fall) below",
    "below": "be (?:below|less than|under)",
    "above": "exceed|be (?:above|more than|greater than)",
}
_SCOPE = r"(?i)(?:[\d.()]+ )?(?:for (?P<scope>[^,]+), )?"
_FORMS = [
    (bound, re.compile(rf"{_SCOPE}{form}(?P<figure>.+?)(?: m(?:ax|in)imum)?\.?"))
    for bound, form in (
        *(
            (bound, rf"(?P<label>.+?) (?P<verb>must|shall|should|may(?= not)) (?:{verbs}) ")
            for bound, verbs in _WORDING.items()
        ),
        ("at most", r"(?:the )?max(?:imum|\.)? (?P<label>.+?)(?::| is| of) "),
        ("at least", r"(?:the )?min(?:imum|\.)? (?P<label>.+?)(?::| is| of) "),
        ("at most", r"(?P<label>[^:]+): (?:max(?:imum|\.)? |at most |no (?:more|higher) than |≤ ?|<= ?)"),
        ("at least", r"(?P<label>[^:]+): (?:min(?:imum|\.)? |at least |no (?:less|lower) than |≥ ?|>= ?)"),
        ("at most", r"(?P<label>[^:]+): (?=.+ maximum$)"),
        ("at least", r"(?P<label>[^:]+): (?=.+ minimum$)"),
    )
]
_SIZE = re.compile(r"(?i)(?:loans|facilities) (?P<bound>above|over|below|under|up to) (?P<figure>.+)")
_SIZES = {"over": "above", "under": "below", "up to": "at most"}
_BINDING = re.compile(
    r"(?i)\b(?:must|shall|should|may not|do not|will not|required?|requires|prohibited)\b(?![\"”])"
)
_DEFINES = re.compile(
    r"(?i)(?P<label>.+?) (?:means|is (?:defined|calculated|measured) (?:as|on)) (?P<sum>.+?)\.?"
)
# Words of a heading that confine its rules to no kind of deal.
_GENERAL = """a all and any cash cover coverage credit criteria facility financial flow for general guideline key
lending limit loan maximum metric minimum of parameter policy ratio requirement rule size standard structure the
threshold to underwriting"""


def plain_rules(paper: Paper) -> Policy:
    rules, definitions, unread = [], [], []
    for line in lines_of(paper, scope_words):
        passage, headings = line.passage, line.above
        for words, row, at in _statements(line):
            if rule := _limit(words, [*headings, row], at):
                rules.append(rule)
            elif (defined := _DEFINES.fullmatch(words)) and (measure := _measure(defined["label"])):
                definitions.append(Definition(measure=measure.name, rule=at))
            elif _BINDING.search(f"{passage.lead} {words}") or figures_in(words):
                unread.append((at, bool(_BINDING.search(f"{passage.lead} {words}"))))
    binding = list(dict.fromkeys(at for at, binds in unread if binds))
    asked = binding if len(binding) <= _MOST_QUESTIONS else []
    rules += [
        Rule(
            criterion=at.section or "Further rule",
            rule=at,
            level="SHOULD" if "should" in at.quote else "MUST",
        )
        for at in asked
    ]
    left = dict.fromkeys(at for at, _ in unread if at not in asked)
    return Policy(
        rules=tuple(sorted(rules, key=lambda rule: rule.rule.start)),
        definitions=tuple(definitions),
        set_aside=tuple(SetAside(passage=at, reason=UNREAD, unread=True) for at in left),
    )


def defined_formula(definition: Definition) -> str:
    """For one label divided by another. Blank for any other definition."""
    defined = _DEFINES.fullmatch(definition.rule.quote)
    sides = [labelled(each) for each in defined["sum"].split(" divided by ")] if defined else []
    return f"{sides[0][0].name} / {sides[1][0].name}" if len(sides) == 2 and all(sides) else ""


def scope_words(text: str) -> set[str]:
    """The stems that may name a kind of deal."""
    return {stem(word) for word in folded(text).split() if not word.isdigit()} - set(
        map(stem, _GENERAL.split())
    )


def _statements(line: Line) -> Iterator[tuple[str, str, Citation]]:
    """The sentence or each cell, with the row that confines it."""
    passage = line.passage
    whole = Citation.of(passage)
    if len(passage.cells) == 2 and not _limit(
        f"{''.join(passage.headers[1:])}: {passage.cells[1]}", [], whole
    ):
        yield ": ".join(passage.cells), "", whole
    elif passage.cells:
        for header, cell in zip(passage.headers[1:] or passage.cells[1:], passage.cells[1:], strict=False):
            yield f"{header}: {cell}", passage.cells[0], whole
    else:
        words = plain(line.words)
        yield words, "", whole.model_copy(update={"quote": words, "start": line.start, "end": line.end})


def _limit(words: str, above: list[str], at: Citation) -> Rule | None:
    for bound, form in _FORMS if len(words) < 300 else ():
        if not (match := form.fullmatch(words)) or not (measure := _measure(match["label"])):
            continue
        if not (test := _threshold(measure, bound, match["figure"])):
            continue
        size = _SIZE.fullmatch(scope := match["scope"] or "")
        when = size and _threshold(
            glossary()["amount"], _SIZES.get(size["bound"], size["bound"].lower()), size["figure"]
        )
        above = [each for each in above if scope_words(each) != scope_words(scope)]
        kinds = [each for each in above if scope_words(each) and not _measure(re.sub(r"^[\d. ]+", "", each))]
        return Rule(
            criterion="Loan amount" if measure.name == "amount" else measure.label,
            level="SHOULD" if match.groupdict().get("verb") == "should" else "MUST",
            rule=at,
            test=test,
            party=parsed(match["label"].lower().removeprefix("the ")).party,
            applies_to="; ".join(filter(None, (*(re.sub(r"^[\d. ]+", "", each) for each in kinds), scope))),
            when=(when,) if when else (),
        )
    return None


def _measure(label: str) -> Measure | None:
    """That of an exact label, which its own initials may follow in brackets."""
    found = parsed(re.sub(r" \([A-Z]{2,5}\)", "", label).lower().removeprefix("the "))
    return next((each for each in found.measures if each.unit != "words"), None)


def _threshold(measure: Measure, bound: str, words: str) -> Threshold | None:
    """Only for a figure that stands alone: any word beside it may be an exception."""
    figures = figures_in(words)
    is_alone = len(figures) == 1 and words.removeprefix(figures[0].text) in ("", ":1", ":1.0", ":1.00")
    amount = (
        typed_amount(words, measure.unit)
        if is_alone or re.fullmatch(r"\w+ (?:year|month)s?", words)
        else None
    )
    if not amount or amount.unscaled or bound not in BOUNDS:
        return None
    side, strict = BOUNDS[bound]
    return Threshold(measure=measure.name, bound=side, strict=strict, number=amount.number, unit=amount.unit)
