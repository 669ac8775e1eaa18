// A scratch folder, the command and a page for each test.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, extname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, launchFirefox, serve } from "./harness.js";

/** @import { Browser, Locator, Page } from "playwright-core" */
/** @typedef {Record<string, string | Uint8Array>} Files */

const REPOSITORY = join(import.meta.dirname, "../../..");
const PAKKIT = resolve(process.env.PAKKIT ?? join(REPOSITORY, "target/debug/pakkit"));

/** @type {Map<() => Promise<Browser>, Promise<Browser>>} Each is started when it is first needed. */
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

export class Scene {
  folder = mkdtempSync(join(tmpdir(), "pakkit-page-"));
  /** @type {(() => unknown)[]} */
  cleanups = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.preview = page.getByRole("complementary");
    this.staged = page.getByRole("region", { name: "Staged changes" });
    this.dialog = page.getByRole("dialog").last();
  }

  /** @param {Files} files */
  write(files) {
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), contents);
    }
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.folder, name));
  }

  /** @param {string[]} args */
  run(...args) {
    return execFileSync(PAKKIT, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /**
   * @param {string} name
   * @param {Files} files
   */
  pack(name, files) {
    this.write(Object.fromEntries(Object.entries(files).map(([path, data]) => [`.parts/${path}`, data])));
    this.run("create", name, ".parts", "--force");
    rmSync(join(this.folder, ".parts"), { recursive: true });
  }

  /**
   * What the command finds in a pack.
   * @param {string} pack
   * @returns {Record<string, string>}
   */
  contents(pack) {
    /** @type {{name: string, index: number}[]} */
    const entries = JSON.parse(this.run("list", pack, "--json")).entries;
    return Object.fromEntries(entries.map(({ name, index }) => [name, this.run("cat", pack, `#${index}`)]));
  }

  copySample() {
    cpSync(join(REPOSITORY, "sample"), this.folder, { recursive: true });
  }

  /** @param {string[]} args */
  async browse(...args) {
    const server = await serve(PAKKIT, args, this.folder);
    this.cleanups.push(server.stop);
    await this.page.goto(server.url);
    return server;
  }

  /** @param {string} path */
  row(path) {
    return this.page.getByRole("listbox").getByTitle(path, { exact: true });
  }

  /** @param {string} name */
  press(name, within = this.page.locator("body")) {
    const options = { name, exact: true };
    return within.getByRole("button", options).or(within.getByRole("link", options)).click();
  }

  /** @param {string[]} paths */
  showsRows(...paths) {
    const titles = () =>
      this.page
        .locator("[role=option] > div")
        .evaluateAll((rows) => rows.map((row) => row.getAttribute("title")));
    return eventually(titles, paths);
  }

  /**
   * Drops files and folders of the scratch folder on the table, as the system would.
   * @param {string[]} names
   */
  async drop(...names) {
    const box = await this.page.locator(".middle").boundingBox();
    assert(box);
    if (this.page.context().browser()?.browserType().name() !== "chromium") return this.#dropByScript(names);
    const input = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: names.map((name) => join(this.folder, name)), dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await input.send("Input.dispatchDragEvent", { type, x: box.x + 99, y: box.y + 200, data });
    }
  }

  /**
   * Only Chromium lets a test drop as the system does.
   * @param {string[]} names
   */
  #dropByScript(names) {
    const files = names.map((name) => ({ name: basename(name), bytes: [...this.read(name)] }));
    return this.page.locator(".middle").evaluate((target, files) => {
      const dataTransfer = new DataTransfer();
      for (const { name, bytes } of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
  }

  /**
   * Writes a pack over another as `cp` does, into the same file.
   * @param {string} name
   * @param {Files} files
   */
  rebuild(name, files) {
    const built = `.built${extname(name)}`;
    this.pack(built, files);
    this.write({ [name]: this.read(built) });
    rmSync(join(this.folder, built));
  }

  /**
   * Keeps what a button or link downloads in the scratch folder, and gives its name.
   * @param {string} name
   */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    await download.saveAs(join(this.folder, download.suggestedFilename()));
    return download.suggestedFilename();
  }
}

/**
 * A test that also fails on a script error, a breach of the policy or a request to another host.
 * @param {string} name
 * @param {(scene: Scene) => Promise<void>} play
 */
export function scenario(name, play, launch = launchBrowser) {
  test(name, async () => {
    const launched = browsers.get(launch) ?? launch();
    browsers.set(launch, launched);
    const browser = await launched;
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
    const scene = new Scene(page);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
    page.on(
      "request",
      (request) => /^http:\/\/127\.0\.0\.1:|^data:|^blob:/.test(request.url()) || faults.push(request.url()),
    );
    try {
      await play(scene);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
      await Promise.all(scene.cleanups.map((cleanup) => cleanup()));
      rmSync(scene.folder, { recursive: true });
    }
  });
}

/**
 * A scenario that is played in Firefox too.
 * @param {string} name
 * @param {(scene: Scene) => Promise<void>} play
 */
export function mainScenario(name, play) {
  scenario(name, play);
  scenario(`${name} (Firefox)`, play, launchFirefox);
}

/**
 * Waits until `look` gives `expected`.
 * @template T
 * @param {() => Promise<T>} look
 * @param {T} expected
 */
export async function eventually(look, expected) {
  for (let attemptsLeft = 400; ; attemptsLeft--) {
    try {
      return assert.deepEqual(await look(), expected);
    } catch (error) {
      if (attemptsLeft === 0) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

/**
 * Waits until some text is shown.
 * @param {Page | Locator} within
 * @param {string | RegExp} text
 */
export const sees = (within, text) => within.getByText(text).first().waitFor();

/**
 * Waits until a picture has been decoded at this width.
 * @param {Locator} image
 * @param {number} width
 */
export const isDrawn = (image, width) =>
  eventually(() => image.evaluate((/** @type {HTMLImageElement} */ { naturalWidth }) => naturalWidth), width);

/**
 * A Doom WAD, which unlike a folder can hold any names in any order.
 * @param {[name: string, contents: string | Uint8Array][]} lumps
 */
export function wad(lumps) {
  const [header, directory] = [Buffer.from("PWAD\0\0\0\0\0\0\0\0"), Buffer.alloc(16 * lumps.length)];
  const bodies = lumps.map(([, contents]) => Buffer.from(contents));
  let offset = header.length;
  lumps.forEach(([name], at) => {
    directory.writeUInt32LE(offset, 16 * at);
    directory.writeUInt32LE(bodies[at].length, 16 * at + 4);
    directory.write(name, 16 * at + 8, 8);
    offset += bodies[at].length;
  });
  header.writeUInt32LE(lumps.length, 4);
  header.writeUInt32LE(offset, 8);
  return Buffer.concat([header, Buffer.concat(bodies), directory]);
}
