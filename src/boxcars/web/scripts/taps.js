// A double tap acts once, and a button that has only just come under the finger does not act.
// Taps are judged by their own times, as a stalled page may get to the second one much later.

import { $, $$, element } from "./dom.js";

export const DOUBLE_TAP_MS = 500;
const FINGER_PX = 24;
const SENDING_BUTTON = "form:not([action], [data-repeats]) button:not([type])";
const ACTING_BUTTON = "form:not([action]) button:not([type])";
const SEEING_MS = 400;
const RECENT_MS = 3000;
const READING_MS = 1200;
const HOLDING_MS = 10000;
let lastTap = null;
let lastSending = null;
let enterKey = null;

function isSecondHalf(tap) {
  if (!lastSending || Math.abs(tap.time - lastSending.time) >= DOUBLE_TAP_MS) return false;
  const near = (axis) => Math.abs(tap[axis] - lastSending[axis]) <= FINGER_PX;
  return tap.button === lastSending.button || (near("x") && near("y"));
}

// This keeps the second half from moving the focus, or lighting up what lies beneath.
function shieldAt({ x, y }) {
  const shield = element("div", { className: "shield" });
  Object.assign(shield.style, { left: `${x}px`, top: `${y}px` });
  document.body.append(shield);
  setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
}

// The click that Enter makes is stamped with the time that the page got to it.
function noteEnter(event) {
  if (event.key !== "Enter" || !event.target.matches("form input, form button, #dice-box textarea")) return;
  if (event.repeat) return event.preventDefault();
  enterKey = event;
  setTimeout(() => enterKey === event && (enterKey = null));
}

function judgeTap(event) {
  const button = event.target.closest?.(SENDING_BUTTON);
  const tap = event.detail
    ? { button, time: event.timeStamp, x: event.clientX, y: event.clientY }
    : { button, time: (enterKey ?? event).timeStamp };
  if (isSecondHalf(tap)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  lastTap = { ...tap, button: event.target.closest?.("button"), at: performance.now() };
  // A tap on anything else shows that the next one is meant.
  lastSending = button && !button.form?.matches(":invalid") ? tap : null;
  if (lastSending && event.detail) shieldAt(tap);
}

const recentTap = () => (lastTap && performance.now() - lastTap.at < RECENT_MS ? lastTap : {});
const covers = (box, { x, y }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

// A button such as +1 is likely to be tapped again.
export function hidesRepeatedButton(part) {
  const tap = recentTap();
  return tap.button?.closest("[data-repeats]") && covers(part.getBoundingClientRect(), tap);
}

// The control that was last touched on the page itself, and when.
let touched = {};
const held = () => performance.now() - touched.at < HOLDING_MS && touched.control.offsetParent && touched.control;

function noteTouch({ target }) {
  const control = target.closest?.("#main :is(button, a, label, summary, input, textarea)");
  if (control) touched = { control, at: performance.now() };
}

export function hidesTapped(part) {
  const box = held() && held().getBoundingClientRect();
  return box && covers(part.getBoundingClientRect(), { x: box.x + box.width / 2, y: box.y + box.height / 2 });
}

// Room that is lent above and below the page, where it cannot scroll far enough.
const lent = { before: 0, after: 0 };

function lend(before, after) {
  Object.assign(lent, { before, after });
  for (const side in lent) $("#stage").style.setProperty(`--${side}`, `${lent[side]}px`);
}

export function letGo() {
  touched = {};
  lend(0, 0);
}

function holdAt(control, top) {
  const own = $("#desk") ? control.closest(".leaf") : $("#main");
  const scroller = $("#stage").offsetHeight ? $("#stage") : own;
  if (!scroller) return;
  const drift = () => control.getBoundingClientRect().top - top;
  if (Math.abs(drift()) < 1) return;
  lend(0, 0);
  const wanted = scroller.scrollTop + drift();
  if (wanted < 0) lend(-wanted, 0);
  scroller.scrollTop = wanted;
  // A short page must first be made to fill its place.
  if (drift() >= 1) lend(0, drift() + scroller.clientHeight);
  scroller.scrollTop += drift();
}

// `change` leaves what was just tapped where it is.
export function holding(change) {
  const control = held();
  const stood = control && control.getBoundingClientRect().top;
  change();
  if (control?.offsetParent) holdAt(control, stood);
}

function standing(button) {
  const fixed = button.form ? $$("[type=hidden]", button.form).map((one) => one.value) : [];
  return { box: button.getBoundingClientRect(), meaning: `${fixed} ${button.form?.dataset.answer}` };
}

// After `change`, a button that is new, has moved or means something else waits until it is seen.
export function steadily(change) {
  const stage = $("#stage") ?? document.body;
  const before = new Map($$(ACTING_BUTTON).map((one) => [one, standing(one)]));
  const { top } = stage.getBoundingClientRect();
  if (!held() && lent.before + lent.after) letGo();
  holding(() => {
    change();
    if (stage.scrollTop) stage.scrollTop += stage.getBoundingClientRect().top - top;
  });
  const tap = recentTap();
  for (const [button, { box, meaning }] of $$(ACTING_BUTTON).map((one) => [one, standing(one)])) {
    const was = before.get(button);
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    if (!box.width || button === tap.button) continue;
    if (was?.meaning === meaning && covers(was.box, middle)) continue;
    const deaf = { pointerEvents: ["none", "none"] };
    if (covers(box, tap)) button.animate({ ...deaf, filter: ["grayscale(1)", "none"] }, READING_MS);
    else button.animate(deaf, SEEING_MS);
  }
}

addEventListener("keydown", noteEnter, true);
addEventListener("click", judgeTap, true);
for (const type of ["pointerdown", "click"]) addEventListener(type, noteTouch, true);
