"""Every address in these tests is that of a server which the test starts on loopback."""

import hashlib
import io
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from zipfile import ZipFile

import pooch
import pytest

from geoclass.data.download import ARCHIVES, TERMS, cache_dir
from geoclass.data.sources import load_dataset


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(self.server.body))
        self.end_headers()
        self.wfile.write(self.server.body[: self.server.cut])

    def log_message(self, *arguments):
        """Keep the server's log out of the captured output."""


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("ModelNet/bed/train/bed_0001.off", "OFF1 0 0\n1 2 3\n")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.cut, server.requests = content.getvalue(), 200, None, 0
        url = f"http://127.0.0.1:{server.server_port}/ModelNet.zip"
        for name in ARCHIVES:
            monkeypatch.setitem(ARCHIVES, name, (url, hashlib.sha256(server.body).hexdigest()))
        monkeypatch.setenv("GEOCLASS_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", ARCHIVES)
def test_downloads_once_after_the_terms(server, capsys, name):
    dataset = load_dataset(name)
    assert (dataset.name, dataset["bed_0001"].load().vertices.tolist()) == (name, [[1, 2, 3]])
    printed = capsys.readouterr().err
    assert printed.index(TERMS) < printed.index("100%")
    assert load_dataset(name).fingerprint == dataset.fingerprint
    assert (server.requests, capsys.readouterr()) == (1, ("", ""))


def test_a_damaged_copy_is_downloaded_again(server):
    load_dataset("modelnet10")
    (cache_dir() / "downloads" / "modelnet10.zip").write_bytes(b"damaged")
    assert (len(load_dataset("modelnet10")), server.requests) == (1, 2)


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [("body", b"other", "SHA256"), ("status", 404, "404"), ("cut", 20, "IncompleteRead|SHA256")],
)
def test_a_failed_download_leaves_nothing_behind(server, setting, value, cause):
    setattr(server, setting, value)
    with pytest.raises(ValueError, match=f"(?s)could not download modelnet10.*({cause})"):
        load_dataset("modelnet10")
    assert not list((cache_dir() / "downloads").iterdir())


def test_with_the_server_down_only_the_cache_serves(server):
    load_dataset("modelnet10")
    server.shutdown()
    server.server_close()
    assert len(load_dataset("modelnet10")) == 1
    with pytest.raises(ValueError, match=r"modelnet40.*zip or folder.*GEOCLASS_DATA"):
        load_dataset("modelnet40")


def test_cache_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("GEOCLASS_CACHE", "~/elsewhere")
    assert cache_dir() == tmp_path / "elsewhere"
    monkeypatch.delenv("GEOCLASS_CACHE")
    assert cache_dir() == pooch.os_cache("geoclass")
