// A canvas saves only true-colour PNGs, which lose most of what a palette gains.
import type { QuantizeResult } from "../lib/index.js";

const crcTable = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; ++bit) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function crc32(bytes: Uint8Array): number {
  return ~bytes.reduce((crc, byte) => crcTable[(crc ^ byte) & 255]! ^ (crc >>> 8), ~0);
}

function bigEndian(value: number): number[] {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
}

function chunk(name: string, data: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(data.length + 12);
  bytes.set([...bigEndian(data.length), ...new TextEncoder().encode(name)]);
  bytes.set(data, 8);
  bytes.set(bigEndian(crc32(bytes.subarray(4, -4))), data.length + 8);
  return bytes;
}

/** Each row is a zero, for no filter, then its indices at `depth` bits each. */
function scanlines({ width, height, indices }: QuantizeResult, depth: number): Blob {
  const stride = 1 + Math.ceil((width * depth) / 8);
  const bytes = new Uint8Array(stride * height);
  for (let y = 0; y < height; ++y) {
    for (let x = 0, bit = 8; x < width; ++x, bit += depth) {
      bytes[y * stride + (bit >> 3)]! |= indices[y * width + x]! << (8 - depth - (bit & 7));
    }
  }
  return new Blob([bytes]);
}

/** For a palette of at most 256 entries. */
export async function indexedPng(image: QuantizeResult): Promise<Blob> {
  const colours = image.palette.map((entry) => entry.rgba);
  const alphas = colours.map((rgba) => rgba[3]);
  const depth = [1, 2, 4].find((bits) => colours.length <= 2 ** bits) ?? 8;
  const paletted = 3;
  const deflated = scanlines(image, depth).stream().pipeThrough(new CompressionStream("deflate"));
  const parts = [
    Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a),
    chunk("IHDR", [...[image.width, image.height].flatMap(bigEndian), depth, paletted, 0, 0, 0]),
    chunk(
      "PLTE",
      colours.flatMap((rgba) => rgba.slice(0, 3)),
    ),
    alphas.some((alpha) => alpha < 255) ? chunk("tRNS", alphas) : "",
    chunk("IDAT", new Uint8Array(await new Response(deflated).arrayBuffer())),
    chunk("IEND", []),
  ];
  return new Blob(parts, { type: "image/png" });
}
