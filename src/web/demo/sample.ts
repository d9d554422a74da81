const [width, height] = [960, 600];

function gradient(fill: CanvasGradient, colours: string[]): CanvasGradient {
  colours.forEach((colour, i) => fill.addColorStop(i / (colours.length - 1), colour));
  return fill;
}

/** A sunset over hills, to play with before an image is opened. */
export async function sampleImage(): Promise<File> {
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d")!;
  const sky = ["#16275c", "#5b4396", "#d9628a", "#ffa56b", "#ffe2a0"];
  pen.fillStyle = gradient(pen.createLinearGradient(0, 0, 40, 400), sky);
  pen.fillRect(0, 0, width, height);
  const sun = ["#fffdf0", "#ffe9a870", "#ffc87830", "#ffb06010", "#ffb06000"];
  pen.fillStyle = gradient(pen.createRadialGradient(640, 270, 44, 640, 270, 380), sun);
  pen.fillRect(0, 0, width, height);

  const hills = [
    ["#b06a9c", "#f0a58c"],
    ["#6a559c", "#c083a0"],
    ["#2f5588", "#6f86ac"],
    ["#14505e", "#3c8a84"],
    ["#0b2c2c", "#245c3c"],
  ];
  hills.forEach((colours, i) => {
    const top = 335 + 52 * i;
    pen.beginPath();
    pen.moveTo(0, height);
    for (let x = 0; x <= width; x += 4) {
      const wave = (length: number): number => length * Math.sin(x / length + 2.4 * i + length);
      pen.lineTo(x, top + 0.2 * wave(130) + 0.22 * wave(47) + 0.15 * wave(17));
    }
    pen.lineTo(width, height);
    pen.fillStyle = gradient(pen.createLinearGradient(0, top - 30, 0, top + 90), colours);
    pen.fill();
  });
  return new File([await canvas.convertToBlob()], "sunset.png");
}
