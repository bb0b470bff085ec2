"""Every address in these tests is that of a server which the test starts on loopback."""

import hashlib
import io
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from zipfile import ZipFile

import pooch
import pytest

from geoclass.data.download import ARCHIVES, TERMS, cache_dir, fetch_archive
from geoclass.data.sources import load_dataset


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Send at most `cut` bytes. Then hang up or, if told to `stall`, fall silent."""
        server = self.server
        server.requests += 1
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.ranges else 0
        status = 416 if start >= len(server.body) else 206 if start else server.status
        self.send_response(status)
        self.send_header("Content-Length", len(server.body[start:]))
        self.end_headers()
        server.starts.append(start)
        self.wfile.write(server.body[start:][: server.cut])
        if server.stall:
            server.done.wait()

    def log_message(self, *arguments):
        """Keep the server's log out of the captured output."""


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("ModelNet/bed/train/bed_0001.off", "OFF1 0 0\n1 2 3\n")
        archive.writestr("ModelNet/README.txt", "Some words.\n" * 25_000)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.cut, server.requests = content.getvalue(), 200, None, 0
        server.ranges, server.stall, server.starts, server.done = True, False, [], Event()
        url = f"http://127.0.0.1:{server.server_port}/ModelNet.zip"
        for name in ARCHIVES:
            monkeypatch.setitem(ARCHIVES, name, (url, hashlib.sha256(server.body).hexdigest()))
        monkeypatch.setenv("GEOCLASS_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.mark.parametrize("name", ARCHIVES)
def test_downloads_once_after_the_terms(server, capsys, name):
    dataset = load_dataset(name)
    assert (dataset.name, dataset["bed_0001"].load().vertices.tolist()) == (name, [[1, 2, 3]])
    assert capsys.readouterr().err.startswith(TERMS)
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
def test_a_failed_download_leaves_no_zip(server, setting, value, cause):
    setattr(server, setting, value)
    with pytest.raises(ValueError, match=f"could not download modelnet10.*({cause})"):
        load_dataset("modelnet10")
    assert not list((cache_dir() / "downloads").glob("*.zip"))


@pytest.mark.parametrize("stall", [False, True])
def test_a_download_that_drops_or_stalls_resumes(server, monkeypatch, stall):
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="Try again to resume"):
        patch.setattr(pooch, "HTTPDownloader", partial(pooch.HTTPDownloader, timeout=(30, 1)))
        server.cut, server.stall = 2**17, stall
        fetch_archive("modelnet10")
    size = (cache_dir() / "downloads/modelnet10.partial").stat().st_size
    server.cut, server.stall = None, False
    assert fetch_archive("modelnet10").read_bytes() == server.body
    assert server.starts[-1] == max(size - 1, 0)


def leave(content):
    (path := cache_dir() / "downloads/modelnet10.partial").parent.mkdir()
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("size", [999, None])
def test_what_a_killed_download_left_is_used(server, size, ranges):
    left, server.ranges = leave(kept := server.body[:size]), ranges
    assert fetch_archive("modelnet10").read_bytes() == server.body
    assert server.starts == [len(kept) - 1 if ranges else 0] and not left.exists()


def test_a_damaged_start_is_thrown_away(server):
    leave(bytes(999))
    with pytest.raises(ValueError, match="SHA256"):
        fetch_archive("modelnet10")
    assert fetch_archive("modelnet10").read_bytes() == server.body


def test_several_readers_share_one_download(server):
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(fetch_archive, ["modelnet10"] * 3))) == 1
    assert server.requests == 1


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
