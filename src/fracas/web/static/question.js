// Answering: by button, by typing, by number key, or by pointing at the board.

import { Board } from "./board.js";
import { Refused } from "./client.js";
import { act, all, closeSheet, make, on, one, toast } from "./page.js";
import { api, refresh } from "./seat.js";

const PAUSE = 300;
const asked = () => one(".question");
const questionId = () => Number(asked().dataset.question);
const textOf = (button) => `${button.dataset.answer} ${one("span", button)?.textContent}`;
let previews = 0;
let typing;

export const board = new Board(one(".scene"), pointAt);

function mentions(text, name) {
  const escaped = name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}_-])${escaped}(?![\\p{L}\\p{N}_-])`, "u").test(text);
}

/** Show on the board all that an option names and, if this question takes points, where it would end up. */
function light(button) {
  const text = button ? textOf(button) : "";
  const places = asked()?.dataset.verbs ? [...text.matchAll(/(-?\d+(?:\.\d+)?),(-?\d+(?:\.\d+)?)/g)] : [];
  const points = places.slice(-1).map(([, x, y]) => [Number(x), Number(y)]);
  board.highlight(board.names().filter((name) => mentions(text, name)), points);
}

function optionButton({ answer, label, chance }) {
  const odds = chance === null ? [] : [make("b", {}, `${(100 * chance).toFixed(1)}%`)];
  const button = make("button", {}, make("kbd", {}, "↵"), make("span", {}, label), ...odds);
  button.dataset.answer = answer;
  return button;
}

function offer(heading, ...choices) {
  const cancel = make("button", { className: "quiet", onclick: withdraw }, "Cancel");
  const options = make("div", { className: "options" }, ...choices);
  one("#preview").replaceChildren(make("p", { className: "row" }, make("b", {}, heading), cancel), options);
  light(one("button", options));
}

function withdraw() {
  previews++;
  one("#preview")?.replaceChildren();
  light(null);
}

/** What each of these answers would mean or, if none is legal, why the first is not. */
async function preview(heading, answers) {
  const mine = ++previews;
  const tried = await Promise.allSettled(answers.map((answer) => api("/preview", { body: { answer } })));
  if (mine !== previews || !asked()) return;
  const legal = tried.map(({ value }) => value).filter(Boolean);
  const buttons = legal.filter((option) => option === legal.find(({ label }) => label === option.label)).map(optionButton);
  offer(heading, ...(buttons.length ? buttons : [make("p", { className: "callout bad" }, tried[0].reason.message)]));
}

async function pointAt({ x, y, name, title }) {
  const verbs = asked()?.dataset.verbs.split(" ").filter(Boolean) ?? [];
  const options = all(".question > .options button");
  const about = (text) => options.filter((button) => name && mentions(text(button), name));
  const naming = [about((button) => button.dataset.answer), about(textOf)].find((found) => found.length) ?? [];
  if (naming.length) {
    withdraw();
    offer(title ?? name, ...naming.map((button) => button.cloneNode(true)));
  } else if (verbs.length) {
    const point = `${x.toFixed(1)},${y.toFixed(1)}`;
    await preview(`To ${point}`, verbs.map((verb) => `${verb} ${point}`));
  } else {
    return void (title && toast(title));
  }
  one("#preview .options button")?.focus({ preventScroll: true });
  one("#preview")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

/** Every way of answering quotes the question that is on the page, so an old page cannot answer a newer one. */
async function move(path, body) {
  const question = asked();
  if (!question || question.inert) return;
  question.inert = true;
  clearTimeout(typing);
  try {
    await api(path, { body: { question: questionId(), ...body } });
  } catch (error) {
    question.inert = false;
    if (error instanceof Refused && error.status === 409) refresh();
    one("[name=answer]", question)?.focus({ preventScroll: true });
    throw error;
  }
}

act("click", "[data-answer]", (button) => move("/answer", { answer: button.dataset.answer }));
act("submit", ".typed", (form) => move("/answer", { answer: form.elements.answer.value }));
act("click", "[data-delegate]", (button) => (closeSheet(), move("/delegate", { span: button.dataset.delegate })));

on("input", ".typed input", ({ value }) => {
  clearTimeout(typing);
  typing = setTimeout(() => explainTyped(value), PAUSE);
});

async function explainTyped(answer) {
  const note = one(".typed output");
  const meaning = answer.trim() && api("/preview", { body: { answer } });
  const { label = "" } = await Promise.resolve(meaning).catch((error) => ({ label: error.message }));
  if (note && note.form?.elements.answer.value === answer) note.value = label === answer ? "" : label;
}

for (const type of ["pointerover", "focusin"]) on(type, ".options button", light);
on("pointerout", ".question > .options", () => light(one("#preview button[data-answer]")));

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault(); // Held down, it would answer question after question.
  if (event.target.closest("input, select, textarea, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[1-9]$/.test(event.key)) all(".question > .options button")[event.key - 1]?.focus();
  if (event.key === "Escape") withdraw();
});
