"""A saved e-mail, or the single-file web page that Word, a browser or a wiki packs in the same way."""

import email
import email.policy

from tieout.documents import web
from tieout.documents.encoding import decode
from tieout.documents.formats import refusing_damage
from tieout.documents.reading import Reading


def read(data: bytes, reading: Reading) -> str:
    with refusing_damage(reading.name, ValueError, LookupError, AttributeError, RecursionError):
        message = email.message_from_bytes(data.lstrip(), policy=email.policy.default)
        body = message.get_body(("html", "plain"))
        attached = [part.get_filename() or "?" for part in message.walk() if part.is_attachment()]
        content = body and body.get_payload(decode=True)
    if attached:
        reading.warn(f"attachments are not read ({ascii(attached)[1:-1]}). Save and pass them.")
    if body is None or not isinstance(content, bytes):
        return ""
    text = decode(content, reading.name, body.get_content_charset() or "")
    return web.from_text(text, reading) if body.get_content_subtype() == "html" else text
