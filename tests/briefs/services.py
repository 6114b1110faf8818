"""A loopback server that stands in for the SEC and the feeds, and their replies in their real shapes."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from datetime import time as clock
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

GDELT = "/api/v2/doc/doc"
WIKIPEDIA = "/w/api.php"
POLYMARKET = "/public-search"
REDDIT_TOKEN = "/api/v1/access_token"
REDDIT_SEARCH = "/search"


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    trickle: bool = False

    def encoded(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: str
    at: float


NO_SUCH_KEY = Reply('<?xml version="1.0"?><Error><Code>NoSuchKey</Code></Error>', 404)


class Services(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.mirror: Path | None = None
        self.requests = []
        self.closing = threading.Event()
        self._replies = {}

    def answer(self, ending, *replies):
        """Paths with this ending get the replies in turn, and then the last one again."""
        self._replies[ending] = [each if isinstance(each, Reply) else Reply(each) for each in replies]

    def asked(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]

    def reply_to(self, path):
        for ending, replies in self._replies.items():
            if path.endswith(ending):
                return replies.pop(0) if len(replies) > 1 else replies[0]
        file = self.mirror / path.lstrip("/") if self.mirror else None
        return Reply(file.read_bytes()) if file and file.is_file() else NO_SUCH_KEY

    def settings(self):
        """Every source, pointed here."""
        urls = {f"{name}_url": self.url for name in ("sec", "gdelt", "wikipedia", "polymarket", "reddit")}
        app = {"reddit_client_id": "app-id", "reddit_client_secret": "app-secret"}
        return {**urls, **app, "rss": f"{self.url}/rss"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(address.path, dict(parse_qsl(address.query)), dict(self.headers), sent, time.time())
        self.server.requests.append(request)
        reply = self.server.reply_to(address.path)
        self.server.closing.wait(reply.delay)
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.encoded())
            while reply.trickle and not self.server.closing.wait(0.05):
                self.wfile.write(b" ")

    do_POST = do_PUT = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Services() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def article(title, day, url=None, domain="wire.example"):
    return {
        "url": url or f"https://{domain}/{title.encode().hex()[-24:]}",
        "url_mobile": "",
        "title": title,
        "seendate": f"{day:%Y%m%d}T101500Z",
        "socialimage": "",
        "domain": domain,
        "language": "English",
        "sourcecountry": "United States",
    }


def current_events(day, *lines):
    """A page that exists, and one that nobody has started."""
    content = "\n".join(["{{Current events|content=", "'''Business and economy'''", *lines, "}}"])
    page = {"ns": 100, "title": f"Portal:Current events/{day:%Y %B} {day.day}"}
    missing = {"ns": 100, "title": "Portal:Current events/2099 May 1", "missing": True}
    revisions = [{"slots": {"main": {"contentmodel": "wikitext", "content": content}}}]
    return {"batchcomplete": True, "query": {"pages": [page | {"revisions": revisions}, missing]}}


def market(question, yes=0.62, **changes):
    return {
        "question": question,
        "outcomes": '["Yes", "No"]',
        "outcomePrices": json.dumps([str(yes), str(round(1 - yes, 4))]),
        "volume": "52000.5",
        "active": True,
        "closed": False,
        "startDate": "2025-01-06T17:00:00.123Z",
        "endDate": "2030-12-31T12:00:00Z",
    } | changes


def events(*markets, more=False):
    found = {"events": [{"slug": "an-event", "closed": False, "markets": markets}]} if markets else {}
    return found | {"pagination": {"hasMore": more, "totalResults": len(markets)}}


def post(title, day, **changes):
    return {
        "id": title.encode().hex()[-8:],
        "title": title,
        "selftext": "",
        "author": "some_person",
        "subreddit": "stocks",
        "created_utc": _noon(day).timestamp(),
        "edited": False,
    } | changes


def listing(*posts, after=None):
    return {
        "kind": "Listing",
        "data": {"after": after, "children": [{"kind": "t3", "data": p} for p in posts]},
    }


def rss(*entries):
    """Each entry is a title, a day or None, and a description."""
    items = [
        f"<item><title>{title}</title><link>https://blog.example/{number}</link>"
        + (f"<pubDate>{format_datetime(_noon(day))}</pubDate>" if day else "")
        + f"<description><![CDATA[{description}]]></description></item>"
        for number, (title, day, description) in enumerate(entries)
    ]
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{"".join(items)}</channel></rss>'


def submissions(*filings, older=()):
    """Each filing is a form, a day and its items."""
    return {"filings": {"recent": filing_columns(*filings), "files": list(older)}}


def filing_columns(*filings):
    return {
        "accessionNumber": [f"0000000001-{day:%y-00%m%d}" for _, day, _ in filings],
        "form": [form for form, _, _ in filings],
        "filingDate": [str(day) for _, day, _ in filings],
        "reportDate": ["" for _ in filings],
        "items": [items for _, _, items in filings],
        "primaryDocument": [f"{form.lower()}.htm" for form, _, _ in filings],
    }


def index_page(exhibit):
    rows = [
        ("8-K", "/ix?doc=/Archives/edgar/data/1/2/8-k.htm"),
        ("EX-99.1", f"/Archives/edgar/data/1/2/{exhibit}"),
    ]
    cells = [
        f'<tr><td scope="row">1</td><td scope="row">Text</td><td scope="row"><a href="{href}">file</a></td>'
        f'<td scope="row">{kind}</td><td scope="row">9295</td></tr>'
        for kind, href in rows
    ]
    return f'<table class="tableFile" summary="Document Format Files">{"".join(cells)}</table>'


def _noon(day):
    return datetime.combine(day, clock(12), UTC)
