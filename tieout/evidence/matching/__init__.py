"""Whether a figure of the sources (a fact) states a figure of the checked text (a claim). Start at `tie`.

It imports `mentions` and what lies below that.
"""
