"""Point tables as programs and people write them, and tables that must be refused."""

import io
import itertools
import random

import numpy as np
import pandas as pd
import pytest

from geoclass import read_shape
from geoclass.data import limits, table
from geoclass.data.obj import parse_obj
from geoclass.data.off import parse_off
from geoclass.data.table import parse_table

POINTS = np.random.default_rng(0).normal(size=(30, 3)) * [1, 1e-5, 1e4]
FRAME = pd.DataFrame(POINTS, columns=list("xyz"))
NAMED = FRAME.assign(name=[f"point {i}, é" for i in range(30)], id=range(7, 67, 2), red=255)


def text_of(row="{x},{y},{z}", above="", below="", mark=".", points=POINTS):
    cells = [[repr(value).replace(".", mark) for value in point] for point in points.tolist()]
    rows = [row.format(i=i, x=x, y=y, z=z) + "\n" for i, (x, y, z) in enumerate(cells)]
    return above + "".join(rows) + below


def saved(array=POINTS, **options):
    np.savetxt(file := io.StringIO(), array, **options)
    return file.getvalue()


SPACED = "{x} {y} {z}"
SAME = {
    "padded": text_of("  {x:>25} {y:>25} {z:>25}  "),
    "comma and space": text_of("{x}, {y},\t{z}"),
    "tabs that align": text_of("{x}\t\t{y}\t{z}").replace("\t\t", "\t", 25),
    "tabs that align a header": text_of("{z}\t{y}\t{x}", "Z\t\tY\t\tX\n"),
    "quoted decimal commas": text_of('"{x}","{y}","{z}"', mark=","),
    "all quoted": NAMED.to_csv(quoting=1),
    "units": text_of("{z};{x};{y}", '"Z (mm)";"X (mm)";"Y (mm)"\n', mark=","),
    "units between spaces": text_of("{z} {x} {y}", "Z [m] X [m] Y [m]\n"),
    "units as suffixes": text_of("{z},{x},{y}", "z_mm,x_mm,y_mm\n"),
    "a row of units": text_of(above="X,Y,Z\n[mm],[mm],[mm]\n"),
    "longer names": text_of("0,{y},{x},{z}", "Normal X,Position Y,Position X,Position Z\n"),
    "CloudCompare": text_of("{x},{y},{z},9,9,9", "//X,Y,Z,R,G,B\n30\n"),
    "ParaView": text_of("1,{x},{y},{z}", '"Normals:0","Points:0","Points:1","Points:2"\n'),
    "savetxt": saved(POINTS[:, ::-1], header="Chair\nz y x"),
    "savetxt with commas": saved(POINTS[:, ::-1], header="z y x", delimiter=","),
    "savetxt with a label": saved(POINTS[:, ::-1], header="Columns: z, y, x", footer="The end"),
    "pandas": FRAME.to_csv(),
    "pandas with tabs": FRAME.to_csv(sep="\t"),
    "pandas with spaces": NAMED.to_csv(sep=" "),
    "pandas twice": text_of("{i},{i},{x},{y},{z}", ",Unnamed: 0,x,y,z\n"),
    "pandas without names": pd.DataFrame(POINTS).to_csv(),
    "pandas without names or index": pd.DataFrame(POINTS).to_csv(index=False),
    "R": text_of('"{i}" {x} {y} {z}', '"x" "y" "z"\n'),
    "id and name first": NAMED[["id", "name", "z", "red", "x", "y"]].to_csv(index=False),
    "names but no header": text_of("P{i} {x} {y} {z}"),
    "rows commented out": text_of("{i},{x},{y},{z}\n#5,1,2,3\n#,1,2,3", "id,x,y,z\n"),
    "R without names": text_of('"{i}",{x},{y},{z}', '"","V1","V2","V3"\n'),
    "colours without names": text_of(SPACED + " 255 0 0", "# x y z\n"),
    "dates as names": text_of("05.01.2026 " + SPACED),
    "a title that counts": text_of(SPACED, "30 random points\n"),
    "MATLAB without names": text_of(above="Var1,Var2,Var3\n"),
    "a title of three clauses": text_of(above="My chair, scanned today, at home\n"),
    "a rule": text_of(SPACED, "'x' 'y' 'z'\n---- ---- ----\n"),
    "a molecule": text_of("C {x} {y} {z}", "30\nBenzene at 300 K\n"),
    "a count": text_of(SPACED, "30\n"),
    "a title of three words": text_of(SPACED, "My chair scan\n\n"),
    "a title with numbers": text_of(SPACED, "2026 scan\nScan 3 of 12\n2026-05-01 12:00\n"),
    "a title with the axes": text_of(SPACED, "The x y z of a chair\n"),
    "a title with the numbers of a point": text_of(above="Origin,0,0,0\nx,y,z\n"),
    "a title with a comma": text_of(above='"Chair, oak",,\n,,\n'),
    "many comments": text_of(SPACED + " # a point", "# 1 2 3\n" * 200, "// 4 5 6\n"),
    "sep": text_of("{x};{y};{z}", "sep=;\nx;y;z\n", mark=","),
    "from column B": text_of(",{x},{y},{z}", ",,,\n,x,y,z\n"),
    "trailing separators": text_of("{x};{y};{z};", "x;y;z\n").replace(";\n", "\n", 7),
    "empty rows": text_of("{x},{y},{z}\n,,\n \n", "\n,,\n", ',,\n"","",""'),
    "normals": text_of(SPACED + " 0.0 nan 1.0"),
    "colours": text_of("{x},{y},{z},#ff0000,255"),
    "some notes": text_of("{x},{y},{z},", "x,y,z,note\n").replace(",\n", ',"a, b"\n', 3),
    "a stray quote": text_of('{x},{y},{z},"a'),
    "no last line break": text_of().rstrip(),
}


