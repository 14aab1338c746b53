// Has Chromium judge the pages of some sheets, and then judges itself on pages that are spoiled.
// Usage: node judge.js CHROMIUM CRAWLSPACE WORK SHEET...

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { launch, PHONE, visit } from "./browser.js";
import { armed, FILE_NAME, staysText } from "./hostile.js";
import * as reader from "./reader.js";

const [chromium, binary, work, ...sheets] = process.argv.slice(2);
const levels = resolve(work, "page-levels");
const pages = resolve(work, "pages");
const sheetOf = (name) => join(levels, `${name}.sheet.toml`);
const pageOf = (name) => join(pages, `${name}.html`);

/** Status 1 only means that the sheet has faults. */
function crawlspace(...words) {
  const ran = spawnSync(binary, words, { encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(ran.status === 0 || ran.status === 1, `${words.join(" ")}: ${ran.stderr}`);
  return ran.stdout;
}

const json = (...words) => JSON.parse(crawlspace(...words, "--format", "json"));

/** A test that steps through the solution and each soft-lock, as the command line has them. */
function playsOf(name) {
  const sheet = sheetOf(name);
  const plan = JSON.parse(crawlspace("export", sheet, "--to", "json", "--force"));
  const addresses = plan.floors.flatMap((floor) => floor.things.map((thing) => thing.address));
  const traceOf = (moves) => json("replay", sheet, moves).trace;
  const { moves } = json("solve", sheet);
  const solution = moves === null ? [] : [traceOf(moves)];
  const faults = json("check", sheet).diagnostics.filter((it) => it.moves && it.caused_by === null);
  const traps = faults.map((fault) => ({ message: fault.message, trace: traceOf(fault.moves) }));
  const test = async (page) => {
    for (const trace of solution) await reader.stepsThrough(page, 0, trace, addresses);
    for (const { message, trace } of traps) {
      const button = page.locator(".faults li", { hasText: message }).locator(".button");
      const [, play] = (await button.getAttribute("href")).split("-");
      await reader.stepsThrough(page, Number(play), trace, addresses);
    }
  };
  return { test, count: solution.length + traps.length };
}

for (const folder of [levels, pages]) rmSync(folder, { recursive: true, force: true });
mkdirSync(levels, { recursive: true });
const names = sheets.map((sheet) => basename(sheet, ".sheet.toml"));
for (const [index, name] of names.entries()) copyFileSync(sheets[index], sheetOf(name));
const hostile = armed(readFileSync(new URL("hostile.toml", import.meta.url), "utf8"));
writeFileSync(sheetOf(FILE_NAME), hostile.sheet);
crawlspace("generate", "--seed", "7", "--floors", "2", "--puzzles", "-o", sheetOf("generated"));
names.push(FILE_NAME, "generated");
crawlspace("export", levels, "--to", "html", "-o", pages);

const browser = await launch(chromium);
// With the page's own policy off, only its escaping stands between a name and the browser.
const UNGUARDED = { bypassCSP: true };

async function judgeHostile(page) {
  await staysText(page, hostile.places);
  await reader.triesEverything(page);
  await staysText(page, hostile.places);
}

async function judgeIndex(page) {
  await staysText(page, ["file", "sheet"]);
  assert.equal(await page.locator("a.level").count(), names.length);
  await page.click("a.level:has-text('javascript:')");
  await page.waitForSelector(".live");
  await staysText(page, ["sheet"]);
}

/** The judge must object, in these words, to a page in which `from` has become `to`. */
async function objects(words, name, from, to, test) {
  const text = readFileSync(pageOf(name), "utf8");
  const spoiled = text.replace(from, to);
  assert.notEqual(spoiled, text, `${from} is not in the page`);
  writeFileSync(pageOf("spoiled"), spoiled);
  await assert.rejects(visit(browser, pageOf("spoiled"), test, UNGUARDED), words);
}

try {
  for (const name of names) {
    const plays = playsOf(name);
    await visit(browser, pageOf(name), plays.test);
    await visit(browser, pageOf(name), reader.triesEverything, PHONE);
    console.log(
      `page of ${name === FILE_NAME ? "the hostile sheet" : name}: ${plays.count} played`,
    );
  }
  const keep = pageOf("raven-keep");
  await visit(browser, keep, reader.worksByMouse);
  await visit(browser, keep, reader.worksByKeyboard);
  await visit(browser, keep, reader.worksByTouch, PHONE);
  await visit(browser, keep, reader.followsTheMedium);
  await visit(browser, pageOf(FILE_NAME), judgeHostile, UNGUARDED);
  await visit(browser, pageOf("index"), judgeIndex, { ...UNGUARDED, others: [pageOf(FILE_NAME)] });
  console.log(`a hostile name stays text in ${hostile.places.length} places, and as a file's name`);

  const plays = playsOf("raven-keep").test;
  const loads = async () => {};
  await objects(/ran as code/, FILE_NAME, /\\u003c/g, "<", judgeHostile);
  await objects(/became markup/, FILE_NAME, "<h1>&lt;pwn&gt;", "<h1><pwn>", judgeHostile);
  await objects(/became markup/, FILE_NAME, /(?<=aria-label="[^"]*)&quot;/, '"', judgeHostile);
  await objects(/a request for/, "raven-keep", "<h1>", '<h1><img src="other.png">', loads);
  await objects(/an error/, "raven-keep", 'id="traces"', 'id="gone"', loads);
  await objects(/party is misplaced/, "raven-keep", '"path":[[1,', '"path":[[2,', plays);
  await objects(/gates are wrong/, "raven-keep", /,"open"\]/g, ',"shut"]', plays);
  console.log("the judge of pages objects to each of 7 spoiled ones");
} finally {
  await browser.close();
}
