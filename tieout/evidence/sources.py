"""The sources that a text is checked against, and the check itself."""

import re
from collections.abc import Iterable, Mapping
from threading import Lock

from tieout.errors import InputError
from tieout.evidence.arithmetic.written import Written
from tieout.evidence.matching.facts import Facts
from tieout.evidence.proofs.records import Proof
from tieout.evidence.proofs.verify import Verifier, verify_each
from tieout.evidence.quotes import Quotable, check_quotes
from tieout.evidence.report import CheckedBy, Finding, Report
from tieout.evidence.verdicts.judge import Judge, Setting
from tieout.text.citations import without_citations
from tieout.text.digits import writes_decimal_comma
from tieout.text.figures import equations_in
from tieout.text.markup import blanked
from tieout.text.passages.passage import Passage
from tieout.text.passages.split import prefix_for, split_passages
from tieout.text.vocabulary import any_of, meanings

# About twenty long annual reports.
MOST_CHARACTERS = 20_000_000
_LONGEST_TABLE = 200


class Sources:
    """Built once, and then safe to use from several threads.

    `company` gives names or tickers of the company that the sources are about, where they do not say.
    """

    def __init__(self, sources: Mapping[str, str], company: Iterable[str] = ()) -> None:
        validate(sources)
        split: dict[str, tuple[Passage, ...]] = {}
        for name, text in sources.items():
            prefix = prefix_for(name, split)
            split[prefix] = split_passages(name, text, prefix)
        self.passages = tuple(passage for passages in split.values() for passage in passages)
        self._by_id = {passage.id: passage for passage in self.passages}
        self._quotables = [Quotable(*each) for each in zip(sources.values(), split.values(), strict=True)]
        self.texts = dict(sources)
        self._commas = {name: writes_decimal_comma(text) for name, text in sources.items()}
        self._currencies: dict[str, set[str]] = {}
        self._styled = list(zip(split.values(), self._commas.values(), strict=True))
        self._company = (company,) if isinstance(company, str) else tuple(company)
        self._facts: Facts | None = None
        self._lock = Lock()

    def get(self, id: str) -> Passage | None:
        return self._by_id.get(id.strip().upper())

    def find_quote(self, quote: str) -> tuple[Passage, ...]:
        """The passages that hold these very words; none if no source does."""
        return next(filter(None, (source.find(quote) for source in self._quotables)), ())

    def above(self, row: Passage) -> str:
        """The lines of a row's table that stand above it and are no passage: headers, units and the names of groups."""
        text, (prefix, _, number) = self.texts[row.source], row.id.rpartition(".")
        lines, end = [], row.start
        for earlier in range(int(number) - 1, max(-1, int(number) - _LONGEST_TABLE), -1):
            before = self._by_id.get(f"{prefix}.{earlier}")
            *outside, inside = re.split(r"\n\s*\n", text[before.end if before else 0 : end])
            lines.append(inside)
            if outside or not before or not before.cells:
                break
            end = before.start
        return " ".join(reversed(lines))

    def writes_decimal_comma(self, name: str) -> bool:
        """Whether "1,234" in the source of that name is a little over one."""
        return self._commas[name]

    def decimal_comma_in(self, text: str) -> bool:
        """The same for a text that was written from these sources."""
        return writes_decimal_comma(text, otherwise=all(self._commas.values()))

    def currencies(self, name: str) -> set[str]:
        """Those that the source of that name mentions anywhere."""
        if name not in self._currencies:
            known = meanings("figures", "currencies")
            found = re.findall(any_of(known), self.texts[name].lower())
            self._currencies[name] = {known[" ".join(words.split())] for words in found}
        return self._currencies[name]

    def check_quotes(self, text: str) -> list[Finding]:
        """A verdict for each quotation in the text."""
        return list(check_quotes(text, self.find_quote, self.passages))

    def verify(self, text: str, proofs: Iterable[Proof], checked_by: CheckedBy = "supplied") -> Report:
        """Give every figure of the text the verdict that its proof earns, and look up every quote."""
        validate({"The text to check": text})
        quotes = self.check_quotes(text)
        figures = [finding for finding, _ in verify_each(text, self, proofs, checked_by)]
        return Report(findings=tuple(sorted(quotes + figures, key=lambda finding: finding.start)))

    def check(
        self,
        text: str,
        cited: Iterable[str] = (),
        proposals: bool = True,
        refuted: Iterable[Finding] = (),
        proposed: Iterable[Finding] = (),
    ) -> Report:
        """Give every figure and quote of the text a verdict.

        `cited` are the ids of passages that its author cited. They are tried first, and excuse nothing.
        Without `proposals`, every figure is a claim of fact.
        `refuted` are the findings of a draft: what was unsupported there cannot come back as proposed.
        `proposed` are the findings of the document's other texts, whose proposed amounts this one may repeat.
        """
        validate({"The text to check": text})
        setting = Setting(
            {each.strip().upper() for each in cited}, proposals, tuple(refuted), tuple(proposed)
        )
        decimal_comma = self.decimal_comma_in(text)
        quotes = self.check_quotes(text)
        found = Judge(text, self._indexed(), setting, quotes).findings(decimal_comma)
        figures = list(found.values())
        if equations := equations_in(blanked(without_citations(text)), decimal_comma):
            figures = list(Written(text, self._indexed(), Verifier(text, self)).findings(equations, found))
        figures = self._with_sound_proofs(text, figures)
        return Report(findings=tuple(sorted(quotes + figures, key=lambda finding: finding.start)))

    def _with_sound_proofs(self, text: str, findings: list[Finding]) -> list[Finding]:
        """The rules' findings, each with its proof only if an auditor would come to the same verdict by it."""
        proofs = [each.proof for each in findings if each.proof and each.verdict != "unsupported"]
        checked = (each for each, _ in verify_each(text, self, proofs, "rules")) if proofs else ()
        held = {(each.proof, each.verdict) for each in checked if each.verdict != "unsupported"}
        return [
            each if (each.proof, each.verdict) in held else each.model_copy(update={"proof": None})
            for each in findings
        ]

    def _indexed(self) -> Facts:
        # On first use: a caller who only wants passages does not pay for it.
        with self._lock:
            self._facts = self._facts or Facts(self._styled, self._company)
            return self._facts


def validate(texts: object) -> None:
    """Refuse what is not a mapping of names to texts, or is too long."""
    if not isinstance(texts, Mapping):
        raise InputError("The sources must map names to texts.", 'Pass them as {"report.md": text}.')
    for name, text in texts.items():
        if not isinstance(name, str) or not isinstance(text, str):
            raise InputError(
                f"{name} must be a str under a str name, not {type(text).__name__}.",
                "Read or decode it first.",
            )
    if sum(map(len, texts.values())) > MOST_CHARACTERS:
        raise InputError(f"The text is over {MOST_CHARACTERS:,} characters long.", "Check it in parts.")