@pytest.mark.parametrize("name", SAME)
def test_a_table_gives_the_points_of_the_clean_file(name):
    np.testing.assert_array_equal(parse_table(SAME[name].encode()).vertices, POINTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("suffix", [".xyz", ".CSV", ".txt"])
def test_every_dialect_in_every_encoding(encoding, suffix, tmp_path):
    dialects = [",.", ";,", ";.", "\t,", "\t.", " ,", " ."]
    for (separator, mark), end in itertools.product(dialects, ["\n", "\r\n", "\r"]):
        for header in ("", f"Chaise à bras\nX (µm){separator}Y (µm){separator}Z (µm)\n"):
            text = text_of(SPACED.replace(" ", separator), header, mark=mark).replace("\n", end)
            (path := tmp_path / f"a{suffix}").write_bytes(text.encode(encoding))
            shape = read_shape(path)
            assert np.array_equal(shape.vertices, POINTS) and shape.faces.shape == (0, 3)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("1 2 3", [[1, 2, 3]]),
        ("0,1,2\n3,4,5", [[0, 1, 2], [3, 4, 5]]),
        ("1 2 3 255 0 0\n4 5 6 255 0 0", [[1, 2, 3], [4, 5, 6]]),
        ("x,y,z,r\n0,2,3,9\n1,5,6,9", [[0, 2, 3], [1, 5, 6]]),
        ("x,y,z\n0,1,2\n7,4,5", [[0, 1, 2], [7, 4, 5]]),
        ("0 2 3 255 0 0\n1 5 6 255 0 0\n2 5 6 0 0 0", [[0, 2, 3], [1, 5, 6], [2, 5, 6]]),
        ("7,2,3,255,0,0\n4,5,6,255,0,0", [[7, 2, 3], [4, 5, 6]]),
        ("7,2,3,120,9,33\n4,5,6,17,0,8", [[7, 2, 3], [4, 5, 6]]),
        ("7,2,3,1\n4,5,6,0", [[7, 2, 3], [4, 5, 6]]),
        ("320 240 1.234\n321\t240\t100.250", [[320, 240, 1.234], [321, 240, 100.25]]),
        ("320\t240\t1.234", [[320, 240, 1.234]]),
        ("1,125;2;3", [[1.125, 2, 3]]),
        ("1,125\t2,250\t300,000", [[1.125, 2.25, 300]]),
        ("1,500 200,500 300,5", [[1.5, 200.5, 300.5]]),
        ("1.25 2.25 3.25\n+1. .5 3E2", [[1.25, 2.25, 3.25], [1, 0.5, 300]]),
        ("1.250 2.250 3.250\n0 0 0", [[1.25, 2.25, 3.25], [0, 0, 0]]),
    ],
)
def test_small_tables(text, points):
    assert parse_table(text.encode()).vertices.tolist() == points


