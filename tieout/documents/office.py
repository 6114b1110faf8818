"""The XML that Word, Excel and PowerPoint have in common."""

from lxml import etree

from tieout.documents.visibility import Colour, from_hex

Element = etree._Element


def parse_xml(data: bytes) -> Element:
    return etree.fromstring(
        data, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    )


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def child(element: Element | None, *names: str) -> Element | None:
    for name in names:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def text_in(element: Element) -> str:
    """The text of all the runs, and of a chart's values, whether or not it can be seen."""
    return "".join(each.text or "" for each in element.iter("{*}t", "{*}v"))


def theme_colours(theme: bytes | None) -> dict[str, Colour | None]:
    """By their names in the file: dk1, lt1, accent1 and so on."""
    colours = parse_xml(theme).iterfind("{*}themeElements/{*}clrScheme/*") if theme else ()
    return {
        name_of(named): from_hex(each.get("lastClr") or each.get("val"))
        for named in colours
        for each in named
    }
