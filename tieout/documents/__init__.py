"""Files in, Markdown out: text, HTML, mail, PDF, DOCX, XLSX, PPTX and CSV. Also files of settings, as people type them.

Imports only `tieout.errors` and `tieout.text`. Each format's library loads when that format is first read.
"""

from tieout.documents.files import parse_document, read_document

__all__ = ["parse_document", "read_document"]
