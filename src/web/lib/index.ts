export * from "./kmeans.js";
export * from "./quantize.js";
export type { NumberArray, Rows } from "./points.js";
