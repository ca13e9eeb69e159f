// Answering: by button, by typing, by number key, or by pointing at the board.

import { Board } from "./board.js";
import { Refused } from "./client.js";
import { act, all, closeSheet, explain, make, on, one, toast } from "./page.js";
import { api, refresh, sent } from "./seat.js";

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

/** The shapes that an option is about, and where it leads. If its rule set does not say, go by its words. */
function aboutOf(button) {
  const { pieces, point } = JSON.parse(button.dataset.about);
  const text = textOf(button);
  const places = asked().dataset.verbs ? [...text.matchAll(/(-?\d+(?:\.\d+)?),(-?\d+(?:\.\d+)?)/g)] : [];
  const shown = board.names().filter((name) => pieces.includes(name));
  return {
    pieces: shown.length ? shown : board.names().filter((name) => mentions(text, name)),
    point: point ?? places.at(-1)?.slice(1).map(Number),
  };
}

function light(button) {
  const { pieces, point } = button ? aboutOf(button) : { pieces: [], point: null };
  board.highlight(pieces, point ? [point] : []);
}

function optionButton({ answer, label, chance, ...about }) {
  const odds = chance === null ? [] : [make("b", {}, `${(100 * chance).toFixed(1)}%`)];
  const button = make("button", {}, make("kbd", {}, "↵"), make("span", {}, label), ...odds);
  Object.assign(button.dataset, { answer, about: JSON.stringify(about) });
  return button;
}

function offer(heading, ...choices) {
  const cancel = make("button", { className: "quiet", onclick: withdraw }, "Cancel");
  const options = make("div", { className: "options" }, ...choices);
  one("#preview").replaceChildren(make("p", { className: "row" }, make("b", {}, heading), cancel), options);
  light(one("button", options));
}

export function withdraw() {
  previews++;
  one("#preview")?.replaceChildren();
  light(null);
}

/** What each of these answers would mean or, if none is legal, why the first is not, after `excuse`. */
async function preview(heading, answers, excuse) {
  withdraw();
  const [mine, question] = [previews, asked()];
  const tried = await Promise.all(answers.map(meaningOf));
  if (mine !== previews || question !== asked()) return;
  const legal = tried.filter((option) => option.answer);
  const distinct = legal.filter((option) => option === legal.find(({ label }) => label === option.label));
  if (distinct.length) offer(heading, ...distinct.map(optionButton));
  else offer(heading, make("p", { className: "callout bad" }, excuse + tried[0].label));
}

/** The option that an answer stands for or, as a label with no answer, why there is none. */
const meaningOf = (answer) => api("/preview", { body: { answer } }).catch((error) => ({ label: explain(error) }));

async function pointAt({ x, y, name, title }) {
  const verbs = asked()?.dataset.verbs.split(" ").filter(Boolean) ?? [];
  const options = all(".question > .options button");
  const answering = options.filter((button) => name && mentions(button.dataset.answer, name));
  const naming = answering.length ? answering : options.filter((button) => aboutOf(button).pieces.includes(name));
  if (naming.length) {
    withdraw();
    offer(title ?? name, ...naming.map((button) => button.cloneNode(true)));
  } else if (verbs.length) {
    const point = `${x.toFixed(1)},${y.toFixed(1)}`;
    const answers = verbs.map((verb) => `${verb} ${point}`);
    await preview(`To ${point}`, answers, name ? `No option names ${name}, and nor can you go there: ` : "");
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
    sent(one(".typed", question));
  } catch (error) {
    question.inert = false;
    if (error instanceof Refused && error.status === 409) refresh();
    one("[name=answer]", question)?.focus({ preventScroll: true });
    throw error;
  }
}

act("click", "[data-answer]", (button) => move("/answer", { answer: button.dataset.answer }));
act("submit", ".typed", (form) => move("/answer", { answer: form.elements.answer.value }));
act("click", "[data-delegate]", ({ dataset }) => {
  closeSheet();
  return move("/delegate", { span: dataset.delegate, question: Number(dataset.from) });
});

on("input", ".typed input", ({ value }) => {
  clearTimeout(typing);
  one(".typed output").value = "";
  typing = setTimeout(() => explainTyped(value), PAUSE);
});

async function explainTyped(answer) {
  const note = one(".typed output");
  const { label } = answer.trim() ? await meaningOf(answer) : { label: "" };
  if (note && note.form?.elements.answer.value === answer) note.value = label === answer ? "" : label;
}

for (const type of ["pointerover", "focusin"]) on(type, ".options button", light);
on("pointerout", ".question > .options", () => light(one("#preview button[data-answer]")));

on("keydown", "body", (_, event) => {
  // Held down, it would answer question after question.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.target.closest("input, select, textarea, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[1-9]$/.test(event.key)) all(".question > .options button")[event.key - 1]?.focus();
  if (event.key === "Escape") withdraw();
});
