// Drawing a rule set's sketch of its table. Points are in its own units, from the bottom left.

import { all, one } from "./page.js";

/** As in the server's drawings, whose styles these share. */
const [WIDTH, MARGIN] = [1000, 6];
/** In pixels. */
const [LETTERS, SMALLEST_FIGURE, HANDLE] = [11, 5, 6];
const [NARROWEST_CELL, WIDEST_CELL, TRAY, TALLEST] = [30, 110, 58, 600];
/** In the table's units. */
const [GRID, HUDDLE] = [6, 0.25];

export const distance = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);

export const nearest = (things, point, placeOf) =>
  things.toSorted((a, b) => distance(placeOf(a), point) - distance(placeOf(b), point))[0];

export function isInside(point, corners) {
  const [x, y] = point;
  const crossed = corners.filter(([fromX, fromY], place) => {
    const [toX, toY] = corners.at(place - 1);
    return fromY > y !== toY > y && x < fromX + ((toX - fromX) * (y - fromY)) / (toY - fromY);
  });
  return crossed.length % 2 === 1;
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const nameOf = (token) => token.field.at(-2);
const isSame = (token, other) => `${token.field}` === `${other?.field}`;

export class Sketch {
  isPainting = false;
  /** How many there are to one of the table's units. */
  pixels = 1;
  #svg;
  #cursor;

  /** What was selected in the sketch `before` stays so. */
  constructor(svg, { width, height, tokens, cells }, faults, before) {
    this.#svg = svg;
    this.width = width;
    this.height = height;
    this.cells = cells;
    const faultOf = ({ field }) => faults.find((fault) => fault.field.replaceAll('"', "") === field.join("."));
    this.tokens = tokens.map((token) => ({ ...token, fault: faultOf(token)?.cause }));
    this.selected = this.tokens.find((token) => isSame(token, before?.selected));
    this.#cursor = Math.min(before ? before.#cursor : 0, Math.max(cells.length - 1, 0));
  }

  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM().inverse());
    return [x / this.#scale, this.height - y / this.#scale];
  }

  cellAt(point) {
    return this.cells.find((cell) => distance(cell.centre, point) < 1 && isInside(point, cell.corners));
  }

  /** The next cell that way, or the same one at the map's edge. */
  beside(cell, [right, up]) {
    const [x, y] = cell.centre;
    const aim = [x + right + 0.01 * up, y + up];
    const ahead = this.cells.filter(({ centre }) => (centre[0] - x) * right + (centre[1] - y) * up > 0.6);
    return nearest(ahead, aim, ({ centre }) => centre) ?? cell;
  }

  outline({ written_as, points }) {
    if (written_as !== "rect") return points;
    const [[x, y], [farX, farY]] = points;
    return [points[0], [farX, y], points[1], [x, farY]];
  }

  /** Those of the selected piece of terrain, by which it is reshaped. */
  corners() {
    return this.selected && !this.selected.radius ? this.selected.points : [];
  }

  /** Figures that have no place wait in a row under the table, and those in one cell stand round its centre. */
  centreOf(token) {
    if (token.points.length && token.written_as !== "cell") return token.points[0];
    const fellows = this.tokens.filter((other) => other.radius && `${other.points}` === `${token.points}`);
    const share = (fellows.indexOf(token) + 0.5) / fellows.length;
    if (!token.points.length) return [this.width * share, (-0.5 * TRAY) / this.pixels];
    const [x, y] = token.points[0];
    if (fellows.length < 2) return [x, y];
    return [x + HUDDLE * Math.sin(2 * Math.PI * share), y + HUDDLE * Math.cos(2 * Math.PI * share)];
  }

  describe(thing) {
    if (thing.centre) return `${thing.name}: ${thing.notes.join(", ") || "plain ground"}`;
    const [name, { points, written_as, fault }] = [nameOf(thing), thing];
    if (fault || !points.length) return fault ? `${name}: ${fault}` : `${name} has no place yet`;
    if (written_as === "cell") return `${name} at ${this.cellAt(points[0]).name}`;
    const size = written_as === "rect" && [0, 1].map((axis) => +Math.abs(points[1][axis] - points[0][axis]).toFixed(2));
    return `${name} at ${points[0].join(", ")}${size ? `, ${size.join(" by ")}` : ""}`;
  }

  select(token) {
    if (token === this.selected) return;
    this.selected = token;
    this.drawTokens();
    if (token) one(`[data-token="${this.tokens.indexOf(token)}"]`, this.#svg).focus({ preventScroll: true });
  }

  /** Mark a cell as painted, until the server has said what it is. */
  wet(cell) {
    this.#element(cell).classList.add("wet");
    return cell;
  }

  moveCursor(cell) {
    this.#element(this.cells[this.#cursor]).removeAttribute("tabindex");
    this.#cursor = this.cells.indexOf(cell);
    this.#element(cell).tabIndex = 0;
    this.#element(cell).focus();
  }

  draw() {
    const room = this.#svg.parentElement.clientWidth;
    if (!room) return;
    const fitting = Math.min(room / this.width, Math.min(0.62 * innerHeight, TALLEST) / this.height, WIDEST_CELL);
    this.pixels = Math.max(fitting, this.cells.length ? NARROWEST_CELL : 0);
    const hasTray = this.cells.length || this.tokens.some((token) => !token.points.length);
    const depth = (this.height + (hasTray ? TRAY / this.pixels : 0)) * this.#scale;
    this.#svg.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${WIDTH + 2 * MARGIN} ${depth + 2 * MARGIN}`);
    this.#svg.setAttribute("width", Math.floor(this.width * this.pixels));
    this.#svg.classList.toggle("painting", this.isPainting);
    const ground = this.cells.length ? this.cells.flatMap((cell, place) => this.#cell(cell, place)) : this.#table();
    const tray = hasTray ? [this.#label([this.width / 2, -10 / this.pixels], "Not placed", "faint")] : [];
    this.#replace(".under", [...ground, ...tray]);
    this.drawTokens();
  }

  drawTokens() {
    const corner = (point, place) =>
      this.#circle(point, HANDLE / this.pixels, {
        ...this.#control(this.selected, `Corner ${place + 1} of ${nameOf(this.selected)}`),
        "data-corner": place,
        class: "handle",
      });
    const drawn = (token) => [this.#token(token), ...(token === this.selected ? this.corners().map(corner) : [])];
    this.#replace(".over", [...this.tokens.flatMap(drawn), ...this.#names()]);
  }

  get #scale() {
    return WIDTH / this.width;
  }

  #element(cell) {
    return one(`[data-cell="${this.cells.indexOf(cell)}"]`, this.#svg);
  }

  /** Whatever had the focus has it again. */
  #replace(layer, shapes) {
    const keyOf = ({ dataset }) => `${dataset.token} ${dataset.corner} ${dataset.cell}`;
    const focused = one(`${layer} :focus`, this.#svg);
    one(layer, this.#svg).replaceChildren(...shapes);
    const again = focused && all("[tabindex]", this.#svg).find((other) => keyOf(other) === keyOf(focused));
    again?.focus({ preventScroll: true });
  }

  #place([x, y]) {
    return [x * this.#scale, (this.height - y) * this.#scale];
  }

  #polygon(points, attributes, tag = "polygon") {
    return shape(tag, { points: points.map((point) => this.#place(point)).join(" "), ...attributes });
  }

  #circle(centre, radius, attributes) {
    const [cx, cy] = this.#place(centre);
    return shape("circle", { cx, cy, r: radius * this.#scale, ...attributes });
  }

  #label(centre, text, look = "") {
    const [x, y] = this.#place(centre);
    const size = (LETTERS / this.pixels) * this.#scale;
    return shape("text", { x, y, "font-size": size, class: `label ${look}`, "aria-hidden": true }, text);
  }

  #table() {
    const { width, height } = this;
    const marks = (length) => Array.from({ length: Math.ceil(length / GRID) - 1 }, (_, place) => (place + 1) * GRID);
    const line = (...points) => this.#polygon(points, { class: "grid" }, "polyline");
    const edges = this.outline({ written_as: "rect", points: [Array(2).fill(0), [width, height]] });
    return [
      this.#polygon(edges, { class: "ground" }),
      ...marks(width).map((x) => line([x, 0], [x, height])),
      ...marks(height).map((y) => line([0, y], [width, y])),
    ];
  }

  #cell(cell, place) {
    const [[x, y], row] = [cell.centre, LETTERS / this.pixels];
    const stop = this.isPainting && place === this.#cursor ? { tabindex: 0 } : {};
    const attributes = { class: `cell ${cell.style}`, "data-cell": place, "aria-label": this.describe(cell), ...stop };
    const room = Math.floor((1.9 * this.pixels) / LETTERS);
    const short = (note) =>
      note.length > room ? `${note.slice(0, room - 2).trim()}${note.match(/[+-]?\d+°?$/) ?? ""}` : note;
    const notes = cell.notes.slice(0, 2).map((note, line) => this.#label([x, y + 0.06 - line * row], short(note)));
    const name = this.pixels > 44 ? [this.#label([x, y + 0.32], cell.name, "faint")] : [];
    return [this.#polygon(cell.corners, attributes), ...notes, ...name];
  }

  #control(token, label) {
    const stop = this.isPainting ? {} : { tabindex: 0 };
    return { ...stop, role: "button", "aria-label": label, "data-token": this.tokens.indexOf(token) };
  }

  #radius(token) {
    return Math.max(token.radius, SMALLEST_FIGURE / this.pixels);
  }

  #token(token) {
    const looks = [token.style, token.side !== null && `side-${token.side % 12}`];
    looks.push(token === this.selected && "selected", token.fault && "faulty");
    const attributes = { ...this.#control(token, this.describe(token)), class: looks.filter(Boolean).join(" ") };
    return token.radius
      ? this.#circle(this.centreOf(token), this.#radius(token), attributes)
      : this.#polygon(this.outline(token), attributes);
  }

  /** As many as fit without running into each other: the selected one first, then the figures. */
  #names() {
    const [row, placed] = [LETTERS / this.pixels, []];
    for (const token of new Set([this.selected, ...this.tokens.toReversed()].filter(Boolean))) {
      const [points, half] = [token.radius ? [this.centreOf(token)] : token.points, 0.29 * row * nameOf(token).length];
      const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
      const x = (Math.min(...xs) + Math.max(...xs)) / 2;
      const foot = Math.min(...ys) - (token.radius && this.#radius(token));
      const at = [Math.max(half, Math.min(this.width - half, x)), foot - 0.7 * row];
      const meets = (other) => Math.abs(other.at[0] - at[0]) < other.half + half && Math.abs(other.at[1] - at[1]) < row;
      if (!placed.some(meets)) placed.push({ at, half, name: nameOf(token) });
    }
    return placed.map(({ at, name }) => this.#label(at, name));
  }
}
