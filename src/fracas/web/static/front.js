// The games and campaigns that this browser has sat at.

import { visits } from "./memory.js";
import { make, one } from "./page.js";
import { offerUndo } from "./undo.js";

function card(visit) {
  const { path, title, who, standing, time } = visit;
  const when = time && new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const seen = time ? [make("small", {}, `Last seen ${when}: ${standing}`)] : [];
  const link = make("a", { href: path, className: "card" }, make("strong", {}, title), make("small", {}, who), ...seen);
  const onclick = () => {
    visits.remove(path);
    draw();
    offerUndo(`${title} is off this list, but still on the server.`, () => {
      visits.add(visit);
      draw();
    });
  };
  return make("li", {}, link, make("button", { className: "quiet", ariaLabel: `Forget ${title}`, onclick }, "×"));
}

function draw() {
  one("#yours ul").replaceChildren(...visits.entries().map(card));
  one("#yours").hidden = !visits.entries().length;
}

draw();
