// A camera that circles a point, with Z up. Matrices are arrays of 16, by columns.

const FIELD_OF_VIEW = (24 * Math.PI) / 180;
const SLOPE = Math.tan(FIELD_OF_VIEW / 2);
const FILL = 0.9; // of the frame

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  /** Look at the box `bounds` from the direction `eye`. */
  constructor({ bounds, eye }) {
    this.azimuth = Math.atan2(eye[1], eye[0]);
    this.elevation = Math.atan2(eye[2], Math.hypot(eye[0], eye[1]));
    this.firstAxes = this.axes;
    this.zoom = 1;
    this.shift = [0, 0, 0]; // of the point looked at, from -1 to 1 across the box
    this.frame(bounds);
  }

  /** For a box of another size, with the user's turn, zoom and pan kept. */
  frame([low, high]) {
    this.centre = low.map((value, axis) => (value + high[axis]) / 2);
    this.half = minus(high, this.centre);
  }

  /** Right, up, and towards the eye. */
  get axes() {
    const [cosA, sinA] = [Math.cos(this.azimuth), Math.sin(this.azimuth)];
    const [cosE, sinE] = [Math.cos(this.elevation), Math.sin(this.elevation)];
    return [
      [-sinA, cosA, 0],
      [-cosA * sinE, -sinA * sinE, cosE],
      [cosA * cosE, sinA * cosE, sinE],
    ];
  }

  /** From where all corners of the box are in the frame, as it was first seen. */
  distance(aspect) {
    const [right, up, back] = this.firstAxes;
    const needed = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const corner = this.half.map((value, axis) => (bits & (1 << axis) ? value : -value));
      const reach = Math.max(Math.abs(dot(corner, right)) / aspect, Math.abs(dot(corner, up)));
      return reach / (SLOPE * FILL) + dot(corner, back);
    });
    return Math.max(...needed) / this.zoom;
  }

  turn(across, down) {
    this.azimuth -= across;
    this.elevation = clamp(this.elevation + down, -Math.PI / 2, Math.PI / 2);
  }

  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.3, 30);
  }

  /** By shares of the frame's height, but never beyond the box. */
  pan(across, down, aspect) {
    const [right, up] = this.axes;
    const height = 2 * SLOPE * this.distance(aspect);
    this.shift = this.shift.map((value, axis) => {
      const moved = height * (down * up[axis] - across * right[axis]);
      return this.half[axis] && clamp(value + moved / this.half[axis], -1, 1);
    });
  }

  matrices(aspect) {
    const axes = this.axes;
    const distance = this.distance(aspect);
    const position = this.centre.map(
      (value, axis) => value + this.shift[axis] * this.half[axis] + distance * axes[2][axis],
    );
    const columns = [0, 1, 2].flatMap((axis) => [...axes.map((row) => row[axis]), 0]);
    const view = [...columns, ...axes.map((row) => -dot(row, position)), 1];
    const reach = 3 * Math.hypot(...this.half);
    const [near, far] = [Math.max(distance - reach, distance / 50), distance + reach];
    const [scale, offset] = [(far + near) / (near - far), (2 * far * near) / (near - far)];
    const projection = [
      [1 / (SLOPE * aspect), 0, 0, 0],
      [0, 1 / SLOPE, 0, 0],
      [0, 0, scale, -1],
      [0, 0, offset, 0],
    ].flat();
    return { view, projection };
  }
}

/**
 * Let pointer and keys move the camera that `current` returns, and call `moved` after each move.
 * `frame` returns the width and height of one picture, of which the element may show several.
 */
export function steer(element, current, frame, moved) {
  const pointers = new Map();
  const move = (action) => {
    if (!current()) return;
    action(current(), frame().width / frame().height);
    moved();
  };
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  element.onlostpointercapture = (event) => pointers.delete(event.pointerId);
  element.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [across, down] = [event.x - last.x, event.y - last.y].map(
      (pixels) => pixels / frame().height,
    );
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    const apart = (from) => Math.hypot(from.x - other.x, from.y - other.y) || 1;
    move((camera, aspect) => {
      if (other) {
        camera.zoomBy(apart(event) / apart(last));
        camera.pan(across / 2, down / 2, aspect);
      } else if (event.buttons > 1 || event.shiftKey) camera.pan(across, down, aspect);
      else camera.turn(4 * across, 4 * down);
    });
  };
  element.oncontextmenu = (event) => event.preventDefault();
  element.onwheel = (event) => {
    event.preventDefault();
    move((camera) => camera.zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 600)));
  };
  element.onkeydown = (event) => {
    const turn = {
      ArrowLeft: [-0.2, 0],
      ArrowRight: [0.2, 0],
      ArrowUp: [0, -0.2],
      ArrowDown: [0, 0.2],
    }[event.key];
    const zoom = { "+": 1.2, "=": 1.2, "-": 1 / 1.2 }[event.key];
    if ((!turn && !zoom) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move((camera) => (turn ? camera.turn(...turn) : camera.zoomBy(zoom)));
  };
}
