import os
import pickle
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from unicodedata import normalize
from unittest import mock
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipFile, ZipInfo

import numpy as np
import psutil
import pytest

from geoclass.data.limits import LIMITS
from geoclass.data.sources import load_dataset


def dot(x):
    return f"OFF\n1 0 0\n{x} 0 0\n"


FILES = {
    "bed/test/bed_0002.off": dot(1),
    "bed/train/bed_0001.off": dot(2),
    "night_stand/Train/night_stand_0001.OFF": dot(3) + "#" * 100_000,
}
JUNK = ["README.txt", "bed/train/.DS_Store", "bed/train/._bed_0001.off"]
JUNK += ["__MACOSX/bed/train/x.off", ".trash/train/x.off", "bed/train/Thumbs.db"]
JUNK += ["bed/desktop.ini", ".ipynb_checkpoints/x.off", "bed/train/.ipynb_checkpoints/x.txt"]
JUNK += ["$RECYCLE.BIN/x.off", "LICENSE.txt", "bed/train/ReadMe_en.txt", "docs/en/a/README.txt"]
JUNK += ["labels.csv", "bed/labels.csv", "bed/train/labels.npy", "shape_names.txt"]
POINTS = "x,y,z\n1,2,3\n4,5,6\n"

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def write_folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(text.encode())
    return path


def write_zip(path, files):
    with ZipFile(path := path.with_suffix(".zip"), "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.fixture(params=[write_folder, write_zip])
def load(request, tmp_path):
    return lambda files: load_dataset(request.param(tmp_path / "Shapes", files))


@pytest.mark.parametrize("root", ["", "ModelNet10/", "mes données/test/v 2/"])
def test_objects_are_found_among_junk(load, root):
    files = FILES | dict.fromkeys(JUNK, "junk")
    dataset = load({root + name: text for name, text in files.items()})
    assert dataset.name == "shapes"
    items = pickle.loads(pickle.dumps(dataset.items))
    assert [(i.name, i.label, i.split, i.load().vertices[0, 0]) for i in items] == [
        ("bed_0001", "bed", "train", 2),
        ("bed_0002", "bed", "test", 1),
        ("night_stand_0001", "night_stand", "train", 3),
    ]


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_a_zip_equals_its_folder(tmp_path, separator):
    members = {f"top/{name}".replace("/", separator): text for name, text in FILES.items()}
    zipped = load_dataset(write_zip(tmp_path / "a", members))
    unpacked = load_dataset(write_folder(tmp_path / "b", FILES))
    assert (zipped.items, zipped.fingerprint) == (unpacked.items, unpacked.fingerprint)
    assert zipped["bed_0001"].load().vertices[0, 0] == 2


def test_an_edit_changes_one_digest_and_is_read(load):
    before = load(FILES)
    before["bed_0001"].load()
    after = load(FILES | {"bed/train/bed_0001.off": dot(7), "README.txt": ""})
    assert [a.digest == b.digest for a, b in zip(before, after, strict=True)] == [False, True, True]
    assert after["bed_0001"].load().vertices[0, 0] == 7


def test_shared_stems_get_distinct_names(load):
    files = ["bed/test/1.off", "bed/train/1.off", "sofa/train/1.off", "sofa/train/2.off"]
    dataset = load({file: dot(x) for x, file in enumerate(files)})
    found = {item.name: item.load().vertices[0, 0] for item in dataset}
    assert found == {"bed-test-1": 0, "bed-train-1": 1, "sofa-train-1": 2, "2": 3}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["1.off", "bed/1.docx"], r"no files in the layout <class>/<train\|test>"),
        (["bed/train/1.off", "bed/val/2.off"], r"2\.off does not fit the layout"),
        (["bed/1.off", "sofa/old/2.off"], r"2\.off does not fit the layout"),
        (["train/1.off", "Test/2.off"], "train and test where classes belong"),
        (["a/bed/train/1.off", "b/bed/train/2.off"], "more than one data set"),
    ],
)
def test_other_layouts_are_refused(load, files, cause):
    with pytest.raises(ValueError, match=cause):
        load(dict.fromkeys(files, dot(0)))


