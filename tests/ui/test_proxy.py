"""The shared app in Chromium, behind nginx with TLS on loopback, set up as the manual says."""

import io
import os
import shutil
import socket
import subprocess
import zipfile
from contextlib import contextmanager, suppress

import docx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import skip_without
from tests.deployment.running import eventually
from tests.manual.pages import ROOT, blocks
from tests.ui.running import running_app
from tests.ui.test_browser import PATIENCE_MS, TEASER, Tab, server  # noqa: F401
from tieout.ui.access import Access

NAME = "desk.example.com"
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
_AROUND_THE_SITE = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
    include site.conf;
}
"""


@contextmanager
def reserved_port():
    """Bound and not listening: nginx can share it, and no other server is given it."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def nginx_before(app, folder, port):
    [site] = [block.text for block in blocks(ROOT / "docs/deployment.md") if block.language == "nginx"]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("http://127.0.0.1:4280", app)
    (folder / "site.conf").write_text(site.replace("/etc/ssl", str(folder)))
    (folder / "nginx.conf").write_text(_AROUND_THE_SITE)
    certify = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout desk.key -out desk.crt"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)

    def listening():
        assert nginx.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually(listening)
            yield f"https://{NAME}:{port}"
        finally:
            nginx.terminate()


def heavy_teaser():
    """Past the 1 MB that nginx takes by default, as a file with photographs is."""
    document, file = docx.Document(), io.BytesIO()
    for line in TEASER.format("Proxy Quay Ltd", 14, "An office").split("\n\n"):
        document.add_paragraph(line)
    document.save(file)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("word/media/image1.jpeg", os.urandom(3_000_000))
    return file.getvalue()


@pytest.mark.usefixtures("prefect_server", "encoder_weights")
def test_a_colleague_signs_in_opens_a_deal_and_signs_out_over_tls(server, tmp_path, monkeypatch):  # noqa: F811
    if not (NGINX and shutil.which("chromium")):
        skip_without("nginx and Chromium")
    monkeypatch.setenv("TIEOUT_APP_PASSWORD", "a-long-phrase")
    monkeypatch.setenv("TIEOUT_APP_HOSTS", NAME)
    expect.set_options(timeout=PATIENCE_MS)
    with (
        running_app(server.url, tmp_path / "out", Access.from_settings({"port": "0"})) as app,
        reserved_port() as port,
        nginx_before(app, tmp_path, port) as url,
        sync_playwright() as playwright,
    ):
        names = f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[names])
        page, asked = browser.new_page(ignore_https_errors=True), []
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda request: asked.append(request.url))
        tab = Tab(page)

        assert page.goto(url).status == 401
        page.get_by_label("Password").fill("a-long-phrase")
        tab.button("Sign in").click()
        tab.open_deal(Teaser=("teaser.docx", heavy_teaser()))
        tab.proceed()

        expect(tab.answer).to_contain_text("EUR 14 million")
        assert [(each["secure"], each["httpOnly"]) for each in page.context.cookies()] == [(True, True)]
        page.goto(f"{url}/strategy/")
        assert page.url == f"{url}/strategy"
        tab.button("Sign out").click()
        expect(page.get_by_label("Password")).to_be_visible()
        assert [address for address in asked if not address.startswith(url)] == []
