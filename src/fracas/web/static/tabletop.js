// The table or map of a fight that is being built: tokens are dragged about it, and its cells are painted.

import { all, make, on, one, press } from "./page.js";
import { distance, isInside, nearest, Sketch } from "./sketch.js";

/** In the table's units, such as inches. */
const [STEP, FINE_STEP] = [0.5, 0.1];
/** In pixels: how near a finger or a pointer must come to a token. */
const REACH = { touch: 22, other: 9 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ERASER = "";

const rounded = (number) => Math.round(number * 1000) / 1000;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const nameOf = (token) => token.field.at(-2);

export class Tabletop {
  #box = one("#tabletop");
  #svg = one("svg", this.#box);
  #editor;
  #form;
  /** @type {Sketch | null} */
  #sketch = null;
  /** What a cell is painted with, as a scenario writes it. With null, tokens are moved instead. */
  #brush = null;
  /** A drag or a stroke that is under way, and whatever the server has said meanwhile. */
  #gesture = null;
  #waiting = null;

  constructor(editor, form) {
    this.#editor = editor;
    this.#form = form;
    const svg = this.#svg;
    svg.addEventListener("pointerdown", (event) => this.#press(event));
    svg.addEventListener("pointermove", (event) => (this.#gesture ? this.#drag(event) : this.#hover(event)));
    svg.addEventListener("pointerup", () => this.#release());
    svg.addEventListener("pointercancel", () => this.#release());
    // A finger on bare ground scrolls the page, and one that has hold of something must not.
    svg.addEventListener("touchstart", (event) => this.#gesture && event.preventDefault(), { passive: false });
    svg.addEventListener("mousedown", (event) => this.#gesture && event.preventDefault());
    svg.addEventListener("dblclick", () => this.#brush === null && this.#openCard());
    svg.addEventListener("keydown", (event) => this.#key(event));
    // Listening for the focus on the drawing itself would make it a stop for Tab.
    on("focusin", "svg [tabindex]", (shape) => this.#focused(shape), this.#box);
    on("click", "#tools [aria-pressed]", (button) => this.#choose(button));
    on("click", "#open-card", () => this.#openCard());
    new ResizeObserver(() => this.#gesture || this.#sketch?.draw()).observe(this.#box);
  }

  freeze() {
    this.#box.inert = true;
  }

  /** While faults leave nothing to draw, the table before stays, dimmed, so that the form does not jump about. */
  show(found) {
    this.#waiting = this.#gesture ? found : null;
    if (this.#gesture) return;
    const { sketch, brushes, ruleset } = found.builder ?? {};
    this.#box.inert = !sketch;
    this.#box.hidden = !sketch && (this.#box.hidden || !found.faults.length || ruleset !== this.#box.dataset.ruleset);
    if (!sketch) return;
    if (ruleset !== this.#box.dataset.ruleset) this.#offerTools(sketch.scenery, brushes);
    this.#box.dataset.ruleset = ruleset;
    this.#sketch = new Sketch(this.#svg, sketch, found.faults, this.#sketch);
    this.#sketch.isPainting = this.#brush !== null;
    this.#sketch.draw();
    this.#tell();
  }

  #offerTools(scenery, brushes) {
    const tool = (label, value) => make("button", { value, ariaPressed: "false", className: "chip" }, label);
    const painting = Object.entries(brushes).map(([name, entry]) =>
      tool(capitalised(name.replaceAll("-", " ")), entry),
    );
    const mover = Object.assign(tool("Move units", ""), { id: "mover", ariaPressed: "true" });
    const adder = (table) =>
      make("button", { className: "chip", onclick: () => this.#form.addTo([table]) }, `+ ${capitalised(table)}`);
    one("#tools").replaceChildren(
      ...scenery.map(adder),
      ...(painting.length ? [mover, ...painting, tool("Erase", ERASER)] : []),
    );
    this.#brush = null;
  }

  #choose(button) {
    press(all("#tools [aria-pressed]"), button);
    this.#brush = button.id === "mover" ? null : button.value;
    this.#sketch.isPainting = this.#brush !== null;
    this.#sketch.draw();
    this.#tell();
  }

  /** The line under the table: about what is pointed at, or else what is selected. */
  #tell(cell = null, token = this.#sketch.selected) {
    const about = token && this.#brush === null;
    const advice =
      this.#brush === null
        ? "Drag a piece, or Tab to it and use the arrow keys."
        : "Drag over the map, or Tab to it and use the arrow keys and Enter.";
    const text = cell ? this.#sketch.describe(cell) : about ? this.#sketch.describe(token) : advice;
    Object.assign(one("#caption"), {
      textContent: text,
      className: about && !cell && token.fault ? "fault bad" : "faint",
    });
    one("#open-card").hidden = this.#brush !== null || !this.#sketch.selected;
  }

  #openCard() {
    if (this.#sketch.selected) this.#form.reveal(this.#sketch.selected.field.slice(0, -1));
  }

  /** A corner of the selected piece, then the nearest figure, then the terrain on top. */
  #grip(event) {
    const sketch = this.#sketch;
    const [point, reach] = [sketch.pointOf(event), (REACH[event.pointerType] ?? REACH.other) / sketch.pixels];
    const corners = sketch.corners().map((at, corner) => ({ at, corner, token: sketch.selected }));
    const figures = sketch.tokens
      .filter((token) => token.radius)
      .map((token) => ({ at: sketch.centreOf(token), token }));
    const within = ({ at, token }) => distance(at, point) < Math.max(reach, token.radius);
    const token = sketch.tokens.findLast((other) => !other.radius && isInside(point, sketch.outline(other)));
    return nearest([...corners, ...figures].filter(within), point, ({ at }) => at) ?? (token && { token });
  }

  #hover(event) {
    const grip = this.#brush === null && this.#grip(event);
    this.#svg.classList.toggle("gripping", Boolean(grip));
    this.#tell(grip ? null : this.#sketch.cellAt(this.#sketch.pointOf(event)), grip?.token);
  }

  #press(event) {
    if (event.button || this.#gesture) return;
    const sketch = this.#sketch;
    if (this.#brush !== null) this.#gesture = { cells: new Set(), last: sketch.pointOf(event) };
    else {
      const grip = this.#grip(event);
      sketch.select(grip?.token);
      this.#tell(grip ? null : sketch.cellAt(sketch.pointOf(event)));
      if (!grip) return;
      const start = grip.token.points.length ? grip.token.points : [sketch.centreOf(grip.token)];
      this.#gesture = { ...grip, from: sketch.pointOf(event), start, before: written(grip.token, sketch) };
    }
    this.#svg.setPointerCapture(event.pointerId);
    if (this.#brush !== null) this.#drag(event);
  }

  #drag(event) {
    const [sketch, gesture] = [this.#sketch, this.#gesture];
    const point = sketch.pointOf(event);
    if (gesture.cells) {
      // A quick stroke reports few points, so those between are painted too.
      const steps = Math.ceil(distance(gesture.last, point) * 4) || 1;
      for (let step = 0; step <= steps; step++) {
        const cell = sketch.cellAt(point.map((end, axis) => end + ((gesture.last[axis] - end) * step) / steps));
        if (cell) gesture.cells.add(sketch.wet(cell));
      }
      gesture.last = point;
    } else if (gesture.token.written_as === "cell") {
      const cell = sketch.cellAt(point);
      this.#place(gesture.token, cell ? [cell.centre] : []);
    } else if (distance(point, gesture.from) * sketch.pixels > 3 || gesture.hasMoved) {
      gesture.hasMoved = true;
      const shift = point.map((end, axis) => Math.round((end - gesture.from[axis]) / STEP) * STEP);
      this.#shift(gesture.token, gesture.start, shift, gesture.corner);
    }
  }

  #release() {
    const gesture = this.#gesture;
    this.#gesture = null;
    if (gesture?.cells) this.#paint([...gesture.cells]);
    else if (gesture && written(gesture.token, this.#sketch) !== gesture.before) this.#keep(gesture.token);
    if (this.#waiting && this.#editor.isSettled) this.show(this.#waiting);
  }

  /** Move a whole piece, or one of its corners, but no further than the table's edge. */
  #shift(token, start, shift, corner) {
    const moving = start.filter((_, place) => corner === undefined || place === corner);
    const [x, y] = [this.#sketch.width, this.#sketch.height].map((size, axis) => {
      const along = moving.map((point) => point[axis]);
      const [least, most] = [token.radius - Math.min(...along), size - token.radius - Math.max(...along)];
      return Math.max(least, Math.min(most, shift[axis]));
    });
    this.#place(
      token,
      start.map((point) => (moving.includes(point) ? [rounded(point[0] + x), rounded(point[1] + y)] : point)),
    );
  }

  #place(token, points) {
    Object.assign(token, { points, fault: "" });
    this.#sketch.drawTokens();
    this.#tell();
  }

  #keep(token, box = undefined) {
    const changes = [["set", token.field, written(token, this.#sketch), "value"]];
    this.#editor.edit({ changes, what: `moving ${nameOf(token)}`, box, redraw: true });
  }

  #paint(cells) {
    const changed = cells.filter((cell) => this.#brush !== ERASER || cell.style !== "ground");
    const changes = changed.map((cell) => ["set", cell.field, this.#brush, "value"]);
    if (changes.length) this.#editor.edit({ changes, what: "painting the map" });
    else this.#sketch.draw();
  }

  #focused({ dataset }) {
    if (dataset.token) this.#sketch.select(this.#sketch.tokens[dataset.token]);
    if (!this.#gesture) this.#tell(dataset.cell && this.#sketch.cells[dataset.cell]);
  }

  #key(event) {
    const [sketch, arrow] = [this.#sketch, ARROWS[event.key]];
    const { token: place, corner, cell } = event.target.dataset;
    const token = sketch.tokens[place];
    if (cell && arrow) sketch.moveCursor(sketch.beside(sketch.cells[cell], arrow));
    else if (cell && ["Enter", " "].includes(event.key)) this.#paint([sketch.wet(sketch.cells[cell])]);
    else if (token && event.key === "Enter") this.#openCard();
    else if (token?.written_as === "cell" && (arrow || event.key === "Delete")) {
      const from = token.points.length && sketch.cellAt(token.points[0]);
      this.#place(token, arrow ? [(from ? sketch.beside(from, arrow) : sketch.cells[0]).centre] : []);
      this.#keep(token, token.field.join("."));
    } else if (token && arrow) {
      const shift = arrow.map((way) => way * (event.shiftKey ? FINE_STEP : STEP));
      this.#shift(
        token,
        token.points.length ? token.points : [sketch.centreOf(token)],
        shift,
        corner && Number(corner),
      );
      this.#keep(token, token.field.join("."));
    } else return;
    event.preventDefault();
  }
}

/** A token's place as its field holds it, or "" if it has none. */
function written({ written_as, points }, sketch) {
  if (!points.length) return "";
  if (written_as === "cell") return JSON.stringify(sketch.cellAt(points[0]).name).replace(/^"(\d+)"$/, "$1");
  if (written_as !== "rect") return JSON.stringify(written_as === "point" ? points[0] : points);
  const [[x, y], [farX, farY]] = points;
  const size = [farX - x, farY - y].map((length) => rounded(Math.abs(length)) || STEP);
  return JSON.stringify([Math.min(x, farX), Math.min(y, farY), ...size]);
}
