"""Every format gives the same numbers, and every public sample the right shape or refusal."""

import gzip
from pathlib import Path

import numpy as np
import pytest

ROWS = np.random.default_rng(2).integers(0, 128, size=(203, 6))
TINY_ROUNDS = {"KMEANS_ROUND_BYTES": "500"}


def write(name, rows):
    """Saves `rows` in the format that `name` stands for."""
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    kind = path.suffix[1:]
    if kind == "npy":
        np.save(path, rows)
    elif kind in ("csv", "gz"):
        np.savetxt(path, rows, fmt="%d", delimiter=",")
    elif kind.endswith("vecs"):
        length = np.int32(rows.shape[1]).tobytes()
        values = rows.astype({"fvecs": "f4", "bvecs": "u1", "ivecs": "i4"}[kind])
        path.write_bytes(b"".join(length + row.tobytes() for row in values))
    else:
        values = rows.astype({"fbin": "f4", "u8bin": "u1", "i8bin": "i1"}[kind])
        path.write_bytes(np.uint32(rows.shape).tobytes() + values.tobytes())
    return name


def result(kmeans, *args, **keywords):
    files = kmeans.fit(*args, "-k", 4, "--format", "npy", **keywords).files
    return files["centroids.npy"], files["labels.npy"]


def rows_read(kmeans, *args):
    """The values as the program sees them, by way of the labelled table."""
    kmeans.fit(*args, "-k", 1, "--write-table")
    return np.loadtxt("out/table.csv", delimiter=",", skiprows=1, ndmin=2)[:, :-1]


@pytest.fixture
def expected(kmeans):
    return result(kmeans, write("plain.npy", ROWS.astype("f8")))


@pytest.fixture
def h5py(kmeans):
    Path("probe.h5").write_bytes(b"\x89HDF\r\n\x1a\n")
    if "without HDF5" in kmeans("probe.h5", "-k", 1, status=1).error:
        pytest.skip("built without HDF5")
    return pytest.importorskip("h5py")


@pytest.mark.parametrize("kind", ["csv", "gz", "fvecs", "bvecs", "ivecs", "fbin", "u8bin", "i8bin"])
def test_every_format_gives_the_same_bytes(kmeans, expected, kind):
    assert result(kmeans, write(f"data.{kind}", ROWS)) == expected


def test_every_npy_type_order_and_version_gives_the_same_bytes(kmeans, expected):
    types = ["f2", ">f2", "f4", ">f4", ">f8", "u1", "i1", ">i2", "u2", "i4", ">u4", "i8", "u8"]
    for i, dtype in enumerate(types):
        with open("data.npy", "wb") as file:
            array = ROWS.astype(dtype).reshape(-1, 2, 1, 3).copy(order="CF"[i % 2])
            np.lib.format.write_array(file, array, version=(1 + i % 3, 0))
        assert result(kmeans, "data.npy") == expected, dtype


def test_signs_booleans_and_one_axis(kmeans):
    for values in (
        np.int8([-128, 127]),
        np.int32([-(2**31), 2**24 + 1]),
        np.array([True, False]),
    ):
        assert rows_read(kmeans, write("a.npy", values)).tolist() == [[v] for v in values.tolist()]


def test_columns_of_an_array_longer_than_one_slice(kmeans):
    rows = np.asfortranarray(np.random.default_rng(3).normal(size=(60_000, 5)))
    chosen = result(kmeans, write("wide.npy", rows), "--columns", "4-5,1")
    assert chosen == result(kmeans, write("narrow.npy", rows[:, [3, 4, 0]].copy(order="C")))


@pytest.mark.parametrize("io", ["scatter", "parallel"])
@pytest.mark.parametrize("kinds", [["npy", "bvecs", "fbin"], ["csv", "gz", "npy"]], ids=str)
def test_shards_are_one_data_set_in_natural_order(kmeans, expected, io, kinds):
    cuts = [0, 1, 50, 51, 60, 70, 80, 90, 100, 110, 120, 203]
    for i in range(11):
        write(f"shards/part-{i}.{kinds[i % 3]}", ROWS[cuts[i] : cuts[i + 1]].astype("f2"))
    write("shards/part-11.npy", ROWS[:0])
    for clutter in "_SUCCESS", ".part-0.crc", "part-12.csv":
        Path("shards", clutter).touch()
    assert result(kmeans, "shards", "--io", io, ranks=3, env=TINY_ROUNDS) == expected
    inputs = kmeans("shards", "-k", 1, "--json").json["inputs"]
    assert [file["rows"] for file in inputs] == [*np.diff(cuts), 0, 0]


