// What every page loads. The lab and the editor come on top of it, and import its tools from here.

import "./widgets.js";
import "./dice-box.js";
import "./aiming.js";
import "./fight.js";
import "./feed.js";

export { enter, gather } from "./controls.js";
export { $, $$, coalesced, element, fill, on, pause } from "./dom.js";
export { go, post } from "./page.js";