@pytest.mark.parametrize("root", ["", "Mes formes/"])
def test_class_folders_need_no_splits_and_may_mix_formats(load, root):
    files = {"bed/a.off": dot(1), "bed/a.OBJ": "v 2 0 0\n", "sofa é/b.obj": "v 3 0 0\n"}
    files |= dict.fromkeys(["bed/a.mtl", "bed/._a.obj", "__MACOSX/bed/a.obj"], "junk")
    dataset = load({root + name: text for name, text in files.items()})
    assert [(i.name, i.label, i.split, i.load().vertices[0, 0]) for i in dataset] == [
        ("bed-train-a.OBJ", "bed", "train", 2),
        ("bed-train-a.off", "bed", "train", 1),
        ("b", "sofa é", "train", 3),
    ]


def test_the_splits_may_enclose_the_classes(load):
    dataset = load({"train/bed/1.off": dot(1), "Test/Bed/2.off": dot(2)})
    assert [(i.name, i.label, i.split) for i in dataset] == [
        ("1", "bed", "train"),
        ("2", "bed", "test"),
    ]


def test_a_bad_mesh_is_named_when_loaded(load):
    dataset = load({"bed/train/cut.off": "OFF\n2 0 0\n0 0 0\n"})
    with pytest.raises(ValueError, match=r"Shapes.*cut\.off: the file is truncated"):
        dataset["cut"].load()


def test_a_zip_is_opened_once_and_not_extracted(tmp_path):
    path = write_zip(tmp_path / "a", {f"bed/train/{x:02}.off": dot(x) for x in range(50)})
    with mock.patch("geoclass.data.files.ZipFile", wraps=ZipFile) as opened:
        dataset = load_dataset(path)
        dataset["00"].load()
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lambda i: i.load().vertices[0, 0], dataset)) == list(range(50))
    assert opened.call_count == 1
    assert list(tmp_path.iterdir()) == [path]
    assert str(path) not in [file.path for file in psutil.Process().open_files()]


def test_damaged_zips_are_named(tmp_path):
    with ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("bed/train/x.off", dot(12345))
    path.write_bytes(path.read_bytes().replace(b"12345", b"12346"))
    with pytest.raises(ValueError, match=r"x\.off: it cannot be unzipped: Bad CRC"):
        load_dataset(path)["x"].load()
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match=r"a\.zip is not a zip, or is damaged"):
        load_dataset(path)


def listing(dataset):
    return [(item.name, item.label, item.split) for item in dataset]


def test_the_fingerprint_is_that_of_the_stored_records(load):
    assert load(FILES | dict.fromkeys(JUNK, "junk")).fingerprint == "847c786eebf3d115"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_are_spelt_in_one_way(load, form):
    dataset = load({normalize(form, "canapé/TEST/élégant.off"): dot(1)})
    assert listing(dataset) == [("\xe9l\xe9gant", "canap\xe9", "test")]
    assert dataset.items[0].load().vertices[0, 0] == 1


@pytest.mark.parametrize("encoding", ["utf-8", "cp850", "a second name"])
def test_a_zip_need_not_say_how_its_names_are_encoded(tmp_path, encoding):
    name = "椅子/pé.off" if encoding == "a second name" else "sofá/mão.off"
    raw = name.encode("gbk" if encoding == "a second name" else encoding)
    entry = ZipInfo("x" * len(raw))
    if encoding == "a second name":
        field = struct.pack("<BL", 1, zlib.crc32(raw)) + name.encode()
        entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr(entry, dot(1))
    path.write_bytes(path.read_bytes().replace(b"x" * len(raw), raw))
    zipped, unpacked = map(load_dataset, (path, write_folder(tmp_path / "b", {name: dot(1)})))
    assert (listing(zipped), zipped.fingerprint) == (listing(unpacked), unpacked.fingerprint)
    assert zipped.items[0].load().vertices[0, 0] == 1


@pytest.mark.parametrize("start", ["../", "../../top/", "/", "/home/top/", "C:\\top\\", "./"])
def test_a_start_that_all_entries_share_is_an_enclosing_folder(tmp_path, start):
    path = write_zip(tmp_path / "a", {start + name: text for name, text in FILES.items()})
    assert [item.load().vertices[0, 0] for item in load_dataset(path)] == [2, 1, 3]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("entry", ["../x.off", "/bed/x.off", "bed/../../x.off", "..\\bed\\x.off"])
def test_an_entry_that_leads_outside_is_refused(tmp_path, entry):
    with pytest.raises(ValueError, match=r"leads outside it: .*x\.off"):
        load_dataset(write_zip(tmp_path / "a", FILES | {entry: dot(0)}))


