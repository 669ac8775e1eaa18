// Reading the binary glTF that pakkit writes, and posing it. Other glTF files use more than this knows.

import { multiply, transform } from "./matrix.js";

/**
 * @typedef {object} Primitive
 * @property {Float32Array} positions At rest.
 * @property {Float32Array} uvs
 * @property {Uint32Array} indices
 * @property {number[]} materials One for each skin.
 * @property {Uint8Array} [joints] The first of each vertex's four moves it.
 * @property {Float32Array[]} targets How each pose differs from rest.
 */
/** @typedef {{image?: ImageBitmap, colour: number[], mode: string, isTwoSided: boolean}} Material */
/** @typedef {{node: number, path: string, values: Float32Array}} Track */
/** @typedef {{name: string, length: number, delay: number, tracks: Track[]}} Clip */
/** @typedef {{translation?: number[], rotation?: number[], children?: number[], mesh?: number, camera?: number}} Node */

/** @type {Record<number, typeof Uint8Array | typeof Uint32Array | typeof Float32Array>} */
const ARRAYS = { 5121: Uint8Array, 5125: Uint32Array, 5126: Float32Array };
const VARIANTS = "KHR_materials_variants";
const [HEADER, CHUNK_HEADER] = [20, 8];

export class Model {
  /** @type {any} */
  #json;
  /** @type {ArrayBuffer} */
  #file;
  #start = 0;

  /** @param {ArrayBuffer} file */
  constructor(file) {
    const length = new DataView(file).getUint32(12, true);
    const json = JSON.parse(new TextDecoder().decode(new Uint8Array(file, HEADER, length)));
    [this.#json, this.#file, this.#start] = [json, file, HEADER + length + CHUNK_HEADER];
    /** @type {Node[]} */
    this.nodes = json.nodes ?? [];
    /** @type {Node[]} */
    const shown = (json.scenes[0].nodes ?? []).map((/** @type {number} */ at) => this.nodes[at]);
    /** Where a player starts. */
    this.start = shown.find((node) => node.camera !== undefined);
    const stored = shown.flatMap(({ mesh }) => (mesh === undefined ? [] : json.meshes[mesh].primitives));
    this.primitives = stored.map((primitive) => this.#primitive(primitive));
    /** @type {Clip[]} */
    this.clips = (json.animations ?? []).map((/** @type {any} */ animation) => this.#clip(animation));
    /** @type {string[]} */
    this.skins = (json.extensions?.[VARIANTS].variants ?? []).map((/** @type {any} */ { name }) => name);
  }

  /** @param {number} view */
  #bytes(view) {
    const { byteOffset, byteLength } = this.#json.bufferViews[view];
    return new Uint8Array(this.#file, this.#start + byteOffset, byteLength);
  }

  /**
   * @param {number} accessor
   * @returns {any}
   */
  #values(accessor) {
    const { bufferView, componentType } = this.#json.accessors[accessor];
    const [{ byteOffset, byteLength }, Values] = [this.#bytes(bufferView), ARRAYS[componentType]];
    return new Values(this.#file, byteOffset, byteLength / Values.BYTES_PER_ELEMENT);
  }

  /**
   * @param {any} stored
   * @returns {Primitive}
   */
  #primitive({ attributes, indices, material, targets = [], extensions }) {
    const mappings = extensions?.[VARIANTS].mappings ?? [{ material }];
    return {
      positions: this.#values(attributes.POSITION),
      uvs: this.#values(attributes.TEXCOORD_0),
      indices: this.#values(indices),
      materials: mappings.map((/** @type {any} */ mapping) => mapping.material),
      joints: attributes.JOINTS_0 === undefined ? undefined : this.#values(attributes.JOINTS_0),
      targets: targets.map((/** @type {any} */ target) => this.#values(target.POSITION)),
    };
  }

  /**
   * @param {any} stored
   * @returns {Clip}
   */
  #clip({ name, channels, samplers }) {
    const times = this.#values(samplers[0].input);
    const track = (/** @type {any} */ { sampler, target }) => ({
      ...target,
      values: this.#values(samplers[sampler].output),
    });
    return { name, length: times.length, delay: 1000 * (times[1] ?? 0.1), tracks: channels.map(track) };
  }

  /**
   * A picture that the browser cannot decode leaves its material plain.
   * @returns {Promise<Material[]>}
   */
  materials() {
    const read = async (/** @type {any} */ { pbrMetallicRoughness: surface, alphaMode, doubleSided }) => {
      const stored = surface.baseColorTexture && this.#json.images[surface.baseColorTexture.index];
      const file = stored && new Blob([this.#bytes(stored.bufferView)], { type: stored.mimeType });
      const image = file && (await createImageBitmap(file, { premultiplyAlpha: "none" }).catch(() => {}));
      return { image, colour: surface.baseColorFactor, mode: alphaMode, isTwoSided: doubleSided };
    };
    return Promise.all((this.#json.materials ?? []).map(read));
  }

  /**
   * The positions of each primitive's vertices in one frame.
   * @param {Clip} clip
   * @param {number} frame
   */
  pose({ tracks, length }, frame) {
    const key = (/** @type {Track} */ { values }) =>
      values.subarray((frame * values.length) / length, ((frame + 1) * values.length) / length);
    if (tracks[0].path === "weights") {
      const shown = key(tracks[0]).indexOf(1);
      return this.primitives.map(({ positions, targets }) =>
        positions.map((value, at) => value + (targets[shown]?.[at] ?? 0)),
      );
    }
    const bones = this.#bones(new Map(tracks.map((track) => [`${track.node} ${track.path}`, key(track)])));
    return this.primitives.map(({ positions, joints }) =>
      positions.map((_, at) => {
        const [axis, first] = [at % 3, at - (at % 3)];
        const bone = bones[joints?.[(first / 3) * 4] ?? 0];
        const turned = bone[axis] * positions[first] + bone[4 + axis] * positions[first + 1];
        return turned + bone[8 + axis] * positions[first + 2] + bone[12 + axis];
      }),
    );
  }

  /**
   * What takes each bone's vertices from rest to where the keys put them. Bones follow their parents.
   * @param {Map<string, Float32Array>} keys
   */
  #bones(keys) {
    const [{ joints, inverseBindMatrices }] = this.#json.skins;
    const undoRest = this.#values(inverseBindMatrices);
    /** @type {Float32Array[]} */
    const parents = [];
    return this.nodes.slice(0, joints.length).map((node, at) => {
      const own = transform(keys.get(`${at} translation`) ?? [0, 0, 0], keys.get(`${at} rotation`));
      const inWorld = parents[at] ? multiply(parents[at], own) : own;
      for (const child of node.children ?? []) parents[child] = inWorld;
      return multiply(inWorld, undoRest.subarray(16 * at, 16 * at + 16));
    });
  }
}
