import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";

import { quantize } from "../../build-web/package/lib/index.js";
import { native, packageFolder, picture, requireTool, scratch, toPng } from "./support.mjs";

let server, address, browser, page, problems;

before(async () => {
  const serve = ["-u", "-m", "http.server", "--bind", "127.0.0.1", "0"];
  server = spawn("python3", serve, { cwd: packageFolder, stdio: ["ignore", "pipe", "ignore"] });
  address = /http:[^)]+/.exec(await once(server.stdout, "data"))[0];
  const found = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" });
  browser = await requireTool("playwright-core").chromium.launch({
    executablePath: found.trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
});

after(async () => {
  server?.kill();
  await browser?.close();
});

beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (sent) => sent.url().includes(address) || problems.push(sent.url()));
  await page.goto(address);
  await settled("sunset.png");
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(problems, []);
});

/** Waits until the page shows its last result for the file of this name. */
function settled(name) {
  return page.locator("body:not(.busy) #name").getByText(name, { exact: true }).waitFor();
}

function choose(name, buffer) {
  return page.setInputFiles("#file", { name, mimeType: "image/png", buffer });
}

const listed = () => page.locator("#palette code").allTextContents();

test("the page opens on a sample, and the slider sets the number of colours", async () => {
  assert.equal((await listed()).length, 12);
  await page.screenshot({ path: join(packageFolder, "..", "page.png") });
  await page.focus("#slider");
  for (const key of ["End", "Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await settled("sunset.png");
  assert.equal(await page.inputValue("#k"), "4");
  assert.equal((await listed()).length, 4);
});

for (const k of [2, 3, 16, 200]) {
  test(`a dropped image is shown, and downloads as an indexed PNG of ${k} colours`, async (t) => {
    const image = picture(91, 60);
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], "<i>a.b.png"));
        return transfer;
      },
      [...toPng(image)],
    );
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await page.fill("#k", `${k}`);
    await page.check("#dither");
    await settled("<i>a.b.png");

    const expected = await quantize(image, k, { dither: true });
    assert.deepEqual(
      await listed(),
      expected.palette.map((entry) => entry.hex),
    );
    const shown = await page.locator("#result").evaluate(async (result) => {
      await result.decode();
      const pen = new OffscreenCanvas(91, 60).getContext("2d");
      pen.drawImage(result, 0, 0);
      return pen.getImageData(0, 0, 91, 60).data.join();
    });
    assert.equal(shown, expected.data.join());

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    const saved = join(scratch(t), "saved.png");
    await download.saveAs(saved);
    assert.ok(download.suggestedFilename().endsWith(`a.b-${k}.png`));
    assert.equal(readFileSync(saved)[25], 3, "the colour type is indexed");
    const counted = ({ palette }) => palette.map(({ hex, pixels }) => `${hex} ${pixels}`).sort();
    assert.deepEqual(counted(native("quantize", saved, "-k", 256)), counted(expected));
  });
}

test("transparency survives", async () => {
  await choose("veil.png", toPng(picture(50, 50, true)));
  await settled("veil.png");
  assert.ok((await listed()).includes("transparent"));
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const { palette } = native("quantize", await download.path(), "-k", 256);
  assert.equal(palette.find((entry) => entry.rgba[3] === 0).pixels, 6 * 50);
});

test("a file that is no image is refused, and the last picture stays", async () => {
  await choose("notes.png", Buffer.from("not a picture"));
  assert.match(await page.getByRole("alert").textContent(), /notes.png: it is damaged/);
  await page.fill("#k", "5");
  await settled("sunset.png");
  assert.equal((await listed()).length, 5);
  assert.ok(await page.isHidden("#error"));
});

test("the page keeps drawing while a large image is quantised", async () => {
  await page.fill("#k", "256");
  await settled("sunset.png");
  await page.evaluate(() => {
    globalThis.busyFrames = 0;
    const tick = () => {
      globalThis.busyFrames += document.body.classList.contains("busy");
      requestAnimationFrame(tick);
    };
    tick();
  });
  await choose("large.png", toPng(picture(1000, 800)));
  await settled("large.png");
  assert.ok((await page.evaluate("busyFrames")) > 2);
  assert.equal(page.workers().length, 1);
});
