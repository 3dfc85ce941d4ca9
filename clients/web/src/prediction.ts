/** What the client asks of a predictor. The package `carom-core` has one, so that this package needs no core. */

import type { CaromError, ErrorCode } from "./error.js";
import type { Link } from "./link.js";
import type { BodyState, Corrections, Footing, Handle, Move, Overlap, Pose, Watch } from "./wire.js";

/** What `loadPredictor` of `carom-core/predictor` gives. One serves any number of clients. */
export interface Predictor {
  /** For `connect` to call. */
  start(plan: PredictionPlan): Promise<Prediction>;
}

/** What a prediction is started with. */
export interface PredictionPlan {
  watch: Watch;
  delayMs: number;
  wantsLevel: boolean;
  /** The client's own class, so that `instanceof` holds for the predictor's errors too. */
  errors: new (
    code: ErrorCode,
    message: string,
  ) => CaromError;
}

/** What a game can ask about its predicted bodies. */
export interface Predicted {
  /** The times that a body was not where it had been predicted to be, and by how far. */
  corrections(): Corrections;
  /** The level's triggers that one of the client's bodies is predicted to be in. */
  triggers(body: Handle): Overlap[];
  /** What it is predicted to stand on, and the wall that it hit. */
  footing(body: Handle): Footing | null;
}

/** One client's prediction, which lasts across its connections. */
export interface Prediction extends Predicted {
  /** Takes over a new link. Through the one that it gives, it fetches the level, watches, moves and acknowledges. */
  carry(link: Link): Link;
  /** Sends what is due. */
  flush(): void;
  /** Predicts and queues a move, and gives its number. */
  move(body: Handle, motion: Move): number;
  /** Brings poses up to now, and gives the view time. */
  advance(): number;
  state(body: Handle): BodyState | null;
  pose(body: Handle, time: number): Pose | null;
}
