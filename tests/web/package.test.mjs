import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { KMeans, quantize } from "../../build-web/package/lib/index.js";
import { loadEngine } from "../../build-web/package/lib/load.js";
import { blobs, packageFolder, picture, requireTool, scratch } from "./support.mjs";

const column = (...values) => values.map((value) => [value]);

test("one iteration from a given start", async () => {
  const kmeans = new KMeans(2, 1, 0.001, "euclidean", { start: column(0, 2) });
  assert.deepEqual(await kmeans.fit(column(0, 2, 3, 10)), {
    centroids: column(0, 5),
    clusters: Int32Array.of(0, 0, 1, 1),
    iterations: 1,
    converged: false,
    inertia: 33,
  });
  assert.deepEqual(kmeans.predict(Float32Array.of(-1, 2.5, 2.6)), Int32Array.of(0, 0, 1));
  assert.deepEqual(kmeans.predict([]), Int32Array.of());
});

test("settings can be read and changed, and apply to the next fit", async () => {
  const kmeans = new KMeans(3, 50, 0.01, "cosine");
  const settings = () => [kmeans.k, kmeans.maxIterations, kmeans.tolerance, kmeans.metric];
  assert.deepEqual(settings(), [3, 50, 0.01, "cosine"]);
  const before = kmeans.fit(blobs(100, 2));
  Object.assign(kmeans, { k: 5, maxIterations: 4, tolerance: 0, metric: "euclidean" });
  assert.deepEqual(settings(), [5, 4, 0, "euclidean"]);
  const { centroids, clusters } = await before;
  assert.equal(centroids.length, 3);
  assert.deepEqual(kmeans.predict(blobs(100, 2)), clusters);
  assert.equal((await kmeans.fit(blobs(100, 2))).centroids.length, 5);
});

test("every kind of array gives the same result", async () => {
  const rows = blobs(300, 3).map((row) => row.map((value) => value >> 1));
  const expected = await new KMeans(4).fit(rows);
  for (const type of [Int8Array, Uint8ClampedArray, Uint16Array, Float32Array, Float64Array]) {
    const padded = type.from([9, ...rows.flat()]);
    assert.deepEqual(await new KMeans(4).fit(padded.subarray(1), 3), expected);
    assert.deepEqual(await new KMeans(4).fit(rows.map((row) => type.from(row))), expected);
  }
});

test("transparent pixels stay so and lend no colour", async () => {
  const [red, blue, clear] = [[255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]]; // prettier-ignore
  const data = Uint8ClampedArray.of(...red, ...blue, 0, 255, 0, 0, 0, 128, 0, 0);
  const result = await quantize({ data, width: 2, height: 2 }, 3);
  assert.deepEqual([...result.data], [...red, ...blue, ...clear, ...clear]);
  assert.deepEqual(
    result.palette.map(({ hex, share }) => `${hex} ${share}`),
    ["#00000000 0.5", "#ff0000 0.25", "#0000ff 0.25"],
  );
});

const fitted = async () => {
  const kmeans = new KMeans(1);
  await kmeans.fit([[1, 2]]);
  return kmeans;
};
const refusals = [
  [() => new KMeans(2.5), /k must be a whole number .* not 2.5/],
  [() => new KMeans("3"), /k must be a whole number .* not "3"/],
  [() => new KMeans(2, -1), /maxIterations must be/],
  [() => new KMeans(2, 10, NaN), /tolerance must be/],
  [() => new KMeans(2, 10, 0, "manhattan"), /"euclidean" or "cosine", not "manhattan"/],
  [() => new KMeans(2, 10, 0, "cosine", { sead: 1 }), /no option "sead"/],
  [() => new KMeans(4).fit(column(0, 5, 9)), /(?=.*\b3 rows).*\b4\b/],
  [() => new KMeans(1).fit([]), /rows/],
  [() => new KMeans(1).fit(), /points must be an array of rows/],
  [() => new KMeans(1).fit([1, 2]), /points\[0\] must be an array, not 1/],
  [() => new KMeans(1).fit([[1, 2], [3]]), /points\[1\] has 1 values, not 2/],
  [() => new KMeans(1).fit([[1, null]]), /points\[0\]\[1\] must be a finite number, not null/],
  [() => new KMeans(1).fit(Float64Array.of(1, 2)), /needs its dimension/],
  [() => new KMeans(1).fit(Float64Array.of(1, 2, 3), 2), /3 values are not whole rows of 2/],
  [() => new KMeans(1).fit(Float32Array.of(1, NaN), 1), /row 2/],
  [() => new KMeans(1).fit(column(1, 1e200)), /1e\+?100/],
  [() => new KMeans(1).fit(new Int8Array(2 ** 29), 1), /out of memory/],
  [() => new KMeans(1, 9, 0, "cosine", { start: [[1, 2]] }).fit(column(1, 2)), /2 columns/],
  [() => new KMeans(1).fit(Float32Array.of(), 2 ** 30), /out of memory/],
  [() => new KMeans(1).predict([[1]]), /fit\(\) before predict/],
  [async () => (await fitted()).predict([[1]]), /points\[0\] has 1 values, not 2/],
  [async () => (await fitted()).predict(Float64Array.of(1, Infinity)), /row 1/],
  [() => quantize(null, 2), /must be an ImageData/],
  [() => quantize({ ...picture(2, 2), width: 3 }, 2), /take 24 bytes, not 16/],
  [() => quantize(picture(2, 2), 70000), /k must be from 1 to 65536/],
  [() => quantize(picture(20, 2, true), 1), /at least 2/],
];

for (const [call, message] of refusals) {
  test(`bad input throws an Error: ${message.source}`, () =>
    assert.rejects(
      async () => call(),
      (error) => error instanceof Error && assert.match(error.message, message) === undefined,
    ));
}

test("repeated calls, good or bad, leak nothing", async () => {
  const engine = await loadEngine();
  const [rows, image] = [blobs(200, 3), picture(16, 16, true)];
  const round = async () => {
    const kmeans = new KMeans(3);
    await kmeans.fit(rows);
    kmeans.predict(rows);
    await quantize(image, 4, { dither: true });
    await Promise.allSettled(refusals.map(async ([call]) => call()));
    return [engine.bytesInUse(), engine.count_emval_handles()];
  };
  const first = await round();
  for (let i = 0; i < 50; ++i) assert.deepEqual(await round(), first);
});

test("the packed package installs, type-checks and runs", (context) => {
  const cwd = scratch(context);
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" }).trim();
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", `./${run("npm", "pack", "--silent", packageFolder)}`);
  writeFileSync(
    join(cwd, "use.ts"),
    `import { KMeans, quantize, type FitResult } from "kmeans-mpi";
     const result: FitResult = await new KMeans(1, 10, 0.1, "euclidean").fit([[1], [2]]);
     console.log(result.centroids[0][0]);
     export const typed = async (image: ImageData) => {
       // @ts-expect-error
       new KMeans(1, 10, 0.1, "manhattan");
       return new ImageData((await quantize(image, 4)).data, image.width);
     };`,
  );
  const tsc = requireTool.resolve("typescript/bin/tsc");
  run("node", tsc, "--strict", "--module", "nodenext", "--lib", "es2022,dom", "use.ts");
  assert.equal(run("node", "use.js"), "1.5");
});
