"""A run for people to read: one view of it, as `index.md`, as `report.html`, and as HTML for the app.

May import the rest of the strategy desk and `tieout.render`.
"""

from tieout.strategy.report.files import render_index, render_report

__all__ = ["render_index", "render_report"]
