// What every page does: rules open in place, dialogs close, the rules can be searched, and refusals are shown.

import { ask } from "./client.js";
import { cited, on, one, showSheet, toast } from "./page.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") toast(cited(event.reason), { bad: true });
});

on("click", "a.rule", async (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.textContent === "GM") return toast("A remark or a ruling by the game master.");
  showSheet((await ask(`/fragments${link.pathname}`)).html);
});

on("click", "[data-close]", (button) => button.closest("dialog").close(button.value));
on("mousedown", "dialog", (dialog, { target, clientX, clientY }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom)) dialog.close();
});

// The fragment holds a token or a scenario, so a jump within the page must leave it alone.
on("click", ".skip, [data-scroll]", (link, event) => {
  event.preventDefault();
  one(link.hash).focus();
  one(link.hash).scrollIntoView();
});

on("input", ".sieve", async (box) => {
  const words = box.value.trim();
  const { html = "" } = words
    ? await ask(`/fragments/rule-search?${new URLSearchParams({ ...box.dataset, words })}`)
    : {};
  if (words !== box.value.trim()) return;
  one("#matches").innerHTML = html;
  one("#unsifted").hidden = Boolean(words);
});
