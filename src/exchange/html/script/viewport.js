// Panning and zooming one floor's map.

import { one } from "./dom.js";

/** @typedef {{x: number, y: number}} Point */

/** The most that a map is enlarged, in pixels of the screen to one of the drawing. */
const LARGEST = 4;
/** The most that a small map is enlarged to fill its frame. */
const FITTED = 1.8;
/** The least at which the names on a map can be read. */
const READABLE = 0.8;

export class Viewport {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    this.svg = one("svg", SVGSVGElement, figure);
    this.view = one(".view", SVGGElement, figure);
    this.zoom = 1;
    this.shift = { x: 0, y: 0 };
  }

  /** Fits the map to its frame the first time that it is shown. */
  enter() {
    if (!this.view.style.transform) this.fit();
  }

  fit() {
    this.zoom = 1;
    this.shift = { x: 0, y: 0 };
    this.zoomBy(Math.min(FITTED / this.#toScreen().a, 1));
  }

  /**
   * Moves the map by so many pixels of the screen.
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    const scale = this.#toScreen().a;
    this.shift = { x: this.shift.x + x / scale, y: this.shift.y + y / scale };
    this.#apply();
  }

  /**
   * @param {number} factor
   * @param {Point} [about] the point of the screen that stays where it is
   */
  zoomBy(factor, about = this.#middle()) {
    const toScreen = this.#toScreen();
    const fixed = new DOMPoint(about.x, about.y).matrixTransform(toScreen.inverse());
    const least = Math.min(0.5, 1 / toScreen.a);
    const zoom = Math.max(Math.min(this.zoom * factor, LARGEST / toScreen.a), least);
    const change = zoom / this.zoom;
    this.zoom = zoom;
    this.shift = {
      x: fixed.x - (fixed.x - this.shift.x) * change,
      y: fixed.y - (fixed.y - this.shift.y) * change,
    };
    this.#apply();
  }

  /** Enlarges a map that is too small to read. */
  makeReadable() {
    const scale = this.#toScreen().a * this.zoom;
    if (scale < READABLE * 0.7) this.zoomBy(READABLE / scale);
  }

  /**
   * Brings a point of the drawing to the middle, unless it is well in view.
   * @param {Point} point
   */
  reveal(point) {
    const shifted = new DOMPoint(
      point.x * this.zoom + this.shift.x,
      point.y * this.zoom + this.shift.y,
    );
    const { x, y } = shifted.matrixTransform(this.#toScreen());
    const { width, height } = this.svg.getBoundingClientRect();
    const middle = this.#middle();
    const share = this.zoom > 1 ? 0.36 : 0.5;
    if (Math.abs(x - middle.x) > width * share || Math.abs(y - middle.y) > height * share) {
      this.pan(middle.x - x, middle.y - y);
    }
  }

  #middle() {
    const box = this.svg.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  #toScreen() {
    return this.svg.getScreenCTM() ?? new DOMMatrix();
  }

  /** The middle of the frame stays on the map, so that the map cannot be lost. */
  #apply() {
    const { x, y, width, height } = this.svg.viewBox.baseVal;
    /** @type {(shift: number, start: number, length: number) => number} */
    const kept = (shift, start, length) => {
      const middle = start + length / 2;
      const least = middle - (start + length) * this.zoom;
      return Math.min(Math.max(shift, least), middle - start * this.zoom);
    };
    this.shift = { x: kept(this.shift.x, x, width), y: kept(this.shift.y, y, height) };
    const { zoom, shift } = this;
    this.view.style.transform = `translate(${shift.x}px, ${shift.y}px) scale(${zoom})`;
  }
}
