// Converting dropped pictures and sounds to the game's own formats, with a look before and after.

import { get, post, upload } from "../base/api.js";
import { badge, button, fill, h, placeholder, select, slot } from "../base/dom.js";
import { ask, field, meanwhile, noticeList } from "../base/messages.js";
import { count, lastStep } from "../base/words.js";
import { choosePalette } from "../preview/palette.js";
import { picture } from "../preview/picture.js";
import { pictureWithOrigin } from "./origin.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Conversion, Targets } from "../base/replies.js" */
/** @import { Source } from "../base/types.js" */
/** @import { Upload } from "./uploads.js" */

const PICTURE = /\.(png|tga|bmp|jpe?g)$/i;
const SOUND = /\.wav$/i;
const MOST_NAMES = 12;

/**
 * Asks, if the files can be converted for this pack, and stages the conversion if that is wanted.
 * @param {Source} source
 * @param {string} folder
 * @param {Upload[]} uploads
 * @returns {Promise<"converted" | "plain" | "cancelled">}
 */
export async function offerConversion(source, folder, uploads) {
  const hasPictures = uploads.some(({ name }) => PICTURE.test(name));
  if (!hasPictures && !uploads.some(({ name }) => SOUND.test(name))) return "plain";
  const { place } = source;
  /** @type {Targets} */
  const targets = await get("import", { place });
  if (!targets.usual) return "plain";

  const files = uploads.map(({ file }) => file);
  const [result, kinds] = [h("div", { class: "stack" }), h("div", { class: "grow" })];
  const show = slot(result, "This cannot be converted");
  /** @type {string[]} */
  const urls = [];
  const urlOf = (/** @type {Blob} */ blob) => urls[urls.push(URL.createObjectURL(blob)) - 1];
  const target = select(
    "Game",
    targets.all.map(({ id, title }) => [id, title]),
    targets.usual,
    offerKinds,
  );
  const [dither, fullBrights] = [0, 1].map(() => h("input", { type: "checkbox", onchange: update }));
  /** @type {[number, number] | undefined} */
  let origin;
  let into = folder;

  const request = (/** @type {"describe" | "show" | "stage"} */ then) => ({
    place,
    folder: into,
    files: uploads.map(({ name, file }) => ({ name, size: file.size })),
    target: target.value,
    origin,
    dither: dither.checked,
    full_brights: fullBrights.checked,
    then,
  });

  function offerKinds() {
    const folders = new Set([
      (into = folder),
      ...(targets.all.find(({ id }) => id === target.value)?.folders ?? []),
    ]);
    /** @type {[string, string][]} */
    const options = [...folders].map((path) => [path, path || "The top"]);
    fill(
      kinds,
      field(
        "Folder, which decides the kind",
        select("Folder", options, into, (path) => ((into = path), (origin = undefined), update())),
      ),
    );
    update();
  }

  function update() {
    show(async () => {
      /** @type {Conversion} */
      const conversion = await post("import", request("describe"), files);
      const after =
        conversion.preview && urlOf(await (await upload("import", request("show"), files)).blob());
      const looks = after && beforeAndAfter(urlOf(files[0]), after, conversion, (moved) => (origin = moved));
      return [looks, outcome(conversion)];
    });
  }

  offerKinds();
  const controls = [
    h(
      "div",
      { class: "buttons settings" },
      h("div", {}, field("Game", target)),
      kinds,
      hasPictures && button("Palette", async () => (await choosePalette(source)) && update()),
    ),
    hasPictures &&
      h(
        "div",
        { class: "buttons" },
        h("label", { class: "check" }, dither, "Dither"),
        h("label", { class: "check" }, fullBrights, "Use colours that glow in the dark"),
      ),
  ];
  const convert = async (/** @type {string} */ answer) =>
    answer === "Convert" && meanwhile("Converting…", post("import", request("stage"), files));
  const title = `Convert ${uploads.length === 1 ? lastStep(uploads[0].name) : count(uploads.length, "file")}`;
  const answer = await ask(
    title,
    h("div", { class: "stack conversion" }, controls, result),
    ["Add as it is", "Convert"],
    convert,
  );
  urls.forEach((url) => URL.revokeObjectURL(url));
  return answer === "Convert" ? "converted" : answer ? "plain" : "cancelled";
}

/**
 * @param {string} before
 * @param {string} after
 * @param {Conversion} conversion
 * @param {(origin: [number, number]) => unknown} onMove
 */
function beforeAndAfter(before, after, { preview, has_origin }, onMove) {
  const frame = preview?.frames?.[0];
  const side = (/** @type {string} */ title, /** @type {Child} */ content) =>
    h("section", { class: "card version" }, h("h3", {}, badge(title)), content);
  const plain = (/** @type {string} */ src, /** @type {string} */ label) =>
    frame
      ? picture(src, label, () => placeholder("picture", "A browser cannot show this kind of file"))
      : h("audio", { src, controls: true, "aria-label": label });
  return h(
    "div",
    { class: "versions" },
    side("before", plain(before, "Before")),
    side("after", frame && has_origin ? pictureWithOrigin(after, frame, onMove) : plain(after, "After")),
  );
}

/** @param {Conversion} conversion */
function outcome({ names, notices, notice_count }) {
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
  return [
    names.length > 0 && h("p", {}, `This writes ${names.slice(0, MOST_NAMES).join(", ")}${more}.`),
    noticeList(notices, notice_count),
  ];
}