def test_a_repeated_entry_counts_once_if_it_is_the_same(tmp_path):
    twins = {"bed/a.off": dot(1), "./bed/a.off": dot(1)}
    assert len(load_dataset(write_zip(tmp_path / "a", twins))) == 1
    with pytest.raises(ValueError, match=r"two different files named bed/a\.off"):
        load_dataset(write_zip(tmp_path / "b", twins | {"./bed/a.off": dot(2)}))


def test_an_encrypted_entry_is_named(tmp_path):
    with ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("bed/x.off", dot(1))
        archive.getinfo("bed/x.off").flag_bits |= 1
    with pytest.raises(ValueError, match=r"x\.off: it is encrypted"):
        load_dataset(path)["x"].load()


def test_a_file_past_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 1000)
    with pytest.raises(ValueError, match=r"night_stand_0001\.OFF: it is too large"):
        load(FILES)["night_stand_0001"].load()


@pytest.mark.filterwarnings("ignore:left out")
@pytest.mark.parametrize("compression", [ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA])
def test_a_damaged_zip_gives_the_right_shapes_or_a_value_error(tmp_path, compression):
    with ZipFile(path := tmp_path / "a.zip", "w", compression) as archive:
        archive.writestr("lit é/x.off", dot(7))
    whole, rng, refused = path.read_bytes(), np.random.default_rng(0), 0
    for i in range(len(whole)):
        damaged = tmp_path / f"{i}.zip"
        damaged.write_bytes(whole[:i] + rng.bytes(1) + whole[i + 1 :])
        try:
            assert [item.load().vertices[0, 0] for item in load_dataset(damaged)] == [7]
        except ValueError as error:
            refused += 1
            assert damaged.name in str(error) and "\n" not in str(error)
    assert refused > 20


def test_point_tables_are_objects_and_so_are_their_broken_fellows(load):
    tables = {"bed/a.csv": POINTS, "sofa/empty.csv": "", "sofa/b.xyz": "?", "sofa/labels.csv": "a"}
    assert [item.name for item in load(tables)] == ["a", "b", "empty"]


def test_notes_among_tables_are_known_by_their_names_and_their_lack_of_points(load):
    files = {"bed/a.txt": POINTS, "bed/notebook.txt": POINTS, "bed/Notes on scans.txt": "In May."}
    with pytest.warns(UserWarning, match="left out .*: bed/Notes on scans.txt$"):
        assert [item.name for item in load(files)] == ["a", "notebook"]


def test_an_array_may_be_a_batch_of_one_cloud(tmp_path):
    np.save(write_folder(tmp_path / "a", FILES) / "bed/test/batch.npy", np.ones((1, 20, 3)))
    assert load_dataset(tmp_path / "a")["batch"].load().vertices.shape == (20, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", [POINTS, "Scan 1\n\nX;Y;Z\n1,5;2;-3e2\n4;5;6", "1 2 nan\n4 5"])
def test_a_lone_table_among_meshes_is_an_object(tmp_path, text, encoding):
    folder = write_folder(tmp_path / "a", FILES)
    (folder / "bed/test/scan.txt").write_text(text, encoding)
    np.save(folder / "bed/test/array.npy", np.eye(3))
    assert {"scan", "array"} < {item.name for item in load_dataset(folder)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bed/train/labels.csv", POINTS),
        ("bed/train/about.txt", "Scanned in 2020, at 3 m and from 8 sides.\n"),
        ("bed/train/bed_0001.txt", POINTS),
        ("loose.csv", POINTS),
        ("loose.off", dot(1)),
    ],
)
def test_what_might_be_an_object_is_not_left_out_in_silence(load, name, text):
    plain = load(FILES)
    with pytest.warns(UserWarning, match=f"left out .*: {name}"):
        assert load(FILES | {name: text}).fingerprint == plain.fingerprint


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_link_in_a_circle_is_skipped_and_a_broken_one_is_a_bad_file(tmp_path):
    folder = write_folder(tmp_path / "a", FILES)
    (folder / "bed/train/up").symlink_to(folder)
    (folder / "bed/train/gone.off").symlink_to(tmp_path / "nothing")
    dataset = load_dataset(folder)
    assert len(dataset) == 4
    with pytest.raises(ValueError, match=r"gone\.off"):
        dataset["gone"].load()
