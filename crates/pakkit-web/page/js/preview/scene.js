// A map or a model in 3D. What draws it is loaded only when one is shown.

import { address } from "../base/api.js";
import { facts, h, later } from "../base/dom.js";
import { number } from "../base/words.js";

/** @import { Previews } from "../base/library.js" */
/** @import { Details, Scope } from "../base/types.js" */

/**
 * @param {Scope} scope
 * @param {Details} entry
 * @param {Previews["map"]} shown
 */
export function scene(scope, { index, preview }, shown) {
  const view = later("stack", "This cannot be shown in 3D", async () => {
    const { sceneView } = await import("./scene/view.js");
    const response = await fetch(address("content", { ...scope, index, as: "gltf" }));
    if (!response.ok) throw new Error((await response.json()).error);
    return sceneView(await response.arrayBuffer(), preview.type === "model");
  });
  const amount = (/** @type {number | undefined} */ value) => value !== undefined && number(value);
  return [
    view,
    shown.warnings
      .slice(0, 3)
      .map((text) => h("div", { class: "banner caution clamped", role: "note" }, text)),
    facts([
      ["Triangles", amount(shown.triangles)],
      ["Frames", amount(shown.frame_count)],
      ["Entities", amount(shown.entities)],
      ["Textures", shown.textures.length > 0 && number(shown.textures.length)],
    ]),
  ];
}
