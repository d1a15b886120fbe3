// Draws a scene with WebGL 2. A first pass records depths, so that the second can darken hollows:
// without that, engraved letters have the colour of the face round them and nearly vanish.

import { request } from "./server.js";

const MAX_MESHES = 80;
const DARKEST = 0.36; // black filament is drawn as a grey, to show its form
const LIGHTEST = 0.92;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const VERTEX = `#version 300 es
layout(location = 0) in vec3 point;
uniform mat4 pose, view, projection;
out vec3 seen;
void main() {
  vec4 place = view * (pose * vec4(point, 1));
  seen = place.xyz;
  gl_Position = projection * place;
}`;

const PLAIN = `#version 300 es
precision highp float;
uniform vec4 color;
out vec4 pixel;
void main() { pixel = vec4(color.rgb * color.a, color.a); }`;

const SHADED = `#version 300 es
precision highp float;
const float CREASE = 1.6; // mm: the width of hollows that are shaded
const int SAMPLES = 10;
uniform highp sampler2D depths;
uniform mat4 projection;
uniform vec4 color;
uniform float shade;
uniform float height; // of the pane, in pixels
in vec3 seen;
out vec4 pixel;

float depthAt(vec2 offset) {
  float stored = texture(depths, (gl_FragCoord.xy + offset) / vec2(textureSize(depths, 0))).r;
  return projection[3][2] / (2. * stored - 1. + projection[2][2]);
}

float hollow() {
  float here = -seen.z, sum = 0.;
  float reach = CREASE * projection[1][1] * height / (2. * here);
  for (int n = 1; n <= SAMPLES; n++) {
    float angle = 2.4 * float(n);
    vec2 offset = round(max(reach * float(n) / float(SAMPLES), 1.) * vec2(cos(angle), sin(angle)));
    float sunk = here - (depthAt(offset) + depthAt(-offset)) / 2.; // a slope cancels out
    if (abs(sunk) < 2. * CREASE) sum += clamp(sunk / .3, -.3, 1.);
  }
  return sum / float(SAMPLES);
}

void main() {
  vec3 normal = normalize(cross(dFdx(seen), dFdy(seen)));
  vec3 key = normalize(vec3(-.55, .65, .7));
  float light = .3 + .62 * max(dot(normal, key), 0.) + .2 * normal.z
    + .16 * max(dot(normal, normalize(vec3(.9, -.1, .5))), 0.);
  float gloss = .16 * pow(max(dot(normal, normalize(key + vec3(0, 0, 1))), 0.), 24.);
  float lit = color.a < 1. ? 1. : 1. - shade * hollow();
  pixel = vec4((color.rgb * light + gloss) * lit * color.a, color.a);
}`;

export class Renderer {
  #meshes = new Map(); // by digest, the one used longest ago first

  /** Null where the browser has no WebGL 2. */
  static on(canvas) {
    const gl = canvas.getContext("webgl2", { antialias: false });
    return gl && new Renderer(gl);
  }

  constructor(gl) {
    this.gl = gl;
    this.plain = program(gl, PLAIN);
    this.shaded = program(gl, SHADED);
    this.depths = gl.createTexture();
    this.depthFrame = gl.createFramebuffer();
    this.edges = gl.createBuffer();
  }

  /** Fetch the scene's meshes that are not here yet. */
  async load(scene, signal) {
    const digests = [...new Set(scene.groups.map((group) => group.mesh))];
    await Promise.all(
      digests.map(async (digest) => {
        const fetched = async () => (await request(`mesh/${digest}`, { signal })).arrayBuffer();
        const mesh = this.#meshes.get(digest) ?? this.#buffers(await fetched());
        this.#meshes.delete(digest);
        this.#meshes.set(digest, mesh);
      }),
    );
    signal.throwIfAborted();
    for (const [digest, mesh] of [...this.#meshes].slice(0, -MAX_MESHES - digests.length)) {
      this.gl.deleteBuffer(mesh.points);
      this.gl.deleteBuffer(mesh.faces);
      this.#meshes.delete(digest);
    }
  }

  #buffers(data) {
    const { gl } = this;
    const points = new Float32Array(data, 4, 3 * new Uint32Array(data, 0, 1)[0]);
    const faces = new Uint32Array(data, 4 + points.byteLength);
    const buffer = (target, array) => {
      const made = gl.createBuffer();
      gl.bindBuffer(target, made);
      gl.bufferData(target, array, gl.STATIC_DRAW);
      return made;
    };
    return {
      points: buffer(gl.ARRAY_BUFFER, points),
      faces: buffer(gl.ELEMENT_ARRAY_BUFFER, faces),
      count: faces.length,
    };
  }

