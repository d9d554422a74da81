import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync, gzipSync } from "node:zlib";

export const packageFolder = fileURLToPath(new URL("../../build-web/package", import.meta.url));
export const requireTool = createRequire(new URL("../../src/web/", import.meta.url));

/** A folder that is gone when the test ends. */
export function scratch(context) {
  const folder = mkdtempSync(join(tmpdir(), "kmeans-web-"));
  context.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The JSON summary of the native program. */
export function native(...args) {
  const words = [...args.map(String), "--json", "--quiet"];
  return JSON.parse(execFileSync(process.env.KMEANS_MPI, words, { encoding: "utf8" }));
}

/** Seeded numbers between 0 and 1. */
export function generator(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Overlapping groups, so that a fit takes many iterations. */
export function blobs(count, dimension, seed = 1) {
  const random = generator(seed);
  const centres = Array.from({ length: 7 }, () => Array.from({ length: dimension }, random));
  return Array.from({ length: count }, (_, i) =>
    centres[i % 7].map((centre) => 60 * centre + 150 * random() * random()),
  );
}

/** Smooth colours with noise. With `alpha`, opacity runs from none to full. */
export function picture(width, height, alpha = false) {
  const random = generator(width);
  const data = new Uint8ClampedArray(4 * width * height);
  for (let i = 0; i < width * height; ++i) {
    const [x, y] = [(i % width) / width, i / width / height];
    data.set([255 * x, 255 * y, 100 * random() + 155 * x * y, alpha ? 500 * x - 50 : 255], 4 * i);
  }
  return { data, width, height };
}

function chunk(name, data) {
  const body = Buffer.concat([Buffer.from(name), data]);
  const bytes = Buffer.alloc(body.length + 8);
  bytes.writeUInt32BE(data.length);
  body.copy(bytes, 4);
  // A gzip stream ends with the CRC-32 of its content, then the length.
  bytes.writeUInt32BE(gzipSync(body).subarray(-8).readUInt32LE(), body.length + 4);
  return bytes;
}

/** An RGBA PNG file. */
export function toPng({ data, width, height }) {
  const header = Buffer.from([...Array(8).fill(0), 8, 6, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, (_, y) =>
    Buffer.concat([Buffer.of(0), Buffer.from(data.buffer, 4 * width * y, 4 * width)]),
  );
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(rows), { level: 1 })),
    chunk("IEND", Buffer.of()),
  ]);
}
