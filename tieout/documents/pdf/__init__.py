"""PDF: words and rules from each page, laid out again as columns, tables and paragraphs.

Imports the rest of `tieout.documents`, pypdfium2 and, for a scanned page, the ocr extra.
"""
