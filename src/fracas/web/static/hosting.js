// Starting a game or a campaign, with the server's key if it wants one.

import { ask } from "./client.js";
import { key, links } from "./memory.js";

export function offerKey(form) {
  if (form.elements.key) form.elements.key.value = key.get() ?? "";
}

/** Gives the new room with its links, which this browser keeps because the server cannot show them again. */
export async function host(form, url, body) {
  const token = form.elements.key?.value.trim().toLowerCase();
  const opened = await ask(url, { body, token });
  if (token) key.set(token);
  opened.links.forEach(links.add);
  return opened;
}

export function enter(link, { showingLinks }) {
  if (showingLinks) sessionStorage.setItem("show-links", "yes");
  location.assign(link.path);
}
