import type { Code } from "./wire.js";

/** Why something failed: a code of the protocol, or `unsupported` where no transport can be used. */
export type ErrorCode = Code | "unsupported";

/** A refusal or a failure, with a code for programs and a message for people. */
export class CaromError extends Error {
  override readonly name = "CaromError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Gives anything that was thrown a code, unless it has one. */
export function asCaromError(thrown: unknown, code: ErrorCode): CaromError {
  if (thrown instanceof CaromError) return thrown;
  return new CaromError(code, thrown instanceof Error ? thrown.message : String(thrown));
}
