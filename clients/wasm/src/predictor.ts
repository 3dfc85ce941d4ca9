/** Prediction for `carom-client`: give what {@link loadPredictor} gives to its `connect`. */

import type { Predictor } from "../../web/src/prediction.js";
import { compile, Instance, type WasmSource } from "./instance.js";
import { HostedPrediction } from "./prediction.js";

export type { Predictor, WasmSource };

/** Loads the Rust client's state machine. `wasm` is `predictor.wasm`, if it is not beside this script. */
export async function loadPredictor(wasm?: WasmSource): Promise<Predictor> {
  const module = await compile(wasm ?? new URL("./predictor.wasm", import.meta.url));
  return { start: async (plan) => new HostedPrediction(await Instance.of(module, plan.errors), plan) };
}
