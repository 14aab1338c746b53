// Follows the page's links, and joins the map to the tabs beside it.

import { aboutThing, Card } from "./card.js";
import { all, around, markOnly, one } from "./dom.js";
import { Player } from "./player.js";
import { Stage } from "./stage.js";

document.body.classList.add("live");
const stage = new Stage();
const card = new Card();
const player = new Player(stage);

/**
 * Opens the tab that holds an element, and scrolls to it.
 * @param {Element} element
 */
function openAt(element) {
  const section = element.closest("section");
  if (!section) return;
  markOnly("current", [section, one(`#tabs a[href="#${section.id}"]`, Element)]);
  for (const tab of all("#tabs a", Element)) {
    tab.setAttribute("aria-current", String(tab.classList.contains("current")));
  }
  one("#tabs .current", Element).scrollIntoView({ block: "nearest", inline: "nearest" });
  stage.element.classList.toggle("by-area", section.id === "unlocking");
  if (element !== section) element.scrollIntoView({ block: "start" });
}

/** Scrolls the key to the floor that is shown, if the key is open. */
function matchKeyToFloor() {
  const key = document.getElementById(stage.shown.figure.id.replace("floor", "rooms"));
  if (key?.closest(".current")) key.scrollIntoView({ block: "start" });
}

/**
 * Goes to what follows the `#` of a link, as `link.rs` writes it.
 * @param {string} target
 */
function go(target) {
  const [kind, ...parts] = target.split("-");
  const [first, second, third] = parts.map(Number);
  const element = document.getElementById(target);
  if (kind === "play") {
    card.pin(null);
    player.show(first, second);
  } else if (kind === "square" && [first, second, third].every(Number.isInteger)) {
    card.pin(null);
    stage.spot(first, second, third);
  } else if (kind === "floor") {
    card.pin(null);
    stage.showFloor(first);
    matchKeyToFloor();
  } else if (kind === "thing" && element instanceof SVGGElement) {
    stage.reveal(element);
    card.pin(element);
  } else if (kind === "room" && element) {
    const shape = one(`.shape[data-room="${target}"]`, SVGPathElement);
    card.pin(null);
    stage.reveal(shape);
    markOnly("chosen", [shape, element]);
    openAt(element);
  } else if (target === "tabs") {
    element?.focus();
  } else if (element) {
    openAt(element);
    matchKeyToFloor();
  }
}

/**
 * Goes there, and lets the browser's Back button return.
 * @param {string} target
 */
function follow(target) {
  if (location.hash !== `#${target}`) history.pushState(null, "", `#${target}`);
  go(target);
}

/**
 * Tints the part of the map that a link, an entry of the key or a row of the graph stands for.
 * @param {Event} event
 */
function hint(event) {
  const target = around(event, "a")?.getAttribute("href")?.slice(1);
  const room =
    (target?.startsWith("room-") ? target : null) ??
    around(event, ".entry")?.id ??
    around(event, "[data-room]")?.getAttribute("data-room");
  const area = around(event, "li[data-area]")?.getAttribute("data-area");
  markOnly("hinted", [
    ...all(`.shape[data-room="${room}"], path[data-area="${area}"]`, Element),
    target?.startsWith("thing-") ? document.getElementById(target) : null,
  ]);
}

addEventListener("click", (event) => {
  const target = around(event, 'a[href^="#"]')?.getAttribute("href")?.slice(1);
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(target);
});

stage.maps.addEventListener("click", (event) => {
  if (stage.wasDragged) return;
  const thing = around(event, ".thing");
  const leads = thing && aboutThing(thing).dataset.leads;
  const room = around(event, "[data-room]")?.getAttribute("data-room");
  const fault = around(event, "[data-fault]")?.getAttribute("data-fault");
  if (leads) {
    // Back then returns to these stairs.
    history.replaceState(null, "", `#${thing.id}`);
    follow(leads);
    matchKeyToFloor();
  } else if (room) {
    follow(room);
  } else if (fault) {
    follow(`fault-${fault}`);
  } else {
    card.pin(thing);
  }
});

stage.maps.addEventListener("pointerover", (event) => {
  if (event.pointerType !== "touch") card.peek(around(event, ".thing"));
});
stage.maps.addEventListener("pointerleave", () => card.peek(null));
stage.maps.addEventListener("focusin", (event) => {
  const thing = around(event, ".thing:focus-visible");
  if (!(thing instanceof SVGGElement)) return;
  stage.reveal(thing);
  card.pin(thing);
});
addEventListener("pointerover", hint);
addEventListener("focusin", hint);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (one("#card", HTMLElement).hidden) player.close();
  card.pin(null);
});
addEventListener("popstate", () => go(location.hash.slice(1)));

/** @type {HTMLDetailsElement[]} */
let openedForPaper = [];
addEventListener("beforeprint", () => {
  player.close();
  card.pin(null);
  openedForPaper = all("details:not([open])", HTMLDetailsElement);
  for (const details of openedForPaper) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPaper) details.open = false;
});

go("overview");
go(location.hash.slice(1));
