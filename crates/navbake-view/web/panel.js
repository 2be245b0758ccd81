// The side panel. Names from the blob only ever become text nodes.

import { toLevel } from "./api.js";
import { COLOURS, kindColour } from "./paint.js";

/** @import { End, Level, Range, State } from "./api.js" */

/** The most rows that the legend lists. */
const LEGEND_ROWS = 50;

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {number} value */
export const figure = (value, digits = 1) => (value + 0).toLocaleString("en", { maximumFractionDigits: digits });

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} id @param {Node[]} children */
function refill(id, children) {
  // One by one, since there may be more of them than a call has arguments.
  byId(id).replaceChildren();
  for (const child of children) byId(id).append(child);
}

/** @param {string} colour @param {string} name @param {string} amount */
function entry(colour, name, amount) {
  const swatch = element("i");
  swatch.style.background = colour;
  return [swatch, element("span", name), element("small", amount)];
}

/** @param {boolean} checked @param {(checked: boolean) => void} changed @param {Node[]} label */
function checkbox(checked, changed, label) {
  const box = Object.assign(element("input"), { type: "checkbox", checked });
  box.addEventListener("change", () => changed(box.checked));
  return element("label", box, ...label);
}

/** @param {string} text @param {() => void} pressed */
function chip(text, pressed) {
  const button = element("button", text);
  button.addEventListener("click", pressed);
  return button;
}

/** @param {string} id @param {number} pressed The index of the chip that is down. */
function pressChip(id, pressed) {
  [...byId(id).children].forEach((button, index) => button.setAttribute("aria-pressed", String(index === pressed)));
}

/** @param {Level} level @returns {Range} */
export const allHeights = ({ bounds: [min, max] }) => ({ low: min[1], high: max[1] });

/** @param {Level} level */
const storeyChoices = (level) => [
  { text: "All", range: allHeights(level) },
  ...level.storeys.map(({ floor, range }) => ({ text: `${figure(floor)} ${level.unit}`, range })),
];

/** @param {Level} level */
const styleChoices = (level) => ["map", "grid", "island", "area", "bytes"].filter((style) => style in level.legends);

/**
 * Builds the controls that depend on what the blob holds.
 * @param {State} state
 * @param {object} actions
 * @param {(gate: string, shut: boolean) => void} actions.shut
 * @param {(kind: string, hidden: boolean) => void} actions.hide
 * @param {(storey: Range) => void} actions.storey
 * @param {(style: string) => void} actions.style
 */
export function showLevel({ level, shut, hiddenKinds }, actions) {
  const { polygons, nodes, links, gates, kinds } = level;
  const { low, high } = allHeights(level);
  const circle = typeof level.unplaced === "string" ? `. Drawn on a circle, since “${level.unplaced}” has no position.` : "";
  byId("summary").textContent = polygons
    ? `${figure(polygons)} polygons · ${figure(links.length)} links · ${figure((level.bytes ?? 0) / 1000, 0)} kB`
    : `${figure(nodes.length)} nodes · ${figure(links.length)} edges${circle}`;
  byId("gates-section").hidden = !gates.length;
  byId("links-section").hidden = !kinds.length;
  byId("style-section").hidden = !polygons;
  byId("storey-section").hidden = !polygons || low === high;

  refill("ids", nodes.filter((node) => node.endpoint).map((node) => new Option(node.id, node.id)));
  refill("gates", gates.map(({ name }) => checkbox(shut.has(name), (on) => actions.shut(name, on), [element("span", name)])));
  const counts = kinds.map(() => 0);
  for (const link of links) counts[link.kind]++;
  refill("kinds", kinds.map(({ name, colour }, index) =>
    checkbox(!hiddenKinds.has(name), (on) => actions.hide(name, !on), entry(colour, name, figure(counts[index])))));
  refill("storeys", storeyChoices(level).map(({ text, range }) => chip(text, () => actions.storey(range))));
  refill("styles", styleChoices(level).map((style) => chip(style, () => actions.style(style))));
  for (const id of ["low", "high"]) Object.assign(inputById(id), { min: low, max: high });
}

/** Shows the storey and the style. @param {State} state */
export function showLook({ level, storey, style }) {
  for (const id of /** @type {const} */ (["low", "high"])) {
    inputById(id).valueAsNumber = storey[id];
    byId(`${id}-text`).textContent = figure(storey[id]);
  }
  pressChip("storeys", storeyChoices(level).findIndex(({ range }) => range.low === storey.low && range.high === storey.high));
  pressChip("styles", styleChoices(level).indexOf(style));
  const entries = level.legends[style]?.entries ?? [];
  const rows = entries.slice(0, LEGEND_ROWS).map((parts) => element("li", ...entry(...parts)));
  if (entries.length > LEGEND_ROWS) rows.push(element("li", `and ${figure(entries.length - LEGEND_ROWS)} more`));
  refill("legend", rows);
}

/** Shows the ends, the route between them and the key to the next hops. @param {State} state */
export function showRoute({ level, start, goal, route, flow }) {
  /** @param {End | null} end Written as `navbake path` takes it. */
  const text = (end) => end ? end.id ?? toLevel(level, end.point).map((part) => +part.toFixed(2)).join(",") : "";
  inputById("start").value = text(start);
  inputById("goal").value = text(goal);

  const notes = {
    "complete": route?.searched ? "A shut gate bars the tables’ route, so this one was searched for." : "",
    "unreachable": "No route leads from the start to the goal.",
    "off-mesh": "The start or the goal is off the navmesh.",
  };
  byId("status").textContent = route && notes[route.status];
  const figures = /** @type {const} */ ([["Length", route?.length, level.unit], ["Cost", route?.cost, ""], ["Time", route?.micros, "µs"]]);
  refill("figures", figures.flatMap(([name, value, unit]) =>
    value === undefined ? [] : [element("dt", name), element("dd", `${figure(value)} ${unit}`.trim())]));
  refill("segments", (route?.segments ?? []).map(({ kind, link, name, amount }) => {
    const label = name === null ? kind : `${kind} ${level.polygons ? "·" : "→"} ${name}`;
    const colour = link ? kindColour(level.kinds, kind) : COLOURS.path;
    return element("li", ...entry(colour, label, `${figure(amount)} ${level.polygons ? level.unit : ""}`.trim()));
  }));

  const meanings = /** @type {const} */ ([["tables", "Follow the tables"], ["search", "Meet a shut gate, and search"], ["none", "Have no route"]]);
  refill("flow-key", meanings.flatMap(([state, meaning]) => {
    const count = flow.filter((pointer) => pointer[0] === state).length;
    return count ? [element("li", ...entry(COLOURS[state], meaning, figure(count)))] : [];
  }));
}

/** @param {number} scale Pixels for each unit. @param {string} unit */
export function showScale(scale, unit) {
  const power = 10 ** Math.floor(Math.log10(120 / scale));
  const units = power * ([5, 2].find((step) => step * power * scale <= 120) ?? 1);
  byId("scale-bar").style.width = `${units * scale}px`;
  byId("scale-text").textContent = `${figure(units, 6)} ${unit}`;
}

/** @param {string} text Empty for none. */
export function showNotice(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
}
