"""Text from bytes, in whichever encoding they were saved."""

import codecs
import re

from tieout.errors import InputError

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What office software saves in. Rarer code pages would win ties that they should lose.
_LEGACY = [
    *("cp949", "gb18030", "cp932", "euc_jp", "cp950"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8_r"),
]
_SAMPLE = 200_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Left in, the code for green would read as 32 million.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# UTF-8 that Excel opened as Windows-1252 and saved again: "â‚¬5m" has lost its currency, and "âˆ’5%" its sign.
_MISREAD_SIGN = re.compile("â[€‚ˆ‰][^\x00-\x7f]|Â[£¥±°\xa0]")
# Excel's "CSV (Macintosh)" and "CSV (MS-DOS)", known by a currency sign that would be a letter on Windows.
_OLDER_WESTERN = (
    (rb"(?<![\w\x80-\xff])\xdb ?\d|\d ?\xdb(?![\w\x80-\xff])", "mac_roman"),
    (rb"\x9c\d", "cp850"),
)
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_WESTERN_MARKS = "€£¥¢‘’“”„«»–—…•·×°±§©®™\xa0".encode("cp1252")


def decode(data: bytes, name: str, declared: str = "") -> str:
    """The text in `data`, with "\\n" for every line end. `name` is for the error that binary data raises.

    The encoding that a file has `declared` counts only if it is not UTF-8 after all.
    """
    parts = [_text(part, declared) for part in _appended(data)]
    text = "".join(part or "" for part in parts)
    if None in parts or _is_binary(text):
        raise InputError(
            f"{name} is not text: it holds binary data, or its encoding is damaged.",
            "Save it again as UTF-8 text.",
        )
    text = _MISREAD_SIGN.sub(_as_meant, _COLOUR.sub("", text))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _appended(data: bytes) -> list[bytes]:
    """PowerShell's >> appends UTF-16 to any file, and cmd's appends single bytes."""
    first, last = data.find(b"\0") - 1, data.rfind(b"\0") + 1
    if first > 1 and data[first - 1] == ord("\n") and data.endswith(b"\r\0\n\0"):
        return [data[:first], codecs.BOM_UTF16_LE + data[first:]]
    if data.startswith(codecs.BOM_UTF16_LE) and data.endswith(b"\r\n") and data[:last].endswith(b"\n\0"):
        return [data[:last], data[last:]]
    return [data]


def _as_meant(misread: re.Match[str]) -> str:
    return _attempt(misread[0].encode("cp1252", "replace").replace(b"?", b"\x9d"), "utf-8") or misread[0]


def _text(data: bytes, declared: str) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return _attempt(data, encoding)
    if b"\0" in data and (wide := _unmarked_utf16(data)):
        return wide
    data = data.removeprefix(codecs.BOM_UTF8)
    text = _attempt(data, "utf-8")
    return text if text is not None else _patched_utf8(data) or _as_declared(data, declared) or _legacy(data)


def _as_declared(data: bytes, declared: str) -> str | None:
    try:
        encoding = codecs.lookup(declared).name
    except (LookupError, ValueError):
        return None
    # Pages that say Latin-1 are written in Windows-1252, which has the euro.
    return _attempt(data, encoding) if encoding.startswith(("cp", "mac", "iso8859-2", "gb", "big5")) else None


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _unmarked_utf16(data: bytes) -> str | None:
    """Digits, spaces and line ends put a zero in every second byte, whatever the language."""
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) < max(3 * min(even, odd), len(data) / 50):
        return None
    return _attempt(data, "utf-16-le" if odd > even else "utf-16-be")


def _patched_utf8(data: bytes) -> str | None:
    """UTF-8 into which a few Windows-1252 bytes were pasted."""
    text = data.decode("utf-8", "surrogateescape")
    stray = re.compile("[\udc80-\udcff]")
    sample = text[:_SAMPLE]
    strays = len(stray.findall(sample))
    sound = len(sample) - len(sample.encode("ascii", "ignore")) - strays
    if sound < max(2 * strays, 1):
        return None
    return stray.sub(lambda found: bytes([ord(found[0]) - 0xDC00]).decode("cp1252", "replace"), text)


def _legacy(data: bytes) -> str | None:
    # The detector misreads short Western files, so it is asked only about the others.
    western = next((encoding for sign, encoding in _OLDER_WESTERN if re.search(sign, data)), "cp1252")
    if _looks_western(data) and (text := _attempt(data, western)):
        return text
    from charset_normalizer import from_bytes

    # Markdown's marks count as noise, and at the default threshold a sound report is given up on.
    best = from_bytes(data, cp_isolation=_LEGACY, threshold=0.6).best()
    return str(best) if best else None


def _looks_western(data: bytes) -> bool:
    """Accents and symbols stand alone among ASCII letters. Other scripts come in runs of high bytes."""
    runs: list[bytes] = _HIGH_RUN.findall(data[:_SAMPLE])
    western = [run for run in runs if len(run.translate(None, _WESTERN_MARKS)) <= (len(run) < 4)]
    return sum(map(len, western)) >= 0.5 * sum(map(len, runs))


def _is_binary(text: str) -> bool:
    sample = text[:_SAMPLE]
    return len(_CONTROL.findall(sample)) > max(len(sample) / 20, 0 if "\0" in sample else 4)
