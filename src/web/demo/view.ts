// Shows results. A file's name only ever becomes text.
import type { PaletteEntry } from "../lib/index.js";
import type { Outcome } from "./worker.js";

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

const count = (value: number): string => Math.round(value).toLocaleString("en");
const colours = (value: number): string => `${count(value)} colour${value === 1 ? "" : "s"}`;
const percent = (share: number): string =>
  share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
const size = ({ size: bytes }: Blob): string =>
  bytes < 1e6 ? `${count(Math.ceil(bytes / 1e3))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

function showImage(id: string, blob: Blob): string {
  const image = element<HTMLImageElement>(id);
  URL.revokeObjectURL(image.src);
  return (image.src = URL.createObjectURL(blob));
}

function swatch({ hex, rgba, share }: PaletteEntry): Node {
  const item = element<HTMLTemplateElement>("swatch").content.cloneNode(true) as DocumentFragment;
  const caption = item.querySelector("small")!;
  item.querySelector("i")!.style.setProperty("--colour", hex);
  item.querySelector("code")!.textContent = rgba[3] === 0 ? "transparent" : hex;
  caption.textContent = percent(share);
  item.querySelector("button")!.onclick = async () => {
    await navigator.clipboard.writeText(hex);
    caption.textContent = "copied";
    setTimeout(() => (caption.textContent = percent(share)), 1000);
  };
  return item;
}

function stripe({ hex, share }: PaletteEntry): Node {
  const span = document.createElement("span");
  span.style.background = hex;
  span.style.flex = `${100 * share}`;
  span.title = `${hex} ${percent(share)}`;
  return span;
}

export function showOriginal(file: File, { width, height, originalColors }: Outcome): void {
  showImage("original", file);
  element("pictures").style.setProperty("--aspect", `${width / height}`);
  element("pictures").classList.toggle("small", Math.max(width, height) <= 320);
  element("name").textContent = file.name;
  element("original-facts").textContent = [
    `${width} × ${height}`,
    colours(originalColors),
    size(file),
  ].join(" · ");
}

export function showResult(file: File, { png, palette, meanError, milliseconds }: Outcome): void {
  const download = element<HTMLAnchorElement>("download");
  download.href = showImage("result", png);
  download.download = `${file.name.replace(/\.[^.]*$/, "")}-${palette.length}.png`;
  element("result-facts").textContent = [
    colours(palette.length),
    size(png),
    `mean error ${meanError.toFixed(1)} ΔE`,
    `${count(milliseconds)} ms`,
  ].join(" · ");
  element("shares").replaceChildren(...palette.map(stripe));
  element("palette").replaceChildren(...palette.map(swatch));
}

/** An empty message hides the last one. */
export function showError(message: string): void {
  element("error").textContent = message;
  element("error").hidden = message === "";
}