def test_a_shell_pattern_is_put_in_natural_order(kmeans, expected):
    write("p2.npy", ROWS[:9])
    write("p10.npy", ROWS[9:])
    assert result(kmeans, "p10.npy", "p2.npy") == expected


def test_tables_are_joined_by_their_names(kmeans):
    Path("a.csv").write_text("x,y\n1,20\n")
    Path("b.csv").write_text("Y;X\n40;3\n")
    Path("c.csv").write_text("x,z\n1,2\n")
    assert kmeans.fit("a.csv", "b.csv", "-k", 1).centroids.tolist() == [[2, 30]]
    assert "c.csv: has a column 'z'" in kmeans("a.csv", "c.csv", "-k", 1, status=1).error


def test_a_file_of_another_width_is_named(kmeans):
    files = write("a.npy", ROWS), write("b.npy", ROWS[:, :5])
    error = kmeans(*files, "-k", 2, "--io", "parallel", ranks=2, status=1).error
    assert "b.npy: has 5 columns, but a.npy has 6" in error


def test_standard_input_takes_text_gzip_and_npy(kmeans, expected):
    text = Path(write("data.csv", ROWS)).read_bytes()
    members = gzip.compress(text[:1001]) + gzip.compress(text[1001:])
    for data in text, members, Path("plain.npy").read_bytes():
        assert result(kmeans, "-", "--write-table", stdin=data) == expected
    assert result(kmeans, "-", stdin=text, ranks=2) == expected
    assert "pipe" in kmeans("-", "-k", 2, "--io", "parallel", ranks=2, status=1).error


def test_hdf5_plain_chunked_and_compressed(kmeans, expected, h5py):
    packed = {"chunks": (16, 4), "compression": "gzip", "shuffle": True}
    for dtype, layout in ("f8", {}), (">f4", packed), ("f2", packed), ("u1", {}), (">i8", packed):
        with h5py.File("data.h5", "w") as file:
            file.create_dataset("group/rows", data=ROWS.astype(dtype), **layout)
            file["ids"] = np.arange(len(ROWS))
        assert result(kmeans, "data.h5") == expected, dtype
    assert result(kmeans, "data.h5", "--io", "parallel", ranks=3) == expected


def test_hdf5_asks_which_dataset(kmeans, h5py):
    with h5py.File("data.h5", "w") as file:
        file["train"], file["test"] = ROWS, ROWS[:5] > 60
        file.create_dataset("unwritten", (10**12, 2))
    assert "/train (203 x 6)" in kmeans("data.h5", "-k", 1, status=1).error
    assert "--dataset" in kmeans("data.h5", "-k", 1, "--dataset", "tset", status=1).error
    assert "written" in kmeans("data.h5", "-k", 1, "--dataset", "unwritten", status=1).error
    assert (rows_read(kmeans, "data.h5", "--dataset", "test") == (ROWS[:5] > 60)).all()
    Path("cut.h5").write_bytes(Path("data.h5").read_bytes()[:3000])
    assert "truncated" in kmeans("cut.h5", "-k", 1, status=1).error


@pytest.mark.parametrize(
    ("name", "cure"), [("a.parquet", "read_parquet"), ("a.xlsx", "read_excel"), ("a.npz", "unzip")]
)
def test_other_formats_get_a_conversion(kmeans, name, cure):
    Path(name).write_bytes(b"PK\x03\x04")
    assert cure in kmeans(name, "-k", 1, status=1).error


def test_public_tables_and_vectors(kmeans, shared_data):
    shapes = {
        "tables/iris.data": (150, 4),
        "tables/pendigits.tes": (3498, 17),
        "tables/winequality-red.csv": (1599, 12),
        "vectors/siftsmall_query.fvecs": (100, 128),
        **{path: np.loadtxt(path).shape for path in shared_data.glob("sipu/*")},
    }
    for name, shape in shapes.items():
        summary = kmeans(shared_data / name, "-k", 1, "--json").json
        assert (summary["rows"], summary["dimensions"]) == shape, name


def test_public_npy_files(kmeans, shared_data):
    refusals = {"complex64": "complex", "float64_scalar_corder": "scalar", "nans_inf": "row 1"}
    for path in shared_data.glob("npy/*"):
        if path.stem in refusals:
            assert refusals[path.stem] in kmeans(path, "-k", 1, status=1).error
        else:
            array = np.load(path)
            assert rows_read(kmeans, path).tolist() == array.reshape(len(array), -1).tolist()
