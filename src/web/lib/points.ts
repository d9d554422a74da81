import { shown, whole } from "./checks.js";

export type NumberArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;

/** One array for each point. */
export type Rows = readonly (readonly number[] | NumberArray)[];

/** Point after point, in one array. */
export interface FlatPoints {
  values: NumberArray;
  dimension: number;
}

export function isNumberArray(value: unknown): value is NumberArray {
  const other = [DataView, BigInt64Array, BigUint64Array].some((type) => value instanceof type);
  return ArrayBuffer.isView(value) && !other;
}

function isRow(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || isNumberArray(value);
}

function joinRows(name: string, rows: readonly unknown[], expected?: number): FlatPoints {
  const dimension = expected ?? (isRow(rows[0]) ? rows[0].length : 1);
  if (dimension === 0) throw new RangeError(`${name}[0] is empty`);
  const values = new Float64Array(rows.length * dimension);
  for (let i = 0; i < rows.length; ++i) {
    const row = rows[i];
    if (!isRow(row)) throw new TypeError(`${name}[${i}] must be an array, not ${shown(row)}`);
    if (row.length !== dimension) {
      throw new RangeError(`${name}[${i}] has ${row.length} values, not ${dimension}`);
    }
    for (let j = 0; j < dimension; ++j) {
      const value = row[j];
      if (typeof value !== "number" || !Number.isFinite(value)) {
        throw new TypeError(`${name}[${i}][${j}] must be a finite number, not ${shown(value)}`);
      }
      values[i * dimension + j] = value;
    }
  }
  return { values, dimension };
}

/** `name` is what error messages call `points`. A typed array is not copied. */
export function flatten(name: string, points: unknown, dimension?: number): FlatPoints {
  if (dimension !== undefined) whole("dimension", dimension);
  if (Array.isArray(points)) return joinRows(name, points, dimension);
  if (!isNumberArray(points)) {
    throw new TypeError(
      `${name} must be an array of rows or a typed array of numbers, not ${shown(points)}`,
    );
  }
  if (dimension === undefined) {
    throw new TypeError("a typed array needs its dimension: fit(values, dimension)");
  }
  if (points.length % dimension !== 0) {
    throw new RangeError(`${points.length} values are not whole rows of ${dimension}`);
  }
  return { values: points, dimension };
}

export function toRows({ values, dimension }: FlatPoints): number[][] {
  return Array.from({ length: values.length / dimension }, (_, i) =>
    Array.from(values.subarray(i * dimension, (i + 1) * dimension)),
  );
}
