// The page's state, and what changes it: the user, and a new bake.

import { ask, fromLevel, toLevel } from "./api.js";
import { Painter } from "./paint.js";
import { allHeights, byId, figure, inputById, showLevel, showLook, showNotice, showRoute, showScale } from "./panel.js";
import { Stage, density, prepare } from "./stage.js";

/** @import { End, Level, State, Version } from "./api.js" */
/** @import { Camera } from "./stage.js" */

/** How often to look for a new bake, and how long the camera rests before a sharp picture, in ms. */
const [POLL, REST] = [500, 90];
/** How far from the ground or a node a click may be, in pixels. */
const CLICK_REACH = 14;

/**
 * A level as it is first shown, keeping what still applies of the state before a new bake.
 * @param {Level} level
 * @param {State} [old]
 * @returns {State}
 */
function stateFor(level, old) {
  /** @param {End | null | undefined} end */
  const carry = (end) => (level.polygons ? (end?.id === undefined && end) || null : findNode(level, end?.id));
  const whole = old && allHeights(old.level);
  const chosen = level.polygons && old && (old.storey.low !== whole?.low || old.storey.high !== whole.high);
  return {
    level,
    style: old?.style ?? "map",
    storey: chosen ? old.storey : allHeights(level),
    start: carry(old?.start),
    goal: carry(old?.goal),
    shut: new Set(level.gates.map((gate) => gate.name).filter((name) => old?.shut.has(name))),
    hiddenKinds: old?.hiddenKinds ?? new Set(),
    route: null,
    flow: [],
  };
}

/** @param {Level} level @param {string | undefined} id */
const findNode = (level, id) => level.nodes.find((node) => node.endpoint && node.id === id) ?? null;

/** @param {Set<string>} set @param {string} name @param {boolean} present */
const toggle = (set, name, present) => (present ? set.add(name) : set.delete(name));

class App {
  /** What is out of date. One loop brings these up to date in turn, so answers never cross. */
  #stale = { route: false, flow: false, sharp: false, overview: false };
  /** Clicks whose ground has not been looked up yet. @type {(() => Promise<void>)[]} */
  #clicks = [];
  #working = false;
  #restsAt = 0;

  /** @param {Level} level */
  constructor(level) {
    this.state = stateFor(level);
    this.stage = new Stage(/** @type {HTMLCanvasElement} */ (byId("canvas")), {
      moved: () => {
        this.#restsAt = performance.now() + REST;
        this.#refresh("sharp");
      },
      hovered: (x, z) => this.#showCursor(x, z),
      clicked: (x, z, shift) => {
        this.#clicks.push(() => this.#click(x, z, shift));
        this.#refresh();
      },
      paint: (context, camera) => {
        new Painter(context, camera, this.state).overlay();
        showScale(camera.scale, this.state.level.unit);
      },
    });
    this.#wireControls();
    this.stage.fit(level.bounds);
    this.load(level);
  }

  /** @param {Level} level */
  load(level) {
    this.state = stateFor(level, this.state);
    showLevel(this.state, {
      shut: (gate, shut) => {
        toggle(this.state.shut, gate, shut);
        this.#refresh("route", "flow");
      },
      hide: (kind, hidden) => {
        toggle(this.state.hiddenKinds, kind, hidden);
        this.#look({});
      },
      storey: (storey) => this.#look({ storey }),
      style: (style) => this.#look({ style }),
    });
    this.#look({});
    this.#refresh("route", "flow");
  }

  #wireControls() {
    /** @type {(id: string, event: string, action: () => void) => void} */
    const on = (id, event, action) => byId(id).addEventListener(event, action);
    on("zoom-in", "click", () => this.stage.zoom(1.5));
    on("zoom-out", "click", () => this.stage.zoom(1 / 1.5));
    on("fit", "click", () => this.stage.fit(this.state.level.bounds));
    on("swap", "click", () => this.#setEnds({ start: this.state.goal, goal: this.state.start }));
    on("clear", "click", () => this.#setEnds({ start: null, goal: null }));
    on("flow", "change", () => this.#refresh("flow"));
    for (const id of ["start", "goal"]) on(id, "change", () => this.#type(id));
    // Each slider pushes the other along, so that the range is never upside down.
    on("low", "input", () => {
      const low = inputById("low").valueAsNumber;
      this.#look({ storey: { low, high: Math.max(low, this.state.storey.high) } });
    });
    on("high", "input", () => {
      const high = inputById("high").valueAsNumber;
      this.#look({ storey: { low: Math.min(high, this.state.storey.low), high } });
    });
  }

  /** @param {Partial<State>} change */
  #look(change) {
    showLook(Object.assign(this.state, change));
    this.#refresh("sharp", "overview");
  }

  /** @param {{start?: End | null, goal?: End | null}} ends */
  #setEnds(ends) {
    Object.assign(this.state, ends);
    this.#refresh("route");
    if ("goal" in ends) this.#refresh("flow");
  }

  /** Takes an end that was typed. @param {string} id */
  #type(id) {
    const { level } = this.state;
    const text = inputById(id).value;
    const numbers = text.trim().split(/[\s,]+/).map(Number);
    const isPoint = numbers.length === 3 && numbers.every(Number.isFinite);
    const end = level.polygons ? (isPoint ? { point: fromLevel(level, numbers) } : null) : findNode(level, text);
    if (end || !text) this.#setEnds({ [id]: end });
    else byId("status").textContent = level.polygons ? "Give a position as X,Y,Z." : `No route can start or end at “${text}”.`;
  }

