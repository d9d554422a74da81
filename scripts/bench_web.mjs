#!/usr/bin/env node
// Times the WebAssembly package beside ml-kmeans, after `scripts/web.sh build`:
//   node scripts/bench_web.mjs POINTS.npy [K [ITERATIONS]]
// POINTS.npy is a float32 matrix in row order. All run every iteration, and copying is included.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { KMeans } from "../build-web/package/lib/index.js";

const tools = createRequire(new URL("../src/web/", import.meta.url));
const peer = await import(tools.resolve("ml-kmeans"));

function readNpy(path) {
  const file = readFileSync(path);
  const start = 10 + file.readUInt16LE(8);
  const header = /'<f4', 'fortran_order': False, 'shape': \(\d+, (\d+)\)/.exec(
    file.toString("latin1", 10, start),
  );
  if (!header) throw new Error(`${path} is not a float32 matrix in row order`);
  return [new Float32Array(Uint8Array.from(file.subarray(start)).buffer), Number(header[1])];
}

const [values, dimension] = readNpy(process.argv[2]);
const [k = 10, iterations = 50] = process.argv.slice(3).map(Number);
const rows = Array.from({ length: values.length / dimension }, (_, i) =>
  Array.from(values.subarray(i * dimension, (i + 1) * dimension)),
);
const start = Array.from({ length: k }, (_, i) => rows[Math.floor(((i + 0.5) * rows.length) / k)]);

const ours = (options) => new KMeans(k, iterations, 0, "euclidean", options);
// ml-kmeans stops when no centroid moved more than the tolerance, so zero could stop it early.
const settings = { maxIterations: iterations, tolerance: -1, initialization: start };
const contenders = [
  ["First call, compiling included", 1, () => ours({ start }).fit(values, dimension)],
  ["Float32Array", 7, () => ours({ start }).fit(values, dimension)],
  ["Array of rows", 7, () => ours({ start }).fit(rows)],
  ["Float32Array, own seeding", 7, () => ours().fit(values, dimension)],
  ["ml-kmeans, array of rows", 3, () => peer.kmeans(rows, k, settings)],
];

console.log("| Call | Iterations | Median ms |\n|---|---|---|");
for (const [name, runs, call] of contenders) {
  const times = [];
  let result;
  while (times.length < runs) {
    const began = performance.now();
    result = await call();
    times.push(performance.now() - began);
  }
  const median = times.sort((a, b) => a - b)[runs >> 1];
  console.log(`| ${name} | ${result.iterations} | ${median.toFixed(0)} |`);
}
