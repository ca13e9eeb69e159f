// The calculator: one or two variants of a scenario, reckoned again whenever either changes.

import { stream } from "./client.js";
import { Editor } from "./editor.js";
import { act, all, copy, explain, make, on, one, press, shareable } from "./page.js";

const asking = one("#asking form").elements;
const progress = one("#progress");
const listed = (box) => box.value.split(",").map((item) => item.trim()).filter(Boolean);
let texts = [];
let editing = 0;
let running = { request: "", job: new AbortController() };

const editor = new Editor((found) => {
  texts[editing] = editor.text;
  one("#outcome-title").textContent = found.title || "Chances";
  if (!found.faults.length) {
    one("#facts").replaceChildren(...found.facts.map((value) => make("option", { value })));
    asking.facts.placeholder = found.headlines.join(", ");
  }
  reckon();
});

const fragment = () => editor.fragment({ texts, facts: asking.facts.value, given: asking.given.value });

function say(text, className) {
  Object.assign(progress, { textContent: text, className });
}

async function reckon() {
  fragment().then((packed) => history.replaceState(null, "", `/odds#${packed}`));
  const body = {
    variants: texts.map((text) => editor.upload(text)),
    facts: listed(asking.facts),
    given: listed(asking.given),
    seconds: Number(asking.seconds.value),
  };
  if (running.request === JSON.stringify(body)) return;
  running.job.abort();
  const { job } = (running = { request: JSON.stringify(body), job: new AbortController() });
  one("#charts").className = "stale";
  if (editor.found.faults.length) return say("Mend the scenario's faults to see its odds.", "callout warn");
  say("Working it out", "faint working");
  try {
    for await (const { html } of stream("/fragments/odds", { body, signal: job.signal })) {
      Object.assign(one("#charts"), { innerHTML: html, className: "" });
      say("Refining", "faint working");
    }
    say("", "");
  } catch (error) {
    if (job.signal.aborted) return;
    running.request = "";
    say(explain(error), "callout bad");
  }
}

async function edit(variant) {
  editing = variant;
  one("#variants").hidden = texts.length < 2;
  one("#compare").textContent = texts.length < 2 ? "Compare a variant" : "Drop the variant";
  press(all("[data-variant]"), all("[data-variant]")[variant]);
  await editor.open(texts[variant]);
}

async function keepTyping() {
  await editor.settled();
  texts[editing] = editor.text;
}

act("click", "[data-variant]", (button) => keepTyping().then(() => edit(Number(button.dataset.variant))));
act("click", "#compare", async () => {
  await keepTyping();
  texts = texts.length < 2 ? [texts[0], texts[0]] : [texts[0]];
  await edit(texts.length - 1);
});
act("click", "#share", async () => {
  await keepTyping();
  await copy(shareable(`/odds#${await fragment()}`), "Link");
});
act("click", "#play", async () => {
  await keepTyping();
  location.assign(`/new#${await editor.fragment({ texts: [editor.text] })}`);
});
on("change", "#asking form", reckon);
on("submit", "#asking form", reckon);
addEventListener("hashchange", () => location.reload());

const opening = await editor.opening();
texts = opening.texts.slice(0, 2);
asking.facts.value = opening.facts ?? "";
asking.given.value = opening.given ?? "";
one("#asking").open = Boolean(opening.facts || opening.given);
await edit(0);
