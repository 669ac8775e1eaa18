// Short notes in the corner, and questions that need an answer.

import { badge, button, h } from "./dom.js";
import { capitalised } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Notice } from "./types.js" */

/** @param {HTMLElement} note */
function show(note) {
  document.getElementById("messages")?.append(note);
  return note;
}

/** @param {string} text */
export function tell(text) {
  const note = show(h("div", { class: "message" }, text));
  setTimeout(() => note.remove(), 4000);
}

/** @param {string} text */
export function complain(text) {
  const dismiss = button("Dismiss", () => note.remove());
  const note = show(h("div", { class: "message failure", role: "alert" }, h("span", {}, text), dismiss));
}

/**
 * Says what is going on for as long as it lasts.
 * @template T
 * @param {string} text
 * @param {Promise<T>} work
 */
export function meanwhile(text, work) {
  const note = show(h("div", { class: "message working" }, text));
  return work.finally(() => note.remove());
}

/**
 * Shows a dialog until one of `answers` is chosen, and gives that one. The last is the default.
 * If `act` fails, the dialog stays open and shows why.
 * @param {string} title
 * @param {Child} body
 * @param {string[]} answers
 * @param {(answer: string) => Promise<unknown>} [act]
 * @returns {Promise<string>} Empty if the dialog was cancelled.
 */
export function ask(title, body, answers, act) {
  const problem = h("div", { class: "problem", role: "alert" });
  const choose = async (/** @type {string} */ answer) => {
    if (form.ariaBusy || !form.reportValidity()) return;
    form.ariaBusy = "true";
    try {
      await act?.(answer);
      dialog.close(answer);
    } catch (/** @type {any} */ error) {
      problem.replaceChildren(capitalised(error.message), noticeList(error.notices ?? []));
    }
    form.ariaBusy = null;
  };
  const usual = answers.at(-1);
  /** @type {HTMLFormElement} */
  const form = h(
    "form",
    { onsubmit: (event) => (event.preventDefault(), usual && choose(usual)) },
    h("h2", {}, title),
    body,
    problem,
    h(
      "div",
      { class: "buttons" },
      button(usual ? "Cancel" : "Close", () => dialog.close()),
      answers.slice(0, -1).map((answer) => button(answer, () => choose(answer))),
      usual && h("button", { class: "primary" }, usual),
    ),
  );
  const dialog = h("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue))),
  );
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return [h("label", { class: "field" }, label, control), hint && h("p", { class: "hint" }, hint)];
}

/**
 * A text box with the part that is most often changed selected.
 * @param {string} path
 */
export function pathBox(path) {
  const box = h("input", { type: "text", value: path, required: true, autofocus: true, spellcheck: "false" });
  const start = path.lastIndexOf("/") + 1;
  box.setSelectionRange(start, path.lastIndexOf(".") > start ? path.lastIndexOf(".") : path.length);
  return box;
}

/** @param {Notice[]} notices */
export function noticeList(notices) {
  const item = (/** @type {Notice} */ { severity, entry, message }) =>
    h(
      "li",
      {},
      badge(severity, severity === "violation" ? "bad" : "caution"),
      h("span", {}, entry !== null && h("b", {}, `${entry}: `), message),
    );
  return h("ul", { class: "notices" }, notices.map(item));
}
