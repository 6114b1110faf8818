"""`report.html`: a run as one file that loads nothing and runs nothing, and a move as HTML for any other page.

May import the rest of the strategy desk and `tieout.render`.
"""

from tieout.strategy.report.page import move_style, render_move, render_report

__all__ = ["move_style", "render_move", "render_report"]
