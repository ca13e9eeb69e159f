// A drawing that can be zoomed, dragged and clicked, and that keeps its view when it is drawn again.

import { all, on, one } from "./page.js";

const MOST_ZOOM = 16;
const DRAG = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

export class Board {
  #zoom = 1;
  #centre = null;
  #pointers = new Map();
  #dragged = 0;

  /** `onClick` is given the point in the drawing's own units, the name and title of what lies there, and `isPiece`. */
  constructor(card, onClick) {
    this.card = card;
    const listen = (type, handle) => on(type, "svg.drawing", (_, event) => handle(event), card);
    listen("pointerdown", (event) => {
      if (event.isPrimary) this.#pointers.clear();
      this.#pointers.set(event.pointerId, event);
      this.#dragged = 0;
    });
    listen("pointermove", (event) => event.buttons && this.#drag(event));
    listen("pointerup", (event) => this.#pointers.delete(event.pointerId));
    listen("click", (event) => this.#dragged < DRAG && onClick(this.#hit(event)));
    listen("keydown", (event) => this.#nudge(event));
    listen("wheel", (event) => {
      if (!event.ctrlKey && this.#zoom === 1) return;
      event.preventDefault();
      this.#zoomBy(Math.exp(-event.deltaY / 300), this.#pointOf(event));
    });
    on("click", "[data-zoom]", (button) => this.#zoomBy(Number(button.dataset.zoom)), card);
  }

  /** Call it whenever the drawing has been replaced. */
  adopt() {
    this.svg = one("svg.drawing", this.card);
    one(".zoom", this.card).hidden = !this.svg;
    if (!this.svg) return;
    const { x, y, width, height } = this.svg.viewBox.baseVal;
    this.whole = { x, y, width, height };
    this.svg.tabIndex = 0;
    this.#look();
  }

  /** Pick out these named shapes, and mark these points. */
  highlight(names, points = []) {
    if (!this.svg) return;
    for (const shape of all("[data-name]", this.svg)) shape.classList.toggle("lit", names.includes(shape.dataset.name));
    for (const old of all(".target", this.svg)) old.remove();
    const { scale, height } = this.svg.dataset;
    for (const [x, y] of points) {
      const mark = document.createElementNS(this.svg.namespaceURI, "path");
      mark.setAttribute("class", "target");
      mark.setAttribute("d", `M${x * scale},${(height - y) * scale}m-20,0h40m-20,-20v40m0,-8a12,12 0 1 0 -.1,0`);
      this.svg.append(mark);
    }
  }

  #pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  #hit(event) {
    const [{ x, y }, { scale, height }] = [this.#pointOf(event), this.svg.dataset];
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    const shapes = under
      .filter((shape) => shape instanceof SVGElement)
      .filter((shape) => shape.parentNode === this.svg);
    const name = shapes.find((shape) => shape.dataset.name)?.dataset.name;
    const title = shapes.map((shape) => one("title", shape)?.textContent).find(Boolean);
    const isPiece = all(".piece, .faint-piece", this.svg).some((shape) => name && shape.dataset.name === name);
    return { x: x / scale, y: height - y / scale, name, title, isPiece };
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== before);
    this.#pointers.set(event.pointerId, event);
    this.#dragged += apart(event, before);
    if (other) return this.#zoomBy(apart(event, other) / (apart(before, other) || 1), this.#pointOf(other));
    const [from, to] = [this.#pointOf(before), this.#pointOf(event)];
    this.#pan(from.x - to.x, from.y - to.y);
  }

  #nudge(event) {
    if (!ARROWS[event.key] || this.#zoom === 1) return;
    event.preventDefault();
    this.#pan(...ARROWS[event.key].map((way) => (way * this.whole.width) / this.#zoom / 8));
  }

  #pan(x, y) {
    this.#centre = { x: this.#centre.x + x, y: this.#centre.y + y };
    this.#look();
  }

  #zoomBy(factor, about = this.#centre) {
    const zoom = clamp(this.#zoom * factor, 1, MOST_ZOOM);
    const closer = 1 - this.#zoom / zoom;
    this.#zoom = zoom;
    this.#pan((about.x - this.#centre.x) * closer, (about.y - this.#centre.y) * closer);
  }

  #look() {
    const { x, y, width, height } = this.whole;
    const [across, down] = [width / this.#zoom / 2, height / this.#zoom / 2];
    this.#centre = {
      x: clamp(this.#centre?.x ?? 0, x + across, x + width - across),
      y: clamp(this.#centre?.y ?? 0, y + down, y + height - down),
    };
    this.svg.setAttribute("viewBox", `${this.#centre.x - across} ${this.#centre.y - down} ${2 * across} ${2 * down}`);
    this.svg.classList.toggle("zoomed", this.#zoom > 1);
  }
}
