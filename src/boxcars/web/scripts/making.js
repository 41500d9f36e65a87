// A form whose parts depend on one another is tried out as it changes, and those are drawn again.

import { $, $$, coalesced, fill, gather, on, pause, post } from "./table.js";

const form = $("form[data-tried]");
const what = (box) => `${box.name}=${box.value}`;
const redraw = coalesced(async () => {
  await pause(0);
  const sent = gather(form);
  const reply = await post(form.dataset.tried, sent);
  const ticked = $$("[type=checkbox]:checked", form).map(what);
  fill(form, reply.fill);
  // A class regroups the boxes. A tick follows its box, unless that is put out of sight.
  for (const one of $$("[type=checkbox]:not(details:not([open]) *)", form))
    one.checked ||= ticked.includes(what(one));
  // A control that has come or gone changes the answer too.
  if (JSON.stringify(gather(form)) !== JSON.stringify(sent)) redraw();
});

on("input", "form[data-tried]", () => {
  $('[data-slot="error"]', form).textContent = "";
  redraw();
});
// On a phone, Enter only puts the keyboard away.
on("keydown", "form[data-tried] input:not([type=radio], [type=checkbox])", (input, event) => {
  if (event.key !== "Enter" || !matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  input.blur();
});
// After Back, the browser puts back what was typed.
if (form) addEventListener("pageshow", redraw);
