// Steps through a play. The export has worked out every move, and this only shows one.

import { all, markOnly, one, onPress } from "./dom.js";

/**
 * As `trace.rs` writes it. The first number of each entry is a count of moves.
 * @typedef {object} Trace
 * @property {[floor: number, x: number, y: number][]} path
 * @property {[moves: number, thing: number, state: string][]} changes
 * @property {[moves: number, text: string][]} deeds
 * @property {[moves: number, text: string][]} statuses
 */

/** In milliseconds: how long a running replay stays on a plain move, and on a deed. */
const MOVE_TIME = 130;
const DEED_TIME = 1300;
/** How many moves of its way are drawn behind the party. */
const TRAIL = 40;

export class Player {
  /** @type {Trace[]} */
  #traces = JSON.parse(one("#traces", HTMLScriptElement).text);
  #element = one("#player", HTMLElement);
  #scrub = one("#scrub", HTMLInputElement);
  #run = one("#run", HTMLButtonElement);
  #stage;
  #play = 0;
  #moves = 0;
  /** @type {number | undefined} */
  #timer;

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    /** @type {[button: string, key: string, action: () => void][]} */
    const controls = [
      ["move-back", ",", () => this.show(this.#play, this.#moves - 1)],
      ["move-on", ".", () => this.show(this.#play, this.#moves + 1)],
      ["deed-back", "[", () => this.show(this.#play, this.#deedBefore(this.#moves))],
      ["deed-on", "]", () => this.show(this.#play, this.#nextDeed())],
      ["run", "p", () => this.#runOrPause()],
    ];
    for (const [button, , action] of controls) onPress(button, action);
    addEventListener("keydown", (event) => {
      if (this.#element.hidden || event.metaKey || (event.ctrlKey && !event.altKey)) return;
      controls.find(([, key]) => key === event.key)?.[2]();
    });
    this.#scrub.addEventListener("input", () => this.show(this.#play, this.#scrub.valueAsNumber));
    onPress("player-close", () => this.close());
  }

  /**
   * Shows a play after so many of its moves.
   * @param {number} play
   * @param {number} moves
   */
  show(play, moves) {
    if (!this.#traces[play] || Number.isNaN(moves)) return;
    this.#pause();
    this.#play = play;
    this.#moves = Math.min(Math.max(moves, 0), this.#lastMove);
    this.#element.hidden = false;
    this.#draw();
  }

  close() {
    this.#pause();
    this.#element.hidden = true;
    this.#setStates(new Map());
    markOnly("in-play", []);
    markOnly("now", []);
  }

  get #trace() {
    return this.#traces[this.#play];
  }

  get #lastMove() {
    return this.#trace.path.length - 1;
  }

  /** @param {number} limit */
  #deedBefore(limit) {
    return this.#trace.deeds.findLast(([moves]) => moves < limit)?.[0] ?? 0;
  }

  #nextDeed() {
    return this.#trace.deeds.find(([moves]) => moves > this.#moves)?.[0] ?? this.#lastMove;
  }

  #runOrPause() {
    if (this.#timer !== undefined) return this.#pause();
    if (this.#moves === this.#lastMove) this.#moves = 0;
    this.#run.setAttribute("aria-pressed", "true");
    this.#tick();
  }

  #tick() {
    this.#moves = Math.min(this.#moves + 1, this.#lastMove);
    this.#draw();
    if (this.#moves === this.#lastMove) return this.#pause();
    const isDeed = this.#deedBefore(this.#moves + 1) === this.#moves;
    this.#timer = setTimeout(() => this.#tick(), isDeed ? DEED_TIME : MOVE_TIME);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#run.setAttribute("aria-pressed", "false");
  }

  #draw() {
    const now = this.#moves;
    const { changes, deeds, statuses } = this.#trace;
    const soFar = changes.filter(([moves]) => moves <= now);
    this.#setStates(new Map(soFar.map(([, thing, state]) => [`thing-${thing}`, state])));
    const isOnThePage = this.#drawParty();

    const lastDeed = this.#deedBefore(now + 1);
    const told = deeds.filter(([moves]) => moves === lastDeed).map(([, text]) => text);
    const caption = one("#caption", HTMLElement);
    const text = told.join(" ") || "The way begins.";
    if (caption.textContent !== text) caption.textContent = text;
    caption.classList.toggle("past", lastDeed < now);
    const status = statuses.findLast(([moves]) => moves <= now)?.[1] ?? "";
    const elsewhere = "This move is on a floor that the page leaves out.";
    one("#status", HTMLElement).textContent = isOnThePage ? status : elsewhere;
    one("#count", HTMLElement).textContent = `${now} / ${this.#lastMove}`;
    this.#scrub.max = String(this.#lastMove);
    this.#scrub.value = String(now);

    const rows = all(`a[href="#play-${this.#play}-${lastDeed}"]:not(.button)`, Element);
    markOnly("now", rows);
    rows.find((row) => row.closest(".deeds"))?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Map<string, string>} states by the id of each thing */
  #setStates(states) {
    for (const thing of all(".thing[data-state]", Element)) {
      if (!states.has(thing.id)) thing.removeAttribute("data-state");
    }
    for (const [id, state] of states) {
      const thing = document.getElementById(id);
      if (thing && thing.dataset.state !== state) thing.dataset.state = state;
    }
  }

  /** Returns whether its floor is on the page. */
  #drawParty() {
    const { path } = this.#trace;
    const [floorNumber, x, y] = path[this.#moves];
    const floor = this.#stage.showFloor(floorNumber);
    markOnly("in-play", [floor?.figure ?? null]);
    if (!floor) return false;

    /** @param {number} square */
    const middle = (square) => (square + 0.5) * this.#stage.square;
    const recent = path.slice(Math.max(this.#moves - TRAIL, 0), this.#moves + 1);
    const strokes = recent.map(([on, x, y], index) => {
      if (on !== floorNumber) return "";
      const [lastOn, lastX, lastY] = recent[index - 1] ?? [0, 0, 0];
      const isStep = lastOn === on && Math.abs(x - lastX) + Math.abs(y - lastY) <= 1;
      return `${isStep ? "L" : "M"}${middle(x)} ${middle(y)}`;
    });
    one(".trail", SVGPathElement, floor.figure).setAttribute("d", strokes.join(""));
    const party = one(".party", SVGCircleElement, floor.figure);
    party.style.transform = `translate(${middle(x)}px, ${middle(y)}px)`;
    floor.makeReadable();
    floor.reveal({ x: middle(x), y: middle(y) });
    return true;
  }
}
