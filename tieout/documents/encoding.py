"""Text from bytes, in whichever encoding they were saved."""

import re

from tieout.errors import InputError

# What office software saves in. With Windows-1250 among them, £ and ¥ can be taken for letters.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp874", "mac-roman", "cp858"),
    *("cp932", "cp949", "euc_jp", "gb18030", "big5hkscs"),
)
# chardet ranks by letters, and these make likely letters of Windows' "£m" and "—". Windows wins a near tie with
# them, except in a file whose lines end as only a Macintosh ends them.
_OVERRATED = ("cp858", "big5hkscs", "mac-roman")
# What a figure's meaning hangs on: its currency, its minus, or the side of a limit.
_SIGN = re.compile(r"(?<![^\W\d])[€£](?=\d|(?i:[kmb]|mn|bn)?(?!\w))|(?<!\w)[¥–≤≥]\d")
_SAVE_AGAIN = "Save it again as UTF-8. In Excel, that is CSV UTF-8."


def decode(data: bytes, name: str, declared: str = "") -> str:
    """The text in `data`, with "\\n" for every line end. An encoding that the file `declared` is a candidate too.

    A file is refused if it may as well be in a code page that would show more of its figures' signs.
    """
    likely = _likely_encodings(data, declared)
    is_macintosh = likely[0] == "mac-roman" and data.count(b"\r") > 2 * data.count(b"\n")
    encoding = "cp1252" if likely[0] in _OVERRATED and "cp1252" in likely and not is_macintosh else likely[0]
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        problem = f"{name} is not text: it holds binary data, or its encoding is damaged."
        raise InputError(problem, _SAVE_AGAIN) from error
    for rival in (each for each in likely if each != encoding):
        if len(signs := _SIGN.findall(data.decode(rival, "replace"))) > len(_SIGN.findall(text)):
            raise InputError(
                f"{name} is in an old code page, such as that of Excel's CSV for Macintosh or MS-DOS, "
                f"in which {signs[0][0]} cannot be told from another character.",
                _SAVE_AGAIN,
            )
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _likely_encodings(data: bytes, declared: str) -> list[str]:
    """chardet's first choice, and those that it finds at least a quarter as likely. Binary data gives a blank."""
    import chardet
    from chardet.registry import lookup_encoding

    ranked = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings={*_ENCODINGS, lookup_encoding(declared) or "utf-8"},
        prefer_superset=True,
        compat_names=False,
    )
    return [each["encoding"] or "" for each in ranked if each["confidence"] >= ranked[0]["confidence"] / 4]