FIXED = saved(fmt="%.6f")
REFUSED = [
    ("1,234.5;2,345.6;3.5\n", "line 1: its x '1,234.5' has thousands separators"),
    ("x;y;z\n1.234,5;2,5;3,5\n", "line 2.*thousands"),
    ("1 234,5\t2 345,6\t3 456,7\n", "thousands"),
    ('"1,234",987,12\n', "thousands"),
    ("1,234\t987\t12\n", "thousands"),
    ("1.234;987;12\n", "thousands"),
    ("1,234\t987.5\t12\n", "thousands"),
    ("987.5,2.5,3.5\n1,234.5,2.5,3.5\n", "line 2 has 4 columns.*thousands"),
    ("1,234.5,2,345.5,3,456.5\n2,234.5,2,345.5,3,456.5\n", "index|thousands"),
    ("1,234.5,2,345.5,3,456.5\n1,334.5,2,345.5,3,456.5\n", "index|thousands"),
    (saved(fmt="%.2f", delimiter=",").replace(".", ","), "decimal commas"),
    ("x,y,z\n1,5,2,5,3,5\n", "line 2 has 6 columns.*decimal"),
    (text_of("{i},{x},{y},{z}"), "first column may be an index"),
    (text_of("{i}7 {x} {y} 0"), "first column may be an index"),
    (text_of("6 {x} {y} {z}"), "first column may be an index or a label"),
    (saved(np.c_[range(30), np.ones((30, 3))]), "first column may be an index"),
    (text_of("{x},{y}"), "two columns"),
    (text_of("{x};{y}", "x;y\n", mark=","), "two columns"),
    (text_of("P{i} {x} {y}"), "two columns"),
    (text_of(above="a,b,c\n"), "header 'a,b,c' does not name x, y and z"),
    (text_of(above="x,y,intensity\n"), "does not name"),
    (text_of(SPACED, "# r theta phi\n"), "does not name"),
    (text_of(SPACED, "x y intensity\nmm mm mm\n"), "does not name"),
    (text_of("{x},{y},{z},1", "x,y,z,X\n"), "x more than once"),
    (text_of(above="x (mm),y (mm),z (m)\n"), "different units"),
    (text_of(above="id,x,y,z\n"), "line 2 has 3 columns, but the header names 4"),
    (text_of(SPACED, "31\n"), "promises 31 points, but it has 30: it may be truncated"),
    (text_of(SPACED, "29\n"), "promises 29"),
    (text_of(above="1.5,2.5\n"), "line 1 is short"),
    (text_of(above="abc,2.5,3.5\n"), "line 1: its x 'abc' is not a number"),
    (text_of(SPACED, "-0.7x 2.5\n"), "line 1 is short"),
    (text_of(above="1;2;3\n"), "line 1 is short"),
    (text_of(above="x,y,z\n\nn/a,n/a,n/a\n"), "line 3: its x 'n/a'"),
    (text_of(above="nan,nan,nan\n"), "line 1.*NaN"),
    (text_of(below="1,2\n"), "line 31 is short"),
    (text_of(below="1,,3\n"), "line 31: its y is missing"),
    (text_of("{x}\t{y}\t{z}\t1", below="1\t\t3\t1\n"), "line 31: its y is missing"),
    (text_of(SPACED + " 0 0 1", below="1 3 0 0 1\n"), "line 31 is short"),
    (text_of(below="1,2,1e999\n"), "line 31.*infinite"),
    (text_of(below="#N/A,#N/A,#N/A\n"), "line 31.*not a number"),
    (text_of(below="#DIV/0!,2,3\n"), "line 31.*not a number"),
    (text_of(below="x,y,z\n"), "line 31.*not a number"),
    (text_of(below="1_0,2,3\n"), "line 31.*not a number"),
    (text_of(below="\0" * 9), "line 31 holds binary data"),
    (text_of("{z},{y},{x}")[:-10], "truncated.* line 30 "),
    (FIXED[:-2], "truncated.* line 30 "),
    (saved()[:-5], "truncated.* line 30 "),
    ("0,1,2\n7,4,5\n", "a point, or the names that pandas gives"),
    ("0 1 2\n0.5 1.5 2.5\n", "a point, or the names that pandas gives"),
    ("1,5,2,25,3,125\n", "decimal commas"),
    ("7,1,3,05\n4,2,3,15\n", "decimal commas"),
    (text_of("({x}, {y}, {z}, 255, 0, 0)"), "line 1: its x .* is not a number"),
    (text_of("−{i}.5 {y} {z} 1"), "line 1: its x .* is not a number"),
    ("1 " * 9000, "line 1 is too long"),
    ("OFF\n1 0 0\n1 2 3\n", "suffix"),
    ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "suffix"),
    ("", "empty"),
    ("\n,,\n", "no points"),
    ("x,y,z\n", "no points"),
    ("Read me, please.\n", "no points"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_damaged_or_ambiguous_table_is_refused_with_its_cause(text, cause, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(text.encode())
    with pytest.raises(ValueError, match=rf"a\.csv: .*({cause})"):
        read_shape(path)


@pytest.mark.parametrize(
    "write", [repr, "{:g}".format, "{:.6f}".format, lambda v: f"{round(v, 3)}"]
)
def test_a_last_number_that_is_short_by_chance_is_no_cut(write):
    rng = np.random.default_rng(0)
    for n, z in itertools.product([2, 5, 12, 40], [1.0, 0.5, 0.12, 0.125]):
        points = [*rng.uniform(0.1, 1, (n, 3)).tolist(), [rng.random(), rng.random(), z]]
        rows = [" ".join(map(write, point)) for point in points]
        for parse, text in [
            (parse_table, "\n".join(rows)),
            (parse_obj, "v " + "\nv ".join(rows)),
            (parse_off, "\n".join([f"OFF {n + 1} 0 0", *rows])),
        ]:
            np.testing.assert_array_equal(parse(text.encode()).vertices, np.loadtxt(rows))


def test_lines_are_numbered_across_blocks(monkeypatch):
    monkeypatch.setattr(table, "_BLOCK", 200)
    text = text_of("{x},{y},{z}\n", "x,y,z\n").replace("\n", "\r\n")
    np.testing.assert_array_equal(parse_table(text.encode()).vertices, POINTS)
    with pytest.raises(ValueError, match="line 62 is short"):
        parse_table(text.encode() + b"1,2")


@pytest.mark.parametrize("n", [11, 5000])
def test_too_many_points_are_refused(n, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "points", 10)
    with pytest.raises(ValueError, match=f"too large: {n:,} points"):
        parse_table(b"1 2 3\n" * n)


def fuzz(seed):
    """Write a table in a random dialect, read it back, and then damage it."""
    rng = random.Random(seed)
    n, digits = rng.choice([1, 2, 5, 20]), rng.choice([1, 2, 6, 17])
    points = (np.random.default_rng(seed).normal(size=(n, 3)) * rng.choice([1, 900])).round(digits)
    separator, mark = rng.choice([",.", ";,", ";.", "\t,", "\t.", " ,", " ."])
    names = [*"xyz", *rng.choice([[], ["i"], ["0.5", "1", "255"]])]
    above = rng.choice(["", "Chair scan\n", "# 1 2 3\n", f"{n}\n"])
    if rng.random() < 0.5:
        rng.shuffle(names)
        above += separator.join(s.upper() if s in "xyz" else f"c{s}" for s in names) + "\n"
    row = separator.join(f"{{{s}}}" if s in "xyzi" else s.replace(".", mark) for s in names)
    row += rng.choice(["", separator, "\n", "\n" + 2 * separator])
    content = text_of(row, above, mark=mark, points=points).encode()
    try:
        assert np.array_equal(parse_table(content).vertices, points)
    except ValueError as error:
        assert (points[:, 0] % 1 == 0).all() and "may be an index" in str(error)

    at = rng.randrange(len(above), len(content))
    junk = rng.choice([b"", b"\xff", rng.randbytes(2), *(c.encode() for c in ',;\t "x.-\n')])
    try:
        found = parse_table(content[:at] + junk + content[at + rng.randrange(3) :]).vertices
    except ValueError as error:
        assert type(error) is ValueError and "\n" not in str(error)
    else:  # The damage may change a number, but it loses no row and shifts no other.
        kept = {tuple(point) for point in found.tolist()}
        assert n < 5 or sum(tuple(point) not in kept for point in points.tolist()) <= 2
        assert n < 5 or len(found) >= n or set(junk) & set(b'#%"')  # These can enclose a row.


def test_fuzzed_tables():
    for seed in range(500):
        fuzz(seed)
