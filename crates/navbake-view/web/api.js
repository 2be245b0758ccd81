// The server's answers. Points are y up whatever the level is, and the map shows x and z.

/** @typedef {[number, number, number]} Point */
/** @typedef {{low: number, high: number}} Range */
/** @typedef {{name: string, checksum: string, problem: string | null}} Version */
/** @typedef {{id: string, point: Point, endpoint: boolean}} Stop */
/** @typedef {[colour: string, name: string, figure: string]} Entry */

/**
 * A navmesh, or a route graph if it has no polygons.
 * @typedef {object} Level
 * @property {number} polygons
 * @property {number} [bytes]
 * @property {boolean} zUp
 * @property {string} unit
 * @property {[Point, Point]} bounds
 * @property {{floor: number, range: Range}[]} storeys
 * @property {{name: string, colour: string}[]} kinds
 * @property {{kind: number, from: Point, to: Point}[]} links
 * @property {{name: string, rings: Point[][]}[]} gates
 * @property {Record<string, {title: string, entries: Entry[]}>} legends
 * @property {Stop[]} nodes
 * @property {string | null} [unplaced] A node with no position, which puts them all on a circle.
 */

/**
 * @typedef {object} Segment
 * @property {string} kind
 * @property {number} start
 * @property {number} end
 * @property {boolean} link
 * @property {string | null} name A link's id, or the node that an edge leads to.
 * @property {number} amount A length on a navmesh, and a cost on a route graph.
 */

/**
 * @typedef {object} Route
 * @property {"complete" | "unreachable" | "off-mesh"} status
 * @property {number} micros
 * @property {boolean} [searched] Whether a shut gate barred the tables' route.
 * @property {number} [length]
 * @property {number} [cost]
 * @property {Point[]} points
 * @property {Segment[]} segments
 * @property {Point[][]} corridor
 */

/**
 * One polygon's or node's next hop. `cover` is the height of the next floor over it.
 * @typedef {[state: "tables" | "search" | "none", from: Point, toward: Point, cover: number | null]} Pointer
 */

/** @typedef {{point: Point, id?: string}} End A start or a goal. */

/**
 * Everything that the page shows.
 * @typedef {object} State
 * @property {Level} level
 * @property {string} style
 * @property {Range} storey
 * @property {End | null} start
 * @property {End | null} goal
 * @property {Set<string>} shut
 * @property {Set<string>} hiddenKinds
 * @property {Route | null} route
 * @property {Pointer[]} flow
 */

/**
 * @param {string} question
 * @param {Record<string, string | number | number[]>} [parameters]
 * @param {Iterable<string>} [shut] The names of the shut gates.
 */
export async function ask(question, parameters = {}, shut = []) {
  const query = new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value)]));
  for (const gate of shut) query.append("shut", gate);
  const response = await fetch(`/${question}?${query}`);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * A point in the level's own axes.
 * @param {Level} level
 * @param {Point} point
 * @returns {Point}
 */
export const toLevel = (level, [x, y, z]) => (level.zUp ? [x, -z, y] : [x, y, z]);

/**
 * The inverse of `toLevel`.
 * @param {Level} level
 * @param {number[]} position
 * @returns {Point}
 */
export const fromLevel = (level, [x, y, z]) => (level.zUp ? [x, z, -y] : [x, y, z]);
