import createEngine, { type Engine } from "./engine.js";

let loading: Promise<Engine> | undefined;

/** Compiles the WebAssembly on first use. All callers share one instance. */
export function loadEngine(): Promise<Engine> {
  return (loading ??= createEngine());
}

/** The engine's answer, or else its message as an Error. */
export function unwrap<T extends object>(answer: T | string): T {
  if (typeof answer === "string") throw new Error(answer);
  return answer;
}
