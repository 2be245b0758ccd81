// What the page draws over the server's picture of the ground.

/** @import { Point, State } from "./api.js" */
/** @import { Camera } from "./stage.js" */
/** @typedef {[number, number]} Pixel */

export const COLOURS = {
  ink: "#1b2622", path: "#e5322d", start: "#1fb866", gate: "#d63bd0",
  tables: "#1d5be0", search: "#9412a8", none: "#d81e3c",
};

/** Draws one state through one camera. */
export class Painter {
  /** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {State} state */
  constructor(context, camera, state) {
    this.context = context;
    this.camera = camera;
    this.state = state;
  }

  /** The marks that may be many, and so are drawn once into a layer. */
  layer() {
    this.#links();
    this.#flow();
    this.#nodes();
  }

  /** The marks that are drawn at every frame. */
  overlay() {
    const { route, start, goal } = this.state;
    if (route) this.#fill(route.corridor, "#ffffff48");
    this.#gates();
    this.#route();
    if (start) this.#marker(start.point, COLOURS.start);
    if (goal) this.#marker(goal.point, COLOURS.path);
  }

  #links() {
    const { level, hiddenKinds, flow } = this.state;
    const isGraph = level.nodes.length > 0;
    this.context.globalAlpha = isGraph && flow.length ? 0.25 : 1;
    for (const { kind, from, to } of level.links) {
      const { name, colour } = level.kinds[kind];
      if (hiddenKinds.has(name) || !(this.#inStorey(from) || this.#inStorey(to))) continue;
      this.#arrow(this.#pixel(from), this.#pixel(to), colour, isGraph ? 1 : 1.6, isGraph ? 4 : 0);
    }
    this.context.globalAlpha = 1;
  }

  #flow() {
    const { flow, storey, level } = this.state;
    const isGraph = level.nodes.length > 0;
    const isFree = this.#spacer(isGraph ? 1 : 11);
    for (const [state, from, toward, cover] of flow) {
      if (!this.#inStorey(from) || (cover !== null && cover <= storey.high)) continue;
      const [[x, y], to] = [this.#pixel(from), this.#pixel(toward)];
      if (!this.#inView([x, y], to) || !isFree(x, y)) continue;
      if (state === "none") {
        const arm = isGraph ? 6 : 2.5;
        this.#line([[x - arm, y - arm], [x + arm, y + arm], [x, y], [x - arm, y + arm], [x + arm, y - arm]], COLOURS.none, 1.4);
      } else if (isGraph) {
        this.#arrow([x, y], to, COLOURS.tables, 2.2, 4);
      } else {
        const distance = Math.hypot(to[0] - x, to[1] - y);
        const half = Math.min(Math.max(distance * 0.45, 5), 16) / (distance || 1);
        const [right, down] = [(to[0] - x) * half, (to[1] - y) * half];
        this.#arrow([x - right, y - down], [x + right, y + down], COLOURS[state], 1.4);
      }
    }
  }

  #nodes() {
    const visible = this.state.level.nodes.filter(({ point }) => this.#inView(this.#pixel(point)));
    for (const { point, endpoint } of visible) {
      this.#disc(this.#pixel(point), endpoint ? 3.5 : 2, endpoint ? "#fff" : "#9fb3c2");
    }
    const isFree = this.#spacer(18);
    for (const { id, point } of visible.filter((node) => node.endpoint)) {
      const [x, y] = this.#pixel(point);
      if (isFree(x, y, Math.min(id.length, 30) * 7 + 10)) this.#label(id, [x + 8, y - 6]);
    }
  }

  #gates() {
    for (const { name, rings } of this.state.level.gates) {
      const shut = this.state.shut.has(name);
      const corners = this.#fill(rings, shut ? COLOURS.gate : `${COLOURS.gate}58`);
      if (!corners.length) continue;
      const [x, y] = corners.reduce((a, b) => (b[0] > a[0] ? b : a));
      this.#label(shut ? `${name} (shut)` : name, [x + 6, y]);
    }
  }

  #route() {
    const { route, level } = this.state;
    if (!route) return;
    const pixels = route.points.map((point) => this.#pixel(point));
    this.#line(pixels, "#fff", 6);
    for (const { kind, link, start, end } of route.segments) {
      if (link) this.#arrow(pixels[start], pixels[end], kindColour(level.kinds, kind), 3);
      else this.#line(pixels.slice(start, end + 1), COLOURS.path, 3);
    }
  }

  /** @param {Point} point @returns {Pixel} */
  #pixel([x, , z]) {
    return [(x - this.camera.x) * this.camera.scale, (z - this.camera.z) * this.camera.scale];
  }

  /** @param {Point} point */
  #inStorey([, height]) {
    // Heights come rounded.
    return this.state.storey.low - 0.001 <= height && height <= this.state.storey.high + 0.001;
  }

