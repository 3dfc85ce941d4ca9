/** The inspector's page, which `carom-server` serves for its rooms and `carom replay --view` for a recording. */

import { sentence } from "./format.js";
import { Inspector } from "./inspector.js";
import { showNotice } from "./notice.js";
import { Recording } from "./recording.js";
import { Rooms } from "./rooms.js";

const inspector = new Inspector();
if (location.pathname === "/replay") {
  Recording.open().then(
    (recording) => inspector.show(recording),
    (error: unknown) => showNotice(sentence(error)),
  );
} else {
  new Rooms(inspector).start();
}