  /** @param {number} x @param {number} z @param {boolean} shift */
  async #click(x, z, shift) {
    const { level, storey } = this.state;
    let reach = CLICK_REACH / this.stage.camera.scale;
    /** @type {End | null} */
    let end = null;
    if (level.polygons) {
      const point = await (await ask("pick", { at: [x, z], reach, storey: [storey.low, storey.high] })).json();
      end = point && { point };
    }
    for (const node of level.nodes) {
      const distance = Math.hypot(node.point[0] - x, node.point[2] - z);
      if (node.endpoint && distance < reach) [end, reach] = [node, distance];
    }
    if (end) this.#setEnds(shift || !this.state.start ? { start: end } : { goal: end });
    else byId("status").textContent = level.polygons ? "There is no ground there." : "No route can start or end there.";
  }

  /** @param {number} x @param {number} z */
  #showCursor(x, z) {
    const { level } = this.state;
    const [across, north, south] = toLevel(level, [x, 0, z]);
    byId("cursor").textContent = `x ${figure(across)} · ${level.zUp ? `y ${figure(north)}` : `z ${figure(south)}`}`;
  }

  /** @param {("route" | "flow" | "sharp" | "overview")[]} parts */
  #refresh(...parts) {
    for (const part of parts) this.#stale[part] = true;
    if (this.#working) return;
    this.#working = true;
    byId("stage").ariaBusy = "true";
    setTimeout(async () => {
      for (let step; (step = this.#nextStep());) {
        await step().catch((error) => (byId("status").textContent = `That failed: ${error.message}`));
        this.stage.redraw();
      }
      this.#working = false;
      requestAnimationFrame(() => (byId("stage").ariaBusy = String(this.#working)));
    });
  }

  /** @returns {(() => Promise<unknown>) | undefined} */
  #nextStep() {
    /** @param {"route" | "flow" | "sharp" | "overview"} part */
    const take = (part) => this.#stale[part] && !(this.#stale[part] = false);
    const rest = this.#restsAt - performance.now();
    if (this.#clicks.length) return this.#clicks.shift();
    if (take("route")) return () => this.#findRoute();
    if (take("flow")) return () => this.#findFlow();
    if (rest > 0) return () => new Promise((resolve) => setTimeout(resolve, rest));
    if (take("sharp")) return async () => (this.stage.sharp = await this.#layer(this.stage.camera));
    if (take("overview")) return async () => (this.stage.overview = await this.#layer(this.stage.around(this.state.level.bounds)));
  }

  async #findRoute() {
    const { state } = this;
    const { start, goal, shut } = state;
    state.route = start && goal && await (await ask("path", { from: start.id ?? start.point, to: goal.id ?? goal.point }, shut)).json();
    showRoute(state);
  }

  async #findFlow() {
    const { state } = this;
    const goal = inputById("flow").checked && state.goal;
    if (!goal && !state.flow.length) return;
    state.flow = goal ? await (await ask("flow", { to: goal.id ?? goal.point }, state.shut)).json() : [];
    showRoute(state);
    this.#refresh("sharp");
  }

  /** The ground and its many marks, as one image. @param {Camera} camera */
  async #layer(camera) {
    const { level, storey, style } = this.state;
    const image = document.createElement("canvas");
    const context = prepare(image, camera);
    if (level.polygons) {
      const scale = camera.scale * density(camera);
      const frame = { corner: [camera.x, camera.z], scale, size: [image.width, image.height] };
      const picture = await ask("picture", { ...frame, storey: [storey.low, storey.high], style });
      const bitmap = await createImageBitmap(await picture.blob());
      context.drawImage(bitmap, 0, 0, image.width / density(camera), image.height / density(camera));
      bitmap.close();
    }
    new Painter(context, camera, this.state).layer();
    return { camera, image };
  }
}

/** @type {App | undefined} */
let app;
let checksum = "";

/** Shows the blob, and again each time that it is baked. */
async function poll() {
  try {
    /** @type {Version} */
    const version = await (await ask("version")).json();
    if (version.checksum !== checksum) {
      const level = await (await ask("map")).json();
      if (app) app.load(level);
      else app = new App(level);
      checksum = version.checksum;
      byId("name").textContent = version.name;
      document.title = `${version.name} · navbake`;
    }
    showNotice(version.problem ? `Showing the last good bake of ${version.name}: ${version.problem}` : "");
  } catch (error) {
    showNotice(`navbake view does not answer (${error}).`);
  }
  setTimeout(poll, POLL);
}

poll();
