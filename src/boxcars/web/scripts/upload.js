// Sending a file. It is loaded when the first is sent.

import { newKey, post, stateOf } from "./table.js";

const FILE_CHANGED = "has changed or moved since you chose it. Nothing was read. Choose it again.";

// A browser notes a file's size when it is chosen. If the file is edited afterwards, Firefox
// would upload it cut to that size, and Chromium would fail as if the network were down.
export async function upload(address, query, input) {
  const [file] = input.files;
  const { largest } = input.dataset;
  if (file.size > largest) {
    input.value = "";
    return { error: `${file.name} is larger than ${largest / 1e6} MB. Split it into several files.` };
  }
  const bytes = await file.arrayBuffer().catch(() => null);
  if (bytes?.byteLength !== file.size) {
    input.value = "";
    return { error: `${file.name} ${FILE_CHANGED}` };
  }
  // The same file, sent again after a lost answer, is the same request.
  const state = stateOf(input);
  const sent = new URLSearchParams({ ...query, file: file.name });
  const again = `${sent} ${file.size} ${file.lastModified}`;
  const key = state[again] ?? newKey();
  const reply = await post(`${address}?${sent}&key=${key}`, bytes, { acts: true });
  state[again] = reply.lost ? key : null;
  return reply;
}
