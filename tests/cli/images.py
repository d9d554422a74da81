"""Making and reading image files for the tests of `quantize`."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

# Each pass of an interlaced PNG: first column, first row, and their steps.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
ADAM7 += [(0, 1, 1, 2)]


def chunk(name, data=b""):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png_file(width, height, depth, colour_type, interlaced, *chunks):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + b"".join(chunks) + chunk(b"IEND")


def png_of(samples, depth=8, colour_type=2, interlaced=False, extra=b""):
    """A PNG of any kind, which Pillow cannot write, from rows x columns x channels."""
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = [row.reshape(-1, 1) for part in passes for row in part if row.size]
    packed = [np.packbits(row >> np.arange(depth)[::-1] & 1).tobytes() for row in rows]
    data = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in packed)))
    return png_file(*samples.shape[1::-1], depth, colour_type, interlaced, extra, data)


def photo(width=24, height=16):
    """Smooth colours with noise, unlike any turn or mirror image of itself."""
    y, x = np.mgrid[:height, :width]
    noise = np.random.default_rng(1).integers(80, size=x.shape)
    return np.dstack([255 * x // width, 255 * y // height, noise]).astype(np.uint8)


def saved(image, format, **settings):
    file = io.BytesIO()
    image.save(file, format, **settings)
    return file.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))


def rgba(image):
    """The pixels, with the colour of the invisible ones wiped."""
    pixels = np.array(image.convert("RGBA") if isinstance(image, Image.Image) else image)
    pixels[pixels[..., 3] == 0] = 0
    return pixels.tolist()


def quantize(kmeans, content, k, *options, ranks=1):
    """The summary and the output for a file of this content."""
    Path("in").write_bytes(content)
    words = ["in", "-k", k, "-o", "out.png", "--overwrite", "--json", *options]
    return kmeans("quantize", *words, ranks=ranks).json, Path("out.png").read_bytes()


def decoded(kmeans, content):
    """The pixels as the program reads them."""
    return rgba(opened(quantize(kmeans, content, 65536)[1]))
