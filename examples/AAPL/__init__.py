# ruff: noqa: N999
"""Two briefs on Apple, and a stored day's run on them. It is installed as `tieout.example_day`."""
