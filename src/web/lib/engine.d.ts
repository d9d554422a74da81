// What Emscripten builds from bindings.cpp. A call that fails returns its message.
import type { FlatPoints } from "./points.js";

interface FitSettings {
  k: number;
  maxIterations: number;
  metric: string;
  tolerance?: number;
  seed?: number;
  restarts?: number;
  start?: FlatPoints;
}

interface Fitted {
  centroids: Float64Array;
  clusters: Int32Array;
  iterations: number;
  converged: boolean;
  inertia: number;
}

interface Quantized {
  data: Uint8Array<ArrayBuffer>;
  indices: Uint16Array;
  palette: Uint8Array;
  counts: Uint32Array;
  originalColors: number;
  meanError: number;
}

export interface Engine {
  fit(points: FlatPoints, settings: FitSettings): Fitted | string;
  predict(
    points: FlatPoints,
    model: { centroids: FlatPoints; metric: string },
  ): { clusters: Int32Array } | string;
  quantize(
    image: { data: ArrayLike<number>; width: number; height: number },
    settings: { k: number; dither: number; seed?: number },
  ): Quantized | string;
  bytesInUse(): number;
}

export default function createEngine(): Promise<Engine>;
