"""The words that only the rules know, as TOML files beside this one. It imports the loader in tieout.text."""

from functools import partial

from tieout.text import vocabulary

load = partial(vocabulary.load, package=__name__)
listed = partial(vocabulary.listed, package=__name__)
cue = partial(vocabulary.cue, package=__name__)
