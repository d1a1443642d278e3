// Plain shapes on a canvas, in pixels.

import { token } from "../lib/theme.js";

/** @import { Point } from "./stage.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** @type {(from: Point, to: Point, share: number) => Point} */
export const between = (from, to, share) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/** @type {(pen: Pen, points: Point[], colour: string, width: number) => void} */
export function stroke(pen, points, colour, width) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/** @type {(pen: Pen, centre: Point, radius: number, colour: string) => void} */
export function disc(pen, { x, y }, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * A share of a ring, clockwise from the top.
 * @type {(pen: Pen, centre: Point, radius: number, share: number, colour: string, width: number) => void}
 */
export function arc(pen, { x, y }, radius, share, colour, width) {
  pen.beginPath();
  pen.arc(x, y, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * A chevron halfway between two points.
 * @type {(pen: Pen, from: Point, to: Point, size: number, colour: string) => void}
 */
export function arrowhead(pen, from, to, size, colour) {
  const tip = between(from, to, 0.55);
  const heading = Math.atan2(to.y - from.y, to.x - from.x);
  const [left, right] = [heading - 0.6, heading + 0.6].map((angle) => ({
    x: tip.x - size * Math.cos(angle),
    y: tip.y - size * Math.sin(angle),
  }));
  stroke(pen, [left, tip, right], colour, 1.75);
}

/**
 * A bowed arrow, for a way that is not drawn step by step.
 * @type {(pen: Pen, from: Point, to: Point, colour: string) => void}
 */
export function leap(pen, from, to, colour) {
  const bow = { x: 0.09 * (from.y - to.y), y: 0.09 * (to.x - from.x) };
  const middle = between(from, to, 0.5);
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.quadraticCurveTo(middle.x + 2 * bow.x, middle.y + 2 * bow.y, to.x, to.y);
  pen.strokeStyle = colour;
  pen.lineWidth = 2.5;
  pen.stroke();
  arrowhead(pen, { x: from.x + bow.x, y: from.y + bow.y }, { x: to.x + bow.x, y: to.y + bow.y }, 11, colour);
}

/**
 * Centred text. A halo keeps it legible over lines.
 * @type {(pen: Pen, text: string, x: number, y: number, size: number, colour: string, halo?: boolean) => void}
 */
export function write(pen, text, x, y, size, colour, halo = false) {
  pen.font = `620 ${size}px ${token("sans")}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (halo) {
    pen.lineJoin = "round";
    pen.strokeStyle = token("board");
    pen.lineWidth = 3.5;
    pen.strokeText(text, x, y);
  }
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/**
 * Returns a writer of labels for one frame. It leaves out any that would overlap an earlier one, until a zoom parts them.
 * @param {Pen} pen
 * @returns {(text: string, x: number, y: number, size: number, colour: string) => void}
 */
export function labeller(pen) {
  /** @type {{x: number, y: number, width: number, size: number}[]} */
  const written = [];
  return (text, x, y, size, colour) => {
    // An estimate, since measuring text is slow.
    const width = 0.66 * size * text.length;
    const hidden = written.some(
      (other) => 2 * Math.abs(other.x - x) < other.width + width && 2 * Math.abs(other.y - y) < other.size + size,
    );
    if (hidden) return;
    written.push({ x, y, width, size });
    write(pen, text, x, y, size, colour, true);
  };
}
