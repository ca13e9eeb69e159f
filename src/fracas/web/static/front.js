import { visits } from "./memory.js";
import { make, one } from "./page.js";

const cards = visits.entries().map(({ path, title, who }) => {
  const link = make("a", { href: path, className: "card" }, make("strong", {}, title), make("small", {}, who));
  return make("li", {}, link);
});
one("#yours ul").append(...cards);
one("#yours").hidden = !cards.length;
