import { sampleImage } from "./sample.js";
import { element, showError, showOriginal, showResult } from "./view.js";
import type { Job, Outcome } from "./worker.js";

const slider = element<HTMLInputElement>("slider");
const kField = element<HTMLInputElement>("k");
const dither = element<HTMLInputElement>("dither");
const chooser = element<HTMLInputElement>("file");
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

/** The k at each place of the slider: every number up to 16, then ever wider steps. */
const stops = [
  ...Array(17).keys(),
  ...[18, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 128, 160, 192, 256],
];

let k = kField.valueAsNumber;
let shownFile: File | undefined;
// One job runs at a time and only the latest waits, so dragging the slider builds no backlog.
let running: Job | undefined;
let waiting: Job | undefined;

function startNext(): void {
  [running, waiting] = [waiting, undefined];
  if (running) worker.postMessage(running);
  document.body.classList.toggle("busy", running !== undefined);
}

function request(file = waiting?.file): void {
  waiting = { file, k, dither: dither.checked };
  if (!running) startNext();
}

worker.onmessage = ({ data: outcome }: MessageEvent<Outcome | string>) => {
  const file = running?.file ?? shownFile;
  if (typeof outcome === "string") {
    showError(`Cannot quantise ${file?.name ?? "yet"}: ${outcome}.`);
    // The picture that stays must still match the controls.
    if (running?.file && shownFile && !waiting) waiting = { k, dither: dither.checked };
  } else if (file) {
    if (file !== shownFile) showOriginal(file, outcome);
    shownFile = file;
    showResult(file, outcome);
  }
  startNext();
};
worker.onerror = () => showError("The worker did not start. This page needs a current browser.");

function change(file?: File): void {
  showError("");
  request(file);
}

function open(files: FileList | null | undefined): void {
  if (files?.[0]) change(files[0]);
}

function setK(value: number): void {
  k = value;
  kField.valueAsNumber = k;
  slider.valueAsNumber = stops.findIndex((stop) => stop >= k);
  slider.ariaValueText = `${k}`;
}

slider.max = `${stops.length - 1}`;
slider.oninput = () => {
  setK(stops[slider.valueAsNumber]!);
  change();
};
kField.oninput = () => {
  if (!kField.validity.valid) return;
  setK(kField.valueAsNumber);
  change();
};
kField.onblur = () => setK(k);
dither.onchange = () => change();

element("open").onclick = () => chooser.click();
chooser.onchange = () => {
  open(chooser.files);
  chooser.value = "";
};
document.onpaste = (event) => open(event.clipboardData?.files);
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  open(event.dataTransfer?.files);
};

// Both pictures zoom in on the place that the pointer is over in either.
for (const frame of document.querySelectorAll<HTMLElement>(".frame")) {
  frame.onpointermove = ({ clientX, clientY }) => {
    const { left, top } = frame.getBoundingClientRect();
    element("pictures").style.setProperty("--focus", `${clientX - left}px ${clientY - top}px`);
  };
}

setK(k);
const sample = await sampleImage();
if (!running && !shownFile) request(sample);
