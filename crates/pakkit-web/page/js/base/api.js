// Talking to the server. Addresses are relative, so they all carry the run's token.

import { refresh } from "./route.js";

/** @import { Notice, Scope } from "./types.js" */

/** The fields that hold a message, in which the server names files by their whole path. */
const MESSAGES = new Set(["error", "problem", "problems", "failures", "message", "palette", "unchecked"]);
let rootPrefix = "";

/**
 * Parses an answer, with the paths in its messages made relative to the root.
 * @param {Response} response
 * @returns {Promise<any>}
 */
async function parse(response) {
  const shorten = (/** @type {unknown} */ text) =>
    typeof text === "string" && rootPrefix
      ? text.replaceAll(rootPrefix, "").replaceAll(`${rootPrefix.slice(0, -1)}::`, "")
      : text;
  const answer = JSON.parse(await response.text(), (key, value) => {
    if (!MESSAGES.has(key)) return value;
    return Array.isArray(value) ? value.map(shorten) : shorten(value);
  });
  if (answer.root_prefix?.length > 1) rootPrefix = answer.root_prefix;
  return answer;
}

export class Failure extends Error {
  /** @param {{error: string, reason: string, notices?: Notice[], notice_count?: number}} answer */
  constructor(answer) {
    super(answer.error);
    this.reason = answer.reason;
    this.notices = answer.notices ?? [];
    this.noticeCount = answer.notice_count;
  }
}

/**
 * @param {string} route
 * @param {object} request
 */
export function address(route, request) {
  return `api/${route}?q=${encodeURIComponent(JSON.stringify(request))}`;
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
async function send(url, options) {
  const response = await fetch(url, options).catch(() => {
    const error = "pakkit does not answer. If it was stopped, run `pakkit browse` again.";
    throw new Failure({ error, reason: "gone" });
  });
  if (response.ok) return response;
  const failure = new Failure(await parse(response).catch(() => ({ error: response.statusText })));
  if (failure.reason === "stale") refresh();
  throw failure;
}

/**
 * @param {string} route
 * @param {object} [request]
 * @returns {Promise<any>}
 */
export async function get(route, request = {}) {
  return parse(await send(address(route, request)));
}

/**
 * @param {string} route
 * @param {object} request
 * @param {Blob[]} [files] The browser streams these from the disk.
 * @returns {Promise<any>}
 */
export async function post(route, request, files = []) {
  return parse(await upload(route, request, files));
}

/**
 * Like `post`, for an answer that is no JSON.
 * @param {string} route
 * @param {object} request
 * @param {Blob[]} files
 */
export function upload(route, request, files) {
  return send(`api/${route}`, { method: "POST", body: new Blob([JSON.stringify(request), "\n", ...files]) });
}

/**
 * Up to `length` of an entry's bytes.
 * @param {Scope} scope
 * @param {number} index
 * @param {number} start
 * @param {number} length
 */
export async function bytes(scope, index, start, length) {
  const headers = { Range: `bytes=${start}-${start + length - 1}` };
  const response = await send(address("content", { ...scope, index }), { headers });
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * Has the browser save what is at `url`, which it streams to the disk.
 * @param {string} url
 */
export function download(url, name = "") {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

/**
 * Downloads an entry, or fails with the reason. A browser would keep a failure to itself.
 * @param {Scope} scope
 * @param {{index: number, size: number}} entry
 * @param {string} [as] The form to convert it to.
 */
export async function downloadEntry(scope, { index, size }, as) {
  const url = address("content", { ...scope, index, as });
  if (!as) {
    // To give the last byte, the server checks them all.
    await bytes(scope, index, Math.max(0, size - 1), 1);
    return download(url);
  }
  const response = await send(url);
  const name = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "");
  const converted = URL.createObjectURL(await response.blob());
  download(converted, name);
  setTimeout(() => URL.revokeObjectURL(converted), 60_000);
}
