// Bakes a level, serves it with `navbake view` and opens the page. `cargo xtask browser` sets
// NAVBAKE and CHROMIUM to the programs, and FOLDER to where blobs and screenshots go.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @param {string} name */
const setting = (name) => process.env[name] ?? assert.fail(`${name} is not set; run \`cargo xtask browser\``);

/** @param {string} name */
export const inFolder = (name) => join(setting("FOLDER"), name);

/** @param {string[]} args */
export const navbake = (...args) => execFileSync(setting("NAVBAKE"), args, { encoding: "utf8", stdio: "pipe" });

/**
 * Writes files, and bakes the last of them.
 * @param {string} blob
 * @param {Record<string, string>} files
 */
export function bakeFiles(blob, files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(inFolder(name), text);
  navbake("bake", inFolder(Object.keys(files).at(-1) ?? ""), "-o", inFolder(blob));
}

export const launch = () => chromium.launch({ executablePath: setting("CHROMIUM"), args: ["--disable-gpu", "--disable-quic"] });

/**
 * Opens a blob's page for one test, which fails if the page logs an error or asks another server.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {string} blob
 */
export async function open(test, browser, blob) {
  const server = spawn(setting("NAVBAKE"), ["view", inFolder(blob)], { stdio: ["ignore", "pipe", "ignore"] });
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  /** @type {string[]} */
  const problems = [];
  test.after(async () => {
    await page.close();
    server.kill();
    assert.deepEqual(problems, []);
  });
  const lines = createInterface(server.stdout);
  const [url] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  assert.match(url ?? "", /^http:\/\/127\.0\.0\.1:\d+\/$/);
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  await page.goto(url);
  const view = new View(page);
  await view.settled();
  return view;
}

/** The page as its user sees it. */
class View {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  settled = () => this.page.waitForSelector("main[aria-busy=false]");

  /** The text of each match, with its spaces tidied. @param {string} selector */
  texts = async (selector) => (await this.page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " "));

  /** @param {string} name */
  screenshot = (name) => this.page.screenshot({ path: inFolder(`${name}.png`) });

  /** Clicks a button or a checkbox by its name. @param {string} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).or(this.page.getByRole("checkbox", { name })).click();
    await this.settled();
  }

  /** @param {"start" | "goal"} end @param {string} text */
  async type(end, text) {
    await this.page.fill(`#${end}`, text);
    await this.page.press(`#${end}`, "Enter");
    await this.settled();
  }

  /** The two coordinates that the page reports under the pointer. @param {number} left @param {number} top */
  async under(left, top) {
    await this.page.mouse.move(left, top);
    const [text] = await this.texts("#cursor");
    return text.split("·").map((part) => Number(part.replace(/[^-\d.]/g, "")));
  }

  /** Where two coordinates are in the window. @param {number[]} position */
  async find(position) {
    const [near, far] = [await this.under(400, 100), await this.under(1200, 700)];
    const share = position.map((value, axis) => (value - near[axis]) / (far[axis] - near[axis]));
    return { left: 400 + 800 * share[0], top: 100 + 600 * share[1] };
  }

  /** @param {number[]} position */
  async click(...position) {
    const { left, top } = await this.find(position);
    await this.page.mouse.click(left, top);
    await this.settled();
  }

  /** The canvas's colour at two coordinates. @param {number[]} position */
  async colour(...position) {
    return this.page.evaluate(({ left, top }) => {
      const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
      const pixel = canvas.getContext("2d")?.getImageData(left - canvas.getBoundingClientRect().left, top, 1, 1);
      return [...pixel?.data ?? []].slice(0, 3);
    }, await this.find(position));
  }
}
