// Sending forms, and filling in their odds and advice.

import { $, $$, announce, coalesced, fill, on, pause } from "./dom.js";
import {
  actionOf, controlsOf, gather, keepHeld, labelRollButton, leaveOneOffRoll, resetControl, stateOf,
  unaimedIn,
} from "./controls.js";
import { catchUp, go, post, say, showCard } from "./page.js";
import { DOUBLE_TAP_MS, holding } from "./taps.js";

export function complain(form, message = "") {
  const slot = $('[data-slot="error"]', form);
  slot?.classList.toggle("pointing", message.includes("^"));
  if (slot) slot.textContent = message;
  else if (message) say(message, "error");
  if (message) slot?.scrollIntoView({ block: "nearest" });
}

export function isReady(form, submitter) {
  const unaimed = unaimedIn(form, submitter);
  if (unaimed) complain(form, "Choose a target first.");
  unaimed?.scrollIntoView({ block: "nearest" });
  return !unaimed && (!form.dataset.with || controlsOf(form).every((one) => one.reportValidity()));
}

// Each tap is a request of its own. Only the retries within `post` share a key.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// A report is of the file that was chosen then.
on("change", "[type=file]", ({ form }) => {
  complain(form);
  fill(form, { report: "" });
});

// Only what was previewed can be confirmed.
on("input", "form.importing", (form, { target }) => {
  if (target.matches("textarea")) $("[type=file]", form).value = "";
  stateOf(form).edits = (stateOf(form).edits ?? 0) + 1;
  fill(form, { report: "" });
});

async function deliver(form, submitter, body) {
  const chooser = $("[type=file]", form);
  // A file stands in for any text that was pasted beside it.
  if (chooser?.files.length)
    return import("./upload.js").then(
      ({ upload }) => upload(form.dataset.post, { ...body.arguments, text: "" }, chooser),
      () => ({ error: "The table cannot be reached. Check your connection, then reload this page." }),
    );
  if (submitter?.dataset.post) return post(submitter.dataset.post, body, { acts: true });
  if (form.dataset.post) return post(form.dataset.post, body.arguments, { acts: true });
  if (form.dataset.ask) return post("/ui/ask", body);
  return post("/ui/do", { ...body, key: newKey() }, { tries: 4, acts: true });
}

export async function send(form, submitter, extra = {}, errorsIn = form) {
  // A button with an address of its own is no second tap on the form's.
  const state = "repeats" in form.dataset ? {} : stateOf(submitter?.dataset.post ? submitter : form);
  if (!isReady(form, submitter)) return false;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (state.busy || (question && !confirm(question))) return false;
  const buttons = $$("button:not([type]), [data-real]", form);
  state.busy = true;
  const once = controlsOf(form).filter((control) => "once" in control.dataset);
  const sent = once.map((control) => control.value);
  for (const button of buttons) button.setAttribute("aria-disabled", "true");
  const settled = pause(DOUBLE_TAP_MS);
  complain(errorsIn);
  fill(form, { report: '<p class="hint">Working…</p>' });
  const body = { ...gather(form, submitter), ...extra };
  const { edits } = state;
  const reply = await deliver(form, submitter, body);
  fill(form, { report: "" });
  settled.then(() => {
    state.busy = false;
    for (const button of buttons) button.removeAttribute("aria-disabled");
  });
  complain(errorsIn, reply.error);
  if (reply.error) return false;
  if (reply.go) return go(reply.go, reply.said);
  if (edits !== state.edits && !reply.entry) return false;
  fill(form, reply.fill);
  if (reply.fill) $('[data-slot="report"]', form).scrollIntoView({ block: "nearest" });
  if (reply.said) say(reply.said);
  if (reply.card) showCard(reply.entry, reply.card, { own: true, unseen: reply.unseen });
  if (reply.entry) {
    form.closest("dialog")?.close();
    // What was typed while the answer was on its way is for the next time.
    once.filter((control, at) => control.value === sent[at]).forEach(resetControl);
    for (const chooser of $$("[type=file]", form)) chooser.value = "";
    leaveOneOffRoll(form);
    if (form.matches(PREVIEWED)) updatePreviews(form);
  }
  announce("done", { form, submitter, body, entry: reply.entry });
  // Saved controls follow the server again, rather than what was typed.
  catchUp(reply.entry || Infinity).then(() => "changes" in form.dataset && form.reset());
  return true;
}

const wantsRealDice = (form) =>
  "odds" in form.dataset && $("[data-real-dice]:checked", $(".ways", form) ?? $("#ways") ?? form);

on("submit", "form:not([action], #pad form)", (form, event) => {
  event.preventDefault();
  if ("changes" in form.dataset && !Object.keys(gather(form).was).length) {
    complain(form);
    form.closest("dialog")?.close();
    say("Nothing changed.");
  } else if (wantsRealDice(form)) announce("real dice", { form, submitter: event.submitter });
  else if (!form.dataset.forecast) send(form, event.submitter);
});

function updater(form, address, actionNow = () => actionOf(form)) {
  let answered;
  return coalesced(async () => {
    await pause(60);
    if (!form.isConnected) return;
    if (unaimedIn(form) || $(":invalid[required]", form)) {
      for (const slot of $$("div[data-slot]", form)) slot.replaceChildren();
      return;
    }
    const body = gather(form, null, actionNow());
    // A slow question names what its answer rests on, and is not asked again until that changes.
    const question = form.dataset.basis && form.dataset.basis + JSON.stringify(body);
    if (question && question === answered) return;
    const reply = await post(address, body);
    answered = reply.fill && question;
    holding(() => fill(form, reply.fill));
  });
}

function updatePreviews(form) {
  const { preview, advice, forecast } = form.dataset;
  $$("[data-held]:not([data-aim])", form).forEach(keepHeld);
  const action = actionOf(form);
  for (const part of $$("[data-for]", form))
    part.hidden = !part.dataset.for.split(" ").includes(action);
  $$("[data-aim]", form).forEach(keepHeld);
  labelRollButton(form);
  if (form.closest("[hidden], details:not([open]), dialog:not([open])")) return;
  const state = stateOf(form);
  const advised = () => $("[data-advised]:checked", form)?.dataset.advised ?? actionOf(form);
  state.updaters ??= [
    preview !== undefined && updater(form, "/ui/preview"),
    advice !== undefined && updater(form, "/ui/advice", advised),
    forecast && updater(form, "/ui/forecast"),
  ].filter(Boolean);
  for (const ask of state.updaters) ask();
}

const PREVIEWED = "form[data-preview], form[data-forecast]";

// On the window, so that it comes after whatever takes note of the change.
addEventListener("input", ({ target }) => {
  const form = target.closest?.(PREVIEWED);
  if (!form) return;
  complain(form);
  updatePreviews(form);
});

export function showPreviews(within = document) {
  $$(PREVIEWED, within).forEach(updatePreviews);
  announce("shown", within);
}
