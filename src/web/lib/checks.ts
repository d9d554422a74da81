// Callers may write plain JavaScript, so no declared type is taken on trust.

/** A value as an error message shows it. */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return "a bigint";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** The default limit is what the engine's 32-bit sizes hold. */
export function whole(name: string, value: unknown, least = 1, most = 2 ** 31 - 1): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) {
    return value;
  }
  throw new RangeError(
    `${name} must be a whole number from ${least} to ${most}, not ${shown(value)}`,
  );
}

export function checkedSeed(seed: unknown): number | undefined {
  return seed === undefined ? seed : whole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
}

/** Refuses a misspelt option, which would otherwise be ignored. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`options must be an object, not ${shown(options)}`);
  }
  const stray = Object.keys(options).find((name) => !known.includes(name));
  if (stray !== undefined) {
    throw new TypeError(`there is no option ${shown(stray)}; choose from ${known.join(", ")}`);
  }
}
