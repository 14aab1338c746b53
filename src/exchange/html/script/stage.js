// The floors' maps: which one is shown, and the pointer and the keys on it.

import { all, around, markOnly, one, onPress } from "./dom.js";
import { Viewport } from "./viewport.js";

/** A pointer that has moved further than this many pixels is dragging, and not clicking. */
const SLOP = 5;
const PAN_STEP = 60;
const ZOOM_STEP = 1.4;

export class Stage {
  element = one(".stage", HTMLElement);
  maps = one(".maps", HTMLElement);
  /** The side of a square, in pixels of the drawing. */
  square = Number(this.element.dataset.square);
  floors = all(".floor", HTMLElement).map((figure) => new Viewport(figure));
  shown = this.floors[0];
  /** @type {Map<number, {x: number, y: number}>} */
  #pointers = new Map();
  #travelled = 0;

  constructor() {
    this.#show(this.shown);
    this.showFloor(Number(this.element.dataset.start));
    this.maps.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    this.maps.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.maps.addEventListener("keydown", (event) => this.#key(event));
    onPress("zoom-in", () => this.shown.zoomBy(ZOOM_STEP));
    onPress("zoom-out", () => this.shown.zoomBy(1 / ZOOM_STEP));
    onPress("zoom-fit", () => this.shown.fit());
    onPress("all-wires", () => {
      const isOn = this.element.classList.toggle("all-wires");
      one("#all-wires", HTMLElement).setAttribute("aria-pressed", String(isOn));
    });
  }

  /** Whether the last press of the pointer was a drag. */
  get wasDragged() {
    return this.#travelled > SLOP;
  }

  /**
   * Shows a floor, and returns it unless the page leaves it out.
   * @param {number} number
   */
  showFloor(number) {
    const floor = this.floors.find((floor) => floor.figure.id === `floor-${number}`);
    if (floor) this.#show(floor);
    return floor;
  }

  /**
   * Shows the floor of something that is drawn, and brings it into view.
   * @param {SVGGraphicsElement} drawn
   */
  reveal(drawn) {
    this.#show(this.floors.find((floor) => floor.figure.contains(drawn)) ?? this.shown);
    const { x, y, width, height } = drawn.getBBox();
    this.shown.makeReadable();
    this.shown.reveal({ x: x + width / 2, y: y + height / 2 });
  }

  /**
   * Frames a square, and brings it into view.
   * @param {number} floorNumber
   * @param {number} x
   * @param {number} y
   */
  spot(floorNumber, x, y) {
    const floor = this.showFloor(floorNumber);
    if (!floor) return;
    const spot = one(".spot", SVGRectElement, floor.figure);
    spot.setAttribute("x", String(x * this.square));
    spot.setAttribute("y", String(y * this.square));
    markOnly("chosen", [spot]);
    this.reveal(spot);
  }

  /** @param {Viewport} floor */
  #show(floor) {
    if (floor.figure.classList.contains("shown")) return;
    const hadFocus = this.shown.figure.contains(document.activeElement);
    this.shown = floor;
    const tab = one(`.floors a[href="#${floor.figure.id}"]`, HTMLElement);
    markOnly("shown", [floor.figure, tab]);
    tab.scrollIntoView({ block: "nearest", inline: "nearest" });
    floor.enter();
    if (hadFocus) this.maps.focus();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    if (this.#pointers.size === 0) this.#travelled = 0;
    this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  }

  /**
   * One pointer pans, and two also zoom.
   * @param {PointerEvent} event
   */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    const now = { x: event.clientX, y: event.clientY };
    const other = [...this.#pointers.values()].find((point) => point !== last);
    this.#pointers.set(event.pointerId, now);
    this.#travelled += Math.hypot(now.x - last.x, now.y - last.y);
    const share = other ? 0.5 : 1;
    this.shown.pan((now.x - last.x) * share, (now.y - last.y) * share);
    if (!other) return;
    const before = Math.hypot(last.x - other.x, last.y - other.y);
    const after = Math.hypot(now.x - other.x, now.y - other.y);
    const between = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    if (before > 0) this.shown.zoomBy(after / before, between);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    // A pinch on a trackpad comes as small turns of the wheel, with Ctrl.
    const rate = event.ctrlKey ? 0.01 : 0.002;
    const factor = Math.exp(-event.deltaY * pixels * rate);
    this.shown.zoomBy(factor, { x: event.clientX, y: event.clientY });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const floor = this.shown;
    /** @param {number} by */
    const changeFloor = (by) => this.#show(this.floors[this.floors.indexOf(floor) + by] ?? floor);
    const click = () => {
      this.#travelled = 0;
      around(event, ".thing")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => floor.pan(PAN_STEP, 0),
      ArrowRight: () => floor.pan(-PAN_STEP, 0),
      ArrowUp: () => floor.pan(0, PAN_STEP),
      ArrowDown: () => floor.pan(0, -PAN_STEP),
      "+": () => floor.zoomBy(ZOOM_STEP),
      "=": () => floor.zoomBy(ZOOM_STEP),
      "-": () => floor.zoomBy(1 / ZOOM_STEP),
      0: () => floor.fit(),
      PageUp: () => changeFloor(-1),
      PageDown: () => changeFloor(1),
      Enter: click,
      " ": click,
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
