"""The named colours of a workbook's or a presentation's theme."""

from lxml import etree

from tieout.documents.visibility import Colour, from_hex


def theme_colours(theme: bytes | None) -> dict[str, Colour | None]:
    """By their names in the file: dk1, lt1, accent1 and so on."""
    if not theme:
        return {}
    scheme = etree.fromstring(theme, etree.XMLParser(resolve_entities=False)).find(".//{*}clrScheme")
    return {
        etree.QName(named).localname: from_hex(colour.get("lastClr") or colour.get("val"))
        for named in ([] if scheme is None else scheme.iterchildren("{*}*"))
        for colour in named.iterchildren("{*}*")
    }
