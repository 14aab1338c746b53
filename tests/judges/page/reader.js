// What a reader does with a page, and what must then be on the screen.

import assert from "node:assert/strict";

/**
 * Steps through a play by its button. After each move, the party and the gates must be drawn as
 * `crawlspace replay` has them. `addresses` are those of the sheet's things, in file order.
 */
export async function stepsThrough(page, play, trace, addresses) {
  await page.click('#tabs a[href="#plays"]');
  const details = page.locator(".play").nth(play);
  if ((await details.getAttribute("open")) === null) await details.locator("summary").click();
  await details.locator(".button").click();
  await page.locator("#scrub").fill("0");
  assert.equal(await page.textContent("#count"), `0 / ${trace.length - 1}`);
  const seen = await page.evaluate((count) => {
    const looksShut = (gate) =>
      gate.classList.contains("is-door")
        ? getComputedStyle(gate.firstElementChild).opacity === "1"
        : getComputedStyle(gate).opacity !== "1";
    const gates = [...document.querySelectorAll(".is-door, .is-pit, .is-teleporter")];
    const worked = gates.filter((gate) => gate.dataset.state);
    const frames = [];
    for (let moves = 0; moves < count; moves++) {
      const floor = document.querySelector(".floor.shown");
      const { e, f } = new DOMMatrix(getComputedStyle(floor.querySelector(".party")).transform);
      const square = Number(document.querySelector(".stage").dataset.square);
      frames.push({
        at: [Math.floor(e / square), Math.floor(f / square), Number(floor.id.split("-")[1])],
        shut: worked.filter(looksShut).map((gate) => gate.id),
      });
      document.querySelector("#move-on").click();
    }
    return { frames, gates: gates.map((gate) => gate.id) };
  }, trace.length);

  for (const [moves, { at, open }] of trace.entries()) {
    const frame = seen.frames[moves];
    assert.deepEqual(frame.at, at, `the party is misplaced after ${moves} moves`);
    const shut = seen.gates.filter((id) => !open.includes(addresses[id.split("-")[1] - 1]));
    assert.deepEqual(frame.shut, shut, `the gates are wrong after ${moves} moves`);
  }
  await page.click("#player-close");
}

/** Opens every tab, follows every link, and points at every thing. Nothing may stick out. */
export async function triesEverything(page) {
  for (const tab of await page.locator("#tabs a").all()) {
    await tab.click();
    const section = page.locator(await tab.getAttribute("href"));
    assert.ok(await section.isVisible(), "a tab does not open");
    const spills = (element) => element.scrollWidth > element.clientWidth + 1;
    assert.ok(!(await section.evaluate(spills)), `${await tab.textContent()} is too wide`);
    assert.ok(!(await page.locator("html").evaluate(spills)), "the page is too wide");
  }
  const broken = await page.evaluate(() => {
    const cards = [...document.querySelectorAll("template")].map((card) => card.content);
    const links = [document, ...cards].flatMap((root) => [...root.querySelectorAll("a")]);
    const hasTarget = (link) => {
      const target = link.getAttribute("href").slice(1);
      return /^(play|square)-/.test(target) || document.getElementById(target);
    };
    const click = { bubbles: true, cancelable: true };
    for (const link of links) link.dispatchEvent(new MouseEvent("click", click));
    const things = [...document.querySelectorAll(".thing")].filter((thing) => {
      thing.dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
      return document.querySelector("#card").hidden || !thing.classList.contains("lit");
    });
    const pictures = [...document.images].filter((picture) => picture.naturalWidth === 0);
    return [...links.filter((link) => !hasTarget(link)), ...things, ...pictures].map((it) =>
      it.outerHTML.slice(0, 200),
    );
  });
  assert.deepEqual(broken, []);
}

const shownFloor = (page) => page.getAttribute(".floor.shown", "id");
const named = (page, name) => page.locator(`.floor.shown .thing[aria-label="${name}"]`);

/** This and the next three are for Raven Keep. */
export async function worksByMouse(page) {
  const lever = named(page, "Gate Lever");
  await lever.hover();
  assert.match(await page.innerText("#card"), /Opens\s+Keep Gate/);
  assert.equal(await page.locator(".wire.lit").count(), 1);

  const before = await lever.boundingBox();
  await page.mouse.wheel(0, -200);
  await page.waitForFunction(
    () => !/scale\(1\)/.test(document.querySelector(".view").style.transform),
  );
  const zoomed = await lever.boundingBox();
  assert.ok(zoomed.width > before.width * 1.3, "the wheel does not zoom");
  await page.mouse.down();
  await page.mouse.move(before.x - 100, before.y, { steps: 3 });
  await page.mouse.up();
  assert.ok((await lever.boundingBox()).x < zoomed.x - 90, "a drag does not pan");
  await page.click("#zoom-fit");

  await named(page, "stairs to floor 2").click();
  assert.equal(await shownFloor(page), "floor-2");
  await page.goBack();
  assert.equal(await shownFloor(page), "floor-1");
  await page.click('.number[data-room="room-1-3"] .glyph');
  assert.match(await page.innerText(".entry.chosen"), /Great Hall.*The Steward/s);
}

export async function worksByKeyboard(page) {
  const focused = () => page.evaluate(() => document.activeElement.getAttribute("aria-label"));
  for (let tabs = 0; (await focused()) !== "stairs to floor 2"; tabs++) {
    assert.ok(tabs < 60, "Tab does not get to the stairs");
    await page.keyboard.press("Tab");
  }
  assert.match(await page.innerText("#card"), /Stairs to floor 2/);
  await page.keyboard.press("Enter");
  assert.equal(await shownFloor(page), "floor-2");
  await page.keyboard.press("PageDown");
  assert.equal(await shownFloor(page), "floor-3");

  await page.press(".lead .button", "Enter");
  for (const key of [".", ".", ","]) await page.keyboard.press(key);
  assert.match(await page.innerText("#count"), /^1 \//);
  await page.keyboard.press("]");
  assert.match(await page.innerText("#caption"), /pulls the "Gate Lever"/);
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#player"));
}

export async function worksByTouch(page) {
  await named(page, "The Steward").tap();
  assert.match(await page.innerText("#card"), /ogre.*Threat.*Refuge/s);
  await page.tap("#card-close");
  assert.ok(await page.isHidden("#card"));

  const before = await named(page, "The Steward").boundingBox();
  const screen = await page.context().newCDPSession(page);
  const pinch = (type, apart) => {
    const touchPoints = [-apart, apart].map((by, id) => ({ id, x: 195 + by, y: before.y }));
    return screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await pinch("touchStart", 30);
  await pinch("touchMove", 90);
  await page.waitForFunction(() =>
    /scale\([23]/.test(document.querySelector(".view").style.transform),
  );
}

export async function followsTheMedium(page) {
  const brightness = (selector, property) =>
    page.evaluate(
      ([selector, property]) =>
        Number(getComputedStyle(document.querySelector(selector))[property].match(/\d+/)[0]),
      [selector, property],
    );
  const isDark = async () => [
    (await brightness("body", "backgroundColor")) < 128,
    (await brightness(".view > rect", "fill")) < 128,
  ];
  assert.deepEqual(await isDark(), [false, false]);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.deepEqual(await isDark(), [true, true]);
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(await isDark(), [false, false]);
  assert.equal(await page.locator(".floor:not(:visible), section:not(:visible)").count(), 0);
}
