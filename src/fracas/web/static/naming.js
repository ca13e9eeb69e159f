// Asking for a name.

import { one } from "./page.js";

export const folded = (name) =>
  String(name)
    .toLowerCase()
    .replace(/[\s_-]/g, "");

export const tidy = (name) => name.trim().replace(/\s+/g, " ");

/** Settles with the name, or with "" if the person thinks better of it. One that is among `taken` is not accepted. */
export function askName(question, verb, usual, taken = []) {
  const dialog = one("#naming");
  const box = one("input", dialog);
  one("span", dialog).textContent = question;
  one(".primary", dialog).textContent = verb;
  box.value = usual;
  box.oninput = () => {
    const twin = taken.find((other) => folded(other) === folded(box.value));
    box.setCustomValidity(twin ? `There is already one called ${twin}.` : box.value.trim() ? "" : "It needs a name.");
  };
  box.oninput();
  dialog.returnValue = "";
  dialog.showModal();
  box.select();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? tidy(box.value) : ""), { once: true });
  });
}
