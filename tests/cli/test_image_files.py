"""What `quantize` makes of each kind of PNG and JPEG file."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from images import chunk, decoded, opened, photo, png_file, png_of, quantize, rgba, saved
from PIL import Image, ImageCms, ImageOps

PHOTO = Image.fromarray(photo())
PNG, JPEG = saved(PHOTO, "PNG"), saved(PHOTO, "JPEG")
PROGRESSIVE = saved(PHOTO, "JPEG", progressive=True)
# Colour type: channels and bit depths.
PNG_KINDS = {0: (1, [1, 2, 4, 8, 16]), 2: (3, [8, 16]), 3: (1, [1, 2, 4, 8])}
PNG_KINDS |= {4: (2, [8, 16]), 6: (4, [8, 16])}


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(
    "kind, depth", [(kind, depth) for kind, (_, depths) in PNG_KINDS.items() for depth in depths]
)
def test_every_kind_of_png_is_read(kmeans, kind, depth, interlaced):
    random = np.random.default_rng(depth)
    samples = random.integers(2**depth, size=(11, 13, PNG_KINDS[kind][0]))
    levels = np.rint(samples * 255 / (2**depth - 1))
    if kind == 3:
        table = random.integers(256, size=(2**depth, 4), dtype=np.uint8)
        extra = chunk(b"PLTE", table[:, :3].tobytes()) + chunk(b"tRNS", table[:, 3].tobytes())
        expected = table[samples[..., 0]]
    elif kind in (0, 2):
        extra = chunk(b"tRNS", samples[0, 0].astype(">u2").tobytes())
        alpha = 255 * (samples != samples[0, 0]).any(axis=2)
        expected = np.dstack([np.broadcast_to(levels, (11, 13, 3)), alpha])
    else:
        extra = b""
        expected = levels[..., [0, 0, 0, 1]] if kind == 4 else levels
    assert decoded(kmeans, png_of(samples, depth, kind, interlaced, extra)) == rgba(expected)


def test_every_file_of_pngsuite_works(kmeans, shared_data):
    paths = list(shared_data.glob("images/pngsuite/*.png"))
    assert paths
    for path in paths:
        facts, output = quantize(kmeans, path.read_bytes(), 16)
        assert opened(output).size == Image.open(path).size
        assert len(opened(output).getcolors()) == len(facts["palette"]) <= 16


def test_a_black_and_white_image_is_unchanged(kmeans, shared_data):
    path = shared_data / "images/pngsuite/basn0g01.png"
    assert rgba(opened(quantize(kmeans, path.read_bytes(), 16)[1])) == rgba(Image.open(path))


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_every_kind_of_jpeg_is_read(kmeans, mode, progressive):
    image = PHOTO.convert(mode)
    if mode == "CMYK":
        image = Image.merge(mode, [*image.split()[:3], PHOTO.split()[2]])
    content = saved(image, "JPEG", progressive=progressive)
    assert np.abs(np.subtract(decoded(kmeans, content), rgba(opened(content)))).max() <= 1


@pytest.mark.parametrize("format, order", [("JPEG", "<"), ("JPEG", ">"), ("PNG", ">")])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_output_is_upright(kmeans, orientation, format, order):
    exif = b"Exif\0\0" + (b"II" if order == "<" else b"MM") + struct.pack(order + "HIH", 42, 8, 2)
    exif += struct.pack(order + "HHIHHHHIHHI", 0x100, 3, 1, 24, 0, 0x112, 3, 1, orientation, 0, 0)
    content = saved(PHOTO, format, exif=exif)
    assert decoded(kmeans, content) == rgba(ImageOps.exif_transpose(opened(content)))


HARMLESS = {
    "broken exif": saved(PHOTO, "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\xff"),
    "broken profile": saved(PHOTO, "JPEG", icc_profile=b"not a profile"),
    "padded scan": JPEG[:-2] + bytes(40) + JPEG[-2:],
    "appended video": JPEG + b"\0\0\0\x18ftypmp42" * 9,
}


@pytest.mark.parametrize("quirk", HARMLESS)
def test_quirks_of_cameras_change_nothing(kmeans, quirk):
    assert decoded(kmeans, HARMLESS[quirk]) == decoded(kmeans, JPEG)


@pytest.mark.parametrize("k", [8, 300])
@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_the_colour_profile_is_kept(kmeans, format, k):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    output = quantize(kmeans, saved(PHOTO, format, icc_profile=profile), k)[1]
    assert opened(output).info["icc_profile"] == profile


def test_colour_chunks_are_kept_and_text_is_not(kmeans):
    kept = [chunk(b"gAMA", struct.pack(">I", 55556)), chunk(b"cICP", bytes([12, 13, 0, 1]))]
    kept += [chunk(b"pHYs", struct.pack(">IIB", 5669, 5669, 1))]
    output = quantize(
        kmeans, png_of(photo(), extra=b"".join(kept) + chunk(b"tEXt", b"Author\0me")), 8
    )[1]
    assert output.count(b"".join(kept)) == 1
    assert output.index(kept[0]) < output.index(b"PLTE") and b"Author" not in output


def test_an_animation_gives_a_warning(kmeans):
    Path("in").write_bytes(saved(PHOTO, "PNG", save_all=True, append_images=[PHOTO.rotate(9)]))
    assert "animated" in kmeans("quantize", "in", "-k", 4).stderr


def jpeg_claiming(side):
    size = JPEG.index(b"\xff\xc0") + 5
    return JPEG[:size] + struct.pack(">HH", side, side) + JPEG[size + 4 :]


FEW_PIXELS = chunk(b"IDAT", zlib.compress(bytes(99)))
REFUSED = {
    "empty": (b"", "empty"),
    "gif": (saved(PHOTO, "GIF"), "not a PNG or JPEG"),
    "cut png": (PNG[:-40], "ends early"),
    "changed png": (PNG[:90] + bytes([PNG[90] ^ 1]) + PNG[91:], "damaged"),
    "changed transparency": (png_of(photo(), extra=chunk(b"tRNS", bytes(6))[:-1] + b"!"), "CRC"),
    "cut jpeg": (JPEG[:-40], "Premature end"),
    "cut progressive jpeg": (PROGRESSIVE[: PROGRESSIVE.rindex(b"\xff\xda")], "Premature end"),
    "jpeg with a hole": (JPEG[:-90] + JPEG[-20:], "damaged"),
    "huge png": (
        png_file(2**31 - 1, 2**31 - 1, 8, 6, 0, FEW_PIXELS),
        "2147483647 x 2147483647",
    ),
    "huge jpeg": (jpeg_claiming(60000), "60000 x 60000 pixels, past the limit"),
    "hollow png": (png_file(16000, 16000, 8, 6, 0, FEW_PIXELS), "Not enough image data"),
    "hollow jpeg": (jpeg_claiming(16000), "damaged"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_bad_file_is_refused(kmeans, fault):
    content, cause = REFUSED[fault]
    Path("bad").write_bytes(content)
    message = kmeans("quantize", "bad", "-k", 4, "-o", "out.png", status=1).stderr
    assert "bad: " in message and cause in message and message.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["bad"]
