"""A stand-in for the reader and the chair. It proves a figure by the first passage that has its very words."""

import json
import re

from tests.model_server import prompt_of

INVENTED = "A rival has collapsed."


def is_reader(body):
    return "Answer for these figures" in prompt_of(body)


def is_chair(body):
    return "You chair" in prompt_of(body)


def ruling(short_list, groups=(), conflicts=(), reason="It matters most."):
    return json.dumps(
        {
            "groups": [{"move_ids": ids, "reason": reason} for ids in groups],
            "conflicts": [{"move_ids": ids, "reason": reason} for ids in conflicts],
            "short_list": [{"move_id": id, "reason": reason} for id in short_list],
        }
    )


def reading(others, chair=True, watch=True):
    """`others` answers all but the reader's requests, and those of the `chair` and the signposts' `watch`."""

    def respond(body):
        if chair and is_chair(body):
            return ruling(re.findall(r"^(m\d+) \(\w+ risk\)", prompt_of(body), re.MULTILINE)[:3])
        if "Which of them" in prompt_of(body) and watch:
            return json.dumps({"observations": []})
        return _read(prompt_of(body)) if is_reader(body) else others(body)

    return respond


def _read(prompt):
    sources, _, text = prompt.partition("<sources>")[2].partition("<text>")
    passages = re.findall(r"\[([A-Z]\d?\.\d+)\] (.*)", sources)
    figures, sentences = [], []
    for number, sentence in re.findall(r"⟦S(\d+)⟧ ((?:(?!⟦S).)*)", text):
        sentences.append({"unsupported" if INVENTED in sentence else "opinion": number})
        for figure, words in re.findall(r"⟦(\d+): (.*?)⟧", sentence):
            found = next(
                ({"passage": id, "quote": words} for id, passage in passages if words in passage), {}
            )
            basis = "proposed" if "propose" in sentence else "stated" if found else "unsupported"
            figures.append({basis: figure, **found})
    return json.dumps({"figures": figures, "sentences": sentences})
