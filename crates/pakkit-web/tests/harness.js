// Starting pakkit and Chromium, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

/** Starts the headless Chromium that `PAKKIT_CHROMIUM` names, or the one on the `PATH`. */
export function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.PAKKIT_CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("Chromium is not on the PATH; install it or set PAKKIT_CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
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
