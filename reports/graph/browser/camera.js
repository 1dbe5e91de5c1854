import { elementById } from "./dom.js";

/**
 * Pans and zooms the canvas, by the wheel, by dragging and pinching, and at the request of other modules. A point of the
 * drawing appears on the canvas at `view.x + x * view.scale`, and likewise for `y`.
 * @typedef {import("./layout.js").Rectangle} Rectangle
 */

const canvas = elementById("canvas");
let view = { x: 0, y: 0, scale: 1 };

const MARGIN = { side: 28, top: 52, bottom: 64 };
const SCALE = {
  /** Zooming out stops here. */
  least: 0.01,
  /** Below this, a node's name is too small to read, and groups show theirs large instead. */
  legible: 0.38,
  /** From this on, a node that is on the canvas is easy to find, so selecting it moves nothing. */
  noticeable: 0.55,
  /** An area is shown whole if it fits at this scale. */
  comfortable: 0.75,
  /** The scale at which a part of a larger area is shown. */
  closeUp: 0.85,
  /** A small area is not enlarged beyond this to fill the canvas. */
  mostFitted: 1.15,
  most: 3,
};
const NARROWEST_ASPECT = 0.5;
/** Large names change their size in steps of this factor, because each change restyles every node. */
const SHRINK_STEP = 1.25;
/** The logarithm of the zoom for each unit that the wheel reports, and its limit for one event. */
const WHEEL_ZOOM = { perLine: 0.05, perPinch: 0.01, perPixel: 0.002, most: 0.5 };
/** A pointer that has moved by more pixels than this has dragged, and not clicked. */
const LONGEST_CLICK = 5;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** @type {(x: number, y: number, scale: number) => void} */
const moveTo = (x, y, scale) => {
  view = { x, y, scale };
  elementById("world").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  const isFar = scale < SCALE.legible;
  const steps = isFar ? Math.round(Math.log(1 / scale) / Math.log(SHRINK_STEP)) : 0;
  canvas.classList.toggle("far", isFar);
  canvas.style.setProperty("--shrink", String(SHRINK_STEP ** steps));
};

/**
 * The size of the canvas inside its margins.
 * @type {() => { width: number, height: number }}
 */
const room = () => ({
  width: canvas.clientWidth - 2 * MARGIN.side,
  height: canvas.clientHeight - MARGIN.top - MARGIN.bottom,
});

/** @type {() => number} */
export const aspectRatio = () =>
  Math.max(NARROWEST_ASPECT, canvas.clientWidth / Math.max(1, canvas.clientHeight - MARGIN.bottom));

/**
 * Zooms about a point of the canvas, which stays where it is.
 * @type {(factor: number, x?: number, y?: number) => void}
 */
export const zoomBy = (factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) => {
  const scale = clamp(view.scale * factor, Math.min(SCALE.least, view.scale), SCALE.most);
  moveTo(x - ((x - view.x) * scale) / view.scale, y - ((y - view.y) * scale) / view.scale, scale);
};

/** @type {(x: number, y: number, scale: number) => void} */
const centreOn = (x, y, scale) => {
  const middle = (canvas.clientHeight + MARGIN.top - MARGIN.bottom) / 2;
  moveTo(canvas.clientWidth / 2 - x * scale, middle - y * scale, scale);
};

/** @type {(area: Rectangle) => number} */
const scaleToHold = (area) => {
  const { width, height } = room();
  const byWidth = Math.max(1, width) / Math.max(1, area.width);
  const byHeight = Math.max(1, height) / Math.max(1, area.height);
  return Math.min(SCALE.mostFitted, byWidth, byHeight);
};

/** @type {(area: Rectangle) => void} */
export const showWhole = (area) => centreOn(area.x + area.width / 2, area.y + area.height / 2, scaleToHold(area));

/**
 * Along one axis, the centre that is nearest to `wanted` for a window of `visible` that stays inside an area.
 * @type {(start: number, length: number, wanted: number, visible: number) => number}
 */
const centreWithin = (start, length, wanted, visible) =>
  length < visible ? start + length / 2 : clamp(wanted, start + visible / 2, start + length - visible / 2);

/**
 * Shows all of `area` if its names stay easy to read, and otherwise the part of it around `spot`.
 * @type {(area: Rectangle, spot: Rectangle) => void}
 */
export const showLegibly = (area, spot) => {
  if (scaleToHold(area) >= SCALE.comfortable) {
    showWhole(area);
    return;
  }
  const { width, height } = room();
  const x = centreWithin(area.x, area.width, spot.x + spot.width / 2, width / SCALE.closeUp);
  const y = centreWithin(area.y, area.height, spot.y + spot.height / 2, height / SCALE.closeUp);
  centreOn(x, y, SCALE.closeUp);
};

/** @type {(area: Rectangle) => boolean} */
export const isInSight = ({ x, y, width, height }) => {
  const left = view.x + x * view.scale;
  const top = view.y + y * view.scale;
  const right = left + width * view.scale;
  const bottom = top + height * view.scale;
  const isInside = left >= 0 && top >= 0 && right <= canvas.clientWidth && bottom <= canvas.clientHeight;
  return isInside && view.scale >= SCALE.noticeable;
};

/** @type {(factor: number, pointer: MouseEvent) => void} */
const zoomAtPointer = (factor, { clientX, clientY }) => {
  const { left, top } = canvas.getBoundingClientRect();
  zoomBy(factor, clientX - left, clientY - top);
};

/** @type {(event: WheelEvent) => number} */
const zoomPerUnit = ({ deltaMode, ctrlKey }) => {
  if (deltaMode !== WheelEvent.DOM_DELTA_PIXEL) return WHEEL_ZOOM.perLine;
  // A pinch on a touchpad arrives as a wheel with the control key, in much smaller steps.
  return ctrlKey ? WHEEL_ZOOM.perPinch : WHEEL_ZOOM.perPixel;
};

/** @type {(event: WheelEvent) => void} */
const onWheel = (event) => {
  event.preventDefault();
  const amount = clamp(event.deltaY * zoomPerUnit(event), -WHEEL_ZOOM.most, WHEEL_ZOOM.most);
  zoomAtPointer(Math.exp(-amount), event);
};

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/**
 * The latest event of each pointer that is down.
 * @type {Map<number, PointerEvent>}
 */
const pointers = new Map();
let travelled = 0;

/**
 * One pointer drags, and two pinch.
 * @type {(event: PointerEvent) => void}
 */
const onPointerMove = (event) => {
  const last = pointers.get(event.pointerId);
  if (!last) return;
  const other = [...pointers.values()].find((pointer) => pointer !== last);
  pointers.set(event.pointerId, event);
  travelled += distance(event, last);
  if (other) {
    // The added pixel keeps fingers that touch each other from dividing by zero.
    zoomAtPointer((distance(event, other) + 1) / (distance(last, other) + 1), other);
  } else {
    moveTo(view.x + (event.clientX - last.clientX), view.y + (event.clientY - last.clientY), view.scale);
  }
};

canvas.addEventListener("wheel", onWheel, { passive: false });
canvas.addEventListener("pointerdown", (event) => {
  if (event.button === 0) pointers.set(event.pointerId, event);
  travelled = 0;
});
window.addEventListener("pointermove", onPointerMove);
window.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
window.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
canvas.addEventListener(
  "click",
  (event) => {
    if (travelled > LONGEST_CLICK) event.stopPropagation();
  },
  { capture: true },
);
