// What every page loads. A page's own modules come on top of it, and import its tools from here.

import "./widgets.js";
import "./dice-box.js";
import "./feed.js";

export { actionOf, argumentOf, enter, gather, keepHeld, labelAim, resetControl, stateOf } from "./controls.js";
export { $, $$, coalesced, element, fill, on, pause, remembered, table, whenRedrawn } from "./dom.js";
export { complain, newKey } from "./forms.js";
export { go, post, refresh, say, UNREACHABLE } from "./page.js";
export { letGo } from "./taps.js";
export { chooseTab } from "./widgets.js";