  /** `panes` has each picture's x, y, width and height, in pixels from the bottom left. */
  draw(groups, camera, panes = [[0, 0, this.gl.canvas.width, this.gl.canvas.height]]) {
    const { gl } = this;
    const { width, height } = gl.canvas;
    const size = panes.find(Boolean).slice(2); // they are all alike
    const matrices = { ...camera.matrices(size[0] / size[1]), height: size[1] };
    groups = groups
      .map((group) => ({ ...group, viewport: panes[group.pane ?? 0] }))
      .filter((group) => group.viewport);
    const solid = groups.filter((group) => !group.edges);
    gl.enableVertexAttribArray(0);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    gl.disable(gl.BLEND);
    gl.depthMask(true);

    this.#bindDepthFrame(width, height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#drawGroups(this.plain, matrices, solid, 1);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#drawGroups(this.shaded, matrices, solid, 1);

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    for (const group of groups.filter((group) => group.edges)) {
      this.#drawGroups(this.shaded, matrices, [group], 0.16);
      this.#drawEdges(matrices, group);
    }
  }

  #bindDepthFrame(width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.depthFrame);
    if (this.size === `${width} ${height}`) return;
    this.size = `${width} ${height}`;
    gl.bindTexture(gl.TEXTURE_2D, this.depths);
    const [stored, format, type] = [gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT];
    gl.texImage2D(gl.TEXTURE_2D, 0, stored, width, height, 0, format, type, null);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.depths, 0);
  }

  #use({ handle, uniforms }, { view, projection, height }) {
    this.gl.useProgram(handle);
    this.gl.uniformMatrix4fv(uniforms.view, false, view);
    this.gl.uniformMatrix4fv(uniforms.projection, false, projection);
    this.gl.uniform1f(uniforms.height, height);
    return uniforms;
  }

  #drawGroups(shaders, matrices, groups, opacity) {
    const { gl } = this;
    const uniforms = this.#use(shaders, matrices);
    for (const group of groups) {
      const mesh = this.#meshes.get(group.mesh);
      if (!mesh) continue;
      gl.viewport(...group.viewport);
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.points);
      gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.faces);
      gl.uniform4f(uniforms.color, ...drawnColor(group.color), opacity);
      gl.uniform1f(uniforms.shade, group.shade);
      for (const pose of group.poses) {
        gl.uniformMatrix4fv(uniforms.pose, false, pose);
        gl.drawElements(gl.TRIANGLES, mesh.count, gl.UNSIGNED_INT, 0);
      }
    }
  }

  #drawEdges(matrices, group) {
    const { gl } = this;
    const uniforms = this.#use(this.plain, matrices);
    gl.uniformMatrix4fv(uniforms.pose, false, IDENTITY);
    gl.uniform4f(uniforms.color, 0.42, 0.47, 0.52, 0.5);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.edges);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(group.edges), gl.STREAM_DRAW);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.drawArrays(gl.LINES, 0, group.edges.length / 3);
  }
}

function drawnColor(rgb) {
  const tint = rgb.map((part) => (part / 255) * LIGHTEST);
  return tint.map((part) => part + Math.max(DARKEST - Math.max(...tint), 0));
}

function program(gl, fragment) {
  const handle = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(handle, shader);
  }
  gl.linkProgram(handle);
  const names = ["pose", "view", "projection", "color", "shade", "height"];
  return {
    handle,
    uniforms: Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(handle, name)])),
  };
}
