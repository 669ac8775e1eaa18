// Drawing with WebGL 2. Each face is shaded by its slope, since the games' own light is not exported.

/** @import { Material, Primitive } from "./glb.js" */

const VERTEX_SHADER = `#version 300 es
  layout(location = 0) in vec3 position;
  layout(location = 1) in vec2 uv;
  uniform mat4 camera;
  out vec3 place;
  out vec2 spot;
  void main() {
    place = position;
    spot = uv;
    gl_Position = camera * vec4(position, 1);
  }`;

const FRAGMENT_SHADER = `#version 300 es
  precision highp float;
  in vec3 place;
  in vec2 spot;
  uniform sampler2D picture;
  uniform vec4 colour;
  uniform float cutoff;
  uniform bool isOpaque;
  out vec4 pixel;
  void main() {
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    vec4 own = texture(picture, spot) * colour;
    if (own.a < cutoff) discard;
    float light = 1.15 + 0.3 * dot(normal, vec3(0.35, 0.8, 0.5));
    float alpha = isOpaque ? 1.0 : own.a;
    pixel = vec4(min(own.rgb * light, 1.0) * alpha, alpha);
  }`;

export class Renderer {
  #gl;
  #uniforms;
  #meshes;
  #materials;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Primitive[]} primitives
   * @param {Material[]} materials
   */
  constructor(canvas, primitives, materials) {
    // Keeping the drawing lets the browser's "Save image" work.
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!gl) throw new Error("This browser has no WebGL 2. You can still download the file as glTF.");
    this.#gl = gl;
    const program = link(gl);
    const names = ["camera", "colour", "cutoff", "isOpaque"];
    this.#uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
    this.#meshes = primitives.map((primitive) => upload(gl, primitive));
    this.#materials = materials.map((material) => ({ ...material, texture: texture(gl, material.image) }));
    gl.useProgram(program);
    for (const feature of [gl.DEPTH_TEST, gl.BLEND]) gl.enable(feature);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {Float32Array[]} positions For each primitive. */
  move(positions) {
    this.#meshes.forEach(({ buffer }, at) => {
      this.#gl.bindBuffer(this.#gl.ARRAY_BUFFER, buffer);
      this.#gl.bufferSubData(this.#gl.ARRAY_BUFFER, 0, positions[at]);
    });
  }

  /**
   * @param {Float32Array} camera
   * @param {number} skin
   */
  draw(camera, skin) {
    const [gl, uniforms] = [this.#gl, this.#uniforms];
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(uniforms.camera, false, camera);
    for (const isOpaque of [true, false]) {
      gl.depthMask(isOpaque);
      gl.uniform1i(uniforms.isOpaque, Number(isOpaque));
      for (const { vertices, count, materials } of this.#meshes) {
        const { mode, colour, isTwoSided, texture } = this.#materials[materials[skin] ?? materials[0]];
        if ((mode === "BLEND") === isOpaque) continue;
        gl[isTwoSided ? "disable" : "enable"](gl.CULL_FACE);
        gl.uniform4fv(uniforms.colour, colour);
        gl.uniform1f(uniforms.cutoff, mode === "MASK" ? 0.5 : 0);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.bindVertexArray(vertices);
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0);
      }
    }
  }

  /** A browser allows only a few contexts at a time. */
  release() {
    this.#gl.getExtension("WEBGL_lose_context")?.loseContext();
  }
}

/** @param {WebGL2RenderingContext} gl */
function link(gl) {
  const program = gl.createProgram();
  const sources = { [gl.VERTEX_SHADER]: VERTEX_SHADER, [gl.FRAGMENT_SHADER]: FRAGMENT_SHADER };
  for (const [kind, source] of Object.entries(sources)) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(Number(kind)));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(`The graphics driver refuses the shaders: ${gl.getProgramInfoLog(program)}`);
  return program;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Primitive} primitive
 */
function upload(gl, { positions, uvs, indices, materials }) {
  const vertices = gl.createVertexArray();
  gl.bindVertexArray(vertices);
  const [buffer] = [positions, uvs].map((values, location) => {
    const own = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, own);
    gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, values === positions ? 3 : 2, gl.FLOAT, false, 0, 0);
    return own;
  });
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  return { vertices, buffer, count: indices.length, materials };
}

/**
 * Without an image it is white.
 * @param {WebGL2RenderingContext} gl
 * @param {ImageBitmap} [image]
 */
function texture(gl, image) {
  const own = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, own);
  const pixels = image ?? new ImageData(new Uint8ClampedArray(4).fill(255), 1);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return own;
}
