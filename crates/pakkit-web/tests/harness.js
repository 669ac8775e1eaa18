// Starting pakkit and a browser, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

/**
 * The program that an environment variable names, or the first of `names` on the `PATH`.
 * @param {string} variable
 * @param {string[]} names
 */
function program(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on the PATH; install it or set ${variable}`);
  return path;
}

/** Starts a headless Chromium. */
export function launchBrowser() {
  const executablePath = program("PAKKIT_CHROMIUM", [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome.exe",
  ]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Starts an ordinary Firefox without a window, which is driven over WebDriver BiDi. Playwright is pinned,
 * since later ones send a command that Firefox 153 does not know.
 */
export function launchFirefox() {
  const executablePath = program("PAKKIT_FIREFOX", ["firefox-esr", "firefox", "firefox.exe"]);
  return firefox.launch({ channel: "moz-firefox", executablePath });
}

/**
 * Starts `pakkit browse`, and waits for its address.
 * @param {string} pakkit
 * @param {string[]} args
 * @param {string} [cwd]
 */
export async function serve(pakkit, args, cwd) {
  const server = spawn(pakkit, ["browse", "--no-open", ...args], { cwd });
  let complaints = "";
  server.stderr.on("data", (text) => (complaints += text));
  const ended = once(server, "close");
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  if (typeof url !== "string") throw new Error(`pakkit browse ended: ${complaints}`);
  return { url, stop: () => (server.kill(), ended) };
}
