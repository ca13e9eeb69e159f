// Answering: by button, by typing, by number key, or by pointing at the board.

import { Board } from "./board.js";
import { Refused } from "./client.js";
import { act, all, closeSheet, explain, make, on, one, toast } from "./page.js";
import { api, refresh, sent } from "./seat.js";

const PAUSE = 300;
const asked = () => one(".question");
const questionId = () => Number(asked().dataset.question);
const verbsIn = (list) => list.split(" ").filter(Boolean);
let previews = 0;
let typing;

export const board = new Board(one(".scene"), pointAt);

/** The shapes that an option is about, and the point that it leads to. */
const aboutOf = (button) => JSON.parse(button.dataset.about);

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

/** Offer the `listed` buttons, and whichever of the answers are legal. With `explains`, say why the rest are not. */
async function preview(heading, listed, answers, explains) {
  withdraw();
  const [mine, question] = [previews, asked()];
  const tried = await Promise.all(answers.map(meaningOf));
  if (mine !== previews || question !== asked()) return;
  const buttons = [...listed, ...tried.filter((option) => option.answer).map(optionButton)];
  const labels = buttons.map((button) => one("span", button).textContent);
  const distinct = buttons.filter((_, place) => labels.indexOf(labels[place]) === place);
  const refusals = answers.flatMap((answer, place) => (tried[place].answer ? [] : `${answer}: ${tried[place].label}`));
  const shown = explains ? refusals : refusals.slice(0, distinct.length ? 0 : 1);
  const notes = shown.map((text) => make("p", { className: "callout bad" }, text));
  if (!distinct.length && !notes.length) notes.push(make("small", {}, "None of your options is about this."));
  offer(heading, ...notes, ...distinct);
}

/** The option that an answer stands for or, as a label with no answer, why there is none. */
const meaningOf = (answer) => api("/preview", { body: { answer } }).catch((error) => ({ label: explain(error) }));

async function pointAt({ x, y, name, title, isPiece }) {
  if (!asked()) return void (title && toast(title));
  const [pointVerbs, pieceVerbs] = [asked().dataset.pointVerbs, asked().dataset.pieceVerbs].map(verbsIn);
  const options = all(".choices > .options button");
  const listed = options.filter((button) => aboutOf(button).pieces.includes(name)).map((each) => each.cloneNode(true));
  if (listed.length || (isPiece && (pieceVerbs.length || !pointVerbs.length))) {
    const isListed = (answer) => options.some((button) => button.dataset.answer === answer);
    const answers = isPiece ? pieceVerbs.map((verb) => `${verb} ${name}`).filter((answer) => !isListed(answer)) : [];
    await preview(title ?? name, listed, answers, true);
  } else if (pointVerbs.length) {
    const point = `${x.toFixed(1)},${y.toFixed(1)}`;
    const answers = pointVerbs.map((verb) => `${verb} ${point}`);
    await preview(`To ${point}`, [], answers, false);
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
    for (const form of all("form", question)) sent(form);
  } catch (error) {
    question.inert = false;
    if (error instanceof Refused && error.status === 409) refresh();
    one("[name=answer]", question)?.focus({ preventScroll: true });
    throw error;
  }
}

/** It becomes a standing answer too, if the form under the options says so. */
function give(answer) {
  const { lasts, condition } = one(".keep")?.elements ?? {};
  if (lasts?.value !== "while") return move("/answer", { answer, lasts: lasts?.value || null });
  if (condition.value.trim()) return move("/answer", { answer, condition: condition.value });
  condition.focus();
  toast("Write the condition first.", { bad: true });
}

act("click", "[data-answer]", (button) => give(button.dataset.answer));
act("submit", ".typed", (form) => give(form.elements.answer.value));
on("submit", ".keep", () => one(".choices > .options button").focus());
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
on("pointerout", ".choices > .options", () => light(one("#preview button[data-answer]")));

on("keydown", "body", (_, event) => {
  // Held down, it would answer question after question.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.target.closest("input, select, textarea, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[1-9]$/.test(event.key)) all(".choices > .options button")[event.key - 1]?.focus();
  if (event.key === "Escape") withdraw();
});
