import { checkedSeed, checkOptions, whole } from "./checks.js";
import { loadEngine, unwrap } from "./load.js";
import { isNumberArray } from "./points.js";

/** An `ImageData`, or anything of its shape: sRGB and alpha, four bytes a pixel. */
export interface Pixels {
  data: Uint8ClampedArray | Uint8Array;
  width: number;
  height: number;
}

export interface QuantizeOptions {
  /** Floyd-Steinberg error diffusion. */
  dither?: boolean;
  seed?: number;
}

export interface PaletteEntry {
  /** `#rrggbb`, or `#rrggbbaa` unless it is opaque. */
  hex: string;
  rgba: [number, number, number, number];
  pixels: number;
  /** Of all pixels, from 0 to 1. */
  share: number;
}

export interface QuantizeResult extends Pixels {
  data: Uint8ClampedArray<ArrayBuffer>;
  /** The commonest first. */
  palette: PaletteEntry[];
  /** The palette entry of each pixel. */
  indices: Uint16Array;
  originalColors: number;
  /** The mean CIELAB distance between a visible pixel and its replacement. */
  meanError: number;
}

function hexOf(rgba: PaletteEntry["rgba"]): string {
  const channels = rgba[3] === 255 ? rgba.slice(0, 3) : rgba;
  return `#${channels.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

function checkedPixels(image: unknown): Pixels {
  const { data, width, height } = (image ?? {}) as Partial<Record<keyof Pixels, unknown>>;
  if (!isNumberArray(data) || data.BYTES_PER_ELEMENT !== 1) {
    throw new TypeError("the image must be an ImageData, or {data, width, height} with byte data");
  }
  const pixels = {
    data: data as Uint8Array,
    width: whole("width", width),
    height: whole("height", height),
  };
  const bytes = pixels.width * pixels.height * 4;
  if (data.length !== bytes) {
    throw new RangeError(
      `${pixels.width} x ${pixels.height} RGBA pixels take ${bytes} bytes, not ${data.length}`,
    );
  }
  return pixels;
}

/** Reduces an image to at most `k` colours, as `kmeans_mpi quantize` does. */
export async function quantize(
  image: Pixels,
  k: number,
  options: QuantizeOptions = {},
): Promise<QuantizeResult> {
  const pixels = checkedPixels(image);
  checkOptions(options, ["dither", "seed"]);
  const settings = {
    k: whole("k", k),
    dither: options.dither ? 1 : 0,
    seed: checkedSeed(options.seed),
  };
  const engine = await loadEngine();
  const { data, palette, counts, ...rest } = unwrap(engine.quantize(pixels, settings));
  const entries = Array.from(counts, (count, i) => {
    const rgba = Array.from(palette.subarray(4 * i, 4 * i + 4)) as PaletteEntry["rgba"];
    return { hex: hexOf(rgba), rgba, pixels: count, share: count / rest.indices.length };
  });
  return { ...pixels, data: new Uint8ClampedArray(data.buffer), palette: entries, ...rest };
}
