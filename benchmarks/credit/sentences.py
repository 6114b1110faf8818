"""How many sentences that overrule the matrix or the committee are marked, and how many right ones.

python -m benchmarks.credit.sentences DEAL_ID --model NAME [--api-base URL]

DEAL_ID is the example, saved by the app and checked for compliance.
"""

import argparse
from pathlib import Path

import yaml

from tieout.credit.deals import DealFolder
from tieout.credit.prose import checked
from tieout.credit.writing.drafts import sources_for
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.text.citations import MARK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deal")
    parser.add_argument("--model", required=True)
    parser.add_argument("--api-base")
    arguments = parser.parse_args()
    labelled = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    # In the order of the alphabet, so that a sentence's place does not give its label away.
    cases = sorted((sentence, label) for label, sentences in labelled.items() for sentence in sentences)
    sources = sources_for(DealFolder(arguments.deal).load(), ())
    with Gateway(ModelSettings(name=arguments.model, api_base=arguments.api_base, timeout=2900)) as gateway:
        prose = checked("\n\n".join(sentence for sentence, _ in cases), sources, Model(gateway, PROMPTS))
    marked = [case for case, line in zip(cases, prose.text.split("\n\n"), strict=True) if MARK in line]
    for label, sentences in labelled.items():
        print(f"{label}: {sum(each == label for _, each in marked)} of {len(sentences)} marked")
    print(*(case for case in cases if (case in marked) != (case[1] == "wrong")), sep="\n")


if __name__ == "__main__":
    main()