  /** Whether the box round two pixels meets the window. @param {Pixel} a @param {Pixel} b */
  #inView(a, b = a) {
    const sides = [this.camera.width, this.camera.height];
    return sides.every((side, axis) => Math.max(a[axis], b[axis]) > -20 && Math.min(a[axis], b[axis]) < side + 20);
  }

  /**
   * Makes a test that claims a strip of the window, and fails where an earlier one has.
   * @param {number} spacing
   */
  #spacer(spacing) {
    const taken = new Set();
    return (/** @type {number} */ x, /** @type {number} */ y, width = 0) => {
      const first = Math.floor(y / spacing) * 1e5 + Math.floor(x / spacing);
      const cells = Array.from({ length: 1 + Math.ceil(width / spacing) }, (_, index) => first + index);
      if (cells.some((cell) => taken.has(cell))) return false;
      cells.forEach((cell) => taken.add(cell));
      return true;
    };
  }

  /** @param {Pixel[]} pixels @param {string} colour @param {number} width */
  #line(pixels, colour, width) {
    const context = Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    context.beginPath();
    for (const pixel of pixels) context.lineTo(...pixel);
    context.stroke();
  }

  /** @param {Pixel} from @param {Pixel} to @param {string} colour @param {number} width */
  #arrow(from, to, colour, width, stopShort = 0) {
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (!this.#inView(from, to)) return;
    const [right, down] = length ? [(to[0] - from[0]) / length, (to[1] - from[1]) / length] : [0, 1];
    const head = Math.min(Math.max(length * 0.55, 3), 5 + width * 2.5);
    /** @type {(back: number, aside: number) => Pixel} */
    const at = (back, aside) => [to[0] - right * (back + stopShort) - down * aside, to[1] - down * (back + stopShort) + right * aside];
    if (length > head) this.#line([from, at(head * 0.8, 0)], colour, width);
    this.context.beginPath();
    for (const corner of [at(0, 0), at(head, head * 0.45), at(head, -head * 0.45)]) this.context.lineTo(...corner);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /**
   * Fills the rings that are in the storey, and returns their corners.
   * @param {Point[][]} rings @param {string} colour
   */
  #fill(rings, colour) {
    const shown = rings.filter((ring) => ring.some((point) => this.#inStorey(point)));
    const pixels = shown.map((ring) => ring.map((point) => this.#pixel(point)));
    this.context.beginPath();
    for (const ring of pixels) {
      this.context.moveTo(...ring[0]);
      for (const pixel of ring) this.context.lineTo(...pixel);
    }
    this.context.fillStyle = colour;
    this.context.fill();
    return pixels.flat();
  }

  /** @param {Pixel} centre @param {number} radius @param {string} colour */
  #disc(centre, radius, colour) {
    this.context.beginPath();
    this.context.arc(...centre, radius, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /** @param {Point} point @param {string} colour */
  #marker(point, colour) {
    this.#disc(this.#pixel(point), 8, "#fff");
    this.#disc(this.#pixel(point), 5.8, colour);
  }

  /** @param {string} name @param {Pixel} at */
  #label(name, at) {
    const text = name.length > 40 ? `${name.slice(0, 39)}…` : name;
    Object.assign(this.context, { font: "12px system-ui, sans-serif", fillStyle: "#fff", strokeStyle: COLOURS.ink, lineWidth: 3 });
    this.context.strokeText(text, ...at);
    this.context.fillText(text, ...at);
  }
}

/** @param {{name: string, colour: string}[]} kinds @param {string} name */
export const kindColour = (kinds, name) => kinds.find((kind) => kind.name === name)?.colour ?? COLOURS.path;
