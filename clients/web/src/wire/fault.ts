/** Why a request was refused or a connection closed. */

import { struct, text, type Value, variants } from "../postcard.js";

/** The sort of a refusal. */
export type Code = Value<typeof code>;
export const code = variants({
  left: null,
  version: null,
  malformed: null,
  too_large: null,
  unauthorized: null,
  forbidden: null,
  full: null,
  busy: null,
  timeout: null,
  lagging: null,
  replaced: null,
  expired: null,
  draining: null,
  room_ended: null,
  disconnected: null,
  out_of_range: null,
  bad_shape: null,
  stale_handle: null,
  too_old: null,
  bad_command: null,
  bad_data: null,
  cancelled: null,
});

export const fault = struct({ code, message: text });
