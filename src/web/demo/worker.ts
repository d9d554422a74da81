// Decodes, quantises and encodes, so that the page itself only shows results.
import { quantize, type QuantizeResult } from "../lib/index.js";
import { indexedPng } from "./png.js";

export interface Job {
  /** If absent, the last file that was quantised. */
  file?: File;
  k: number;
  dither: boolean;
}

export interface Outcome extends Omit<QuantizeResult, "data" | "indices"> {
  png: Blob;
  milliseconds: number;
}

let current: ImageData | undefined;

async function decode(file: File): Promise<ImageData> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("it is damaged, too large, or not an image that this browser reads");
  });
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", {
    willReadFrequently: true,
  })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

async function run({ file, k, dither }: Job): Promise<Outcome> {
  const image = file ? await decode(file) : current;
  if (!image) throw new Error("open an image first");
  const start = performance.now();
  const result = await quantize(image, k, { dither });
  const milliseconds = performance.now() - start;
  const png = await indexedPng(result);
  current = image;
  const { width, height, palette, originalColors, meanError } = result;
  return { width, height, palette, originalColors, meanError, png, milliseconds };
}

// Each job gets one answer: an Outcome, or why there is none.
onmessage = async (event: MessageEvent<Job>): Promise<void> => {
  postMessage(await run(event.data).catch((error: Error) => error.message));
};
