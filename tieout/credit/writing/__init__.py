"""Writer: the pack's structure, its sections, and the pack as Markdown and DOCX.

May import all the rest of the desk but the orchestrator. The context imports `records`, which imports none of it.
"""
