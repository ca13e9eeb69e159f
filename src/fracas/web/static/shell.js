// What every page does: rules open in place, dialogs close, lists can be searched, and refusals are shown.

import { ask } from "./client.js";
import { all, explain, on, one, showSheet, toast } from "./page.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") toast(explain(event.reason), { bad: true });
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

// So that "mf42", "rad-hard" and either apostrophe find what is meant.
const bare = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

on("input", "[data-sift]", (box) => {
  const words = box.value.split(/\s+/).map(bare);
  const items = all(box.dataset.sift);
  for (const item of items) item.hidden = !words.every((word) => bare(item.textContent).includes(word));
  one("#no-match")?.toggleAttribute(
    "hidden",
    items.some((item) => !item.hidden),
  );
});
