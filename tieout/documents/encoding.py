"""Text from bytes, in whichever encoding they were saved."""

from tieout.errors import InputError

# What office software saves in. With Windows-1250 or a Mac's or DOS's code page among them, Western signs
# such as £ and ¥ can be taken for letters.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "euc_jp", "gb18030", "big5hkscs"),
)


def decode(data: bytes, name: str, declared: str = "") -> str:
    """The text in `data`, with "\\n" for every line end. An encoding that the file `declared` is a candidate too."""
    import chardet
    from chardet.registry import lookup_encoding

    candidates = {*_ENCODINGS, lookup_encoding(declared) or "utf-8"}
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=candidates, prefer_superset=True, compat_names=False
    )
    try:
        text = data.decode(found["encoding"] or "")
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{name} is not text: it holds binary data, or its encoding is damaged.",
            "Save it again as UTF-8 text.",
        ) from error
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
