"""The `tieout` command: parse, call a flow or the library, print.

One module a command, with its `run`. Each refuses bad input before it imports Prefect, which takes seconds.
May import anything below it.
"""
