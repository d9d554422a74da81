import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { KMeans, quantize } from "../../build-web/package/lib/index.js";
import { blobs, native, picture, scratch, toPng } from "./support.mjs";

function writeCsv(path, rows) {
  writeFileSync(path, rows.map((row) => `${row.join(",")}\n`).join(""));
  return path;
}

function readCsv(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n").slice(1);
  return lines.map((line) => line.split(",").map(Number));
}

const fits = [
  { name: "default settings", count: 5000, dimension: 3, k: 12 },
  { name: "a tolerance", count: 3000, dimension: 4, k: 10, tolerance: 0.5, seed: 2 ** 40 },
  { name: "an iteration cap", count: 3000, dimension: 1, k: 40, maxIterations: 3, tolerance: 0 },
  { name: "cosine", count: 1500, dimension: 37, k: 9, metric: "cosine", restarts: 2 },
  { name: "wide float32", count: 600, dimension: 300, k: 20, type: Float32Array },
  { name: "bytes", count: 40000, dimension: 4, k: 70, type: Uint8Array },
  { name: "a given start", count: 2000, dimension: 5, k: 6, start: blobs(6, 5, 9) },
];

for (const { name, count, dimension, k, type, ...settings } of fits) {
  test(`fit gives the native program's bits with ${name}`, async (context) => {
    const { maxIterations, tolerance, metric, ...options } = settings;
    const rows = blobs(count, dimension).map((row) => (type ? [...type.from(row)] : row));
    const kmeans = new KMeans(k, maxIterations, tolerance, metric, options);
    const result = await (type ? kmeans.fit(type.from(rows.flat()), dimension) : kmeans.fit(rows));

    const folder = scratch(context);
    const flags = Object.entries({
      "--max-iterations": maxIterations,
      "--convergence-threshold": tolerance,
      "--metric": metric,
      "--seed": options.seed,
      "--restarts": options.restarts,
      "--init": options.start && writeCsv(join(folder, "start.csv"), options.start),
    }).filter(([, value]) => value !== undefined);
    const [input, out] = [writeCsv(join(folder, "points.csv"), rows), join(folder, "out")];
    const { iterations, converged, inertia } = native(input, "-k", k, "-o", out, ...flags.flat());

    const centroids = readCsv(join(out, "centroids.csv"));
    const clusters = Int32Array.from(readCsv(join(out, "labels.csv")).flat());
    assert.deepEqual(result, { centroids, clusters, iterations, converged, inertia });
    assert.deepEqual(kmeans.predict(rows), clusters);
  });
}

for (const [k, alpha, dither] of [
  [16, false, false],
  [256, false, true],
  [40, true, true],
]) {
  test(`quantize gives the native program's palette of ${k} colours`, async (context) => {
    const image = picture(160, 120, alpha);
    const folder = scratch(context);
    writeFileSync(join(folder, "in.png"), toPng(image));
    const flags = ["-k", k, "-o", join(folder, "out.png"), ...(dither ? ["--dither"] : [])];
    const expected = native("quantize", join(folder, "in.png"), ...flags);

    const result = await quantize(image, k, { dither });
    assert.deepEqual(result.palette, expected.palette);
    assert.equal(result.meanError, expected.mean_error);
    assert.equal(result.originalColors, expected.original_colors);
  });
}
