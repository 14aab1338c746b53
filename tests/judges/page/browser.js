// Opens pages in headless Chromium, and notes whatever they should not do.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const DESK = { viewport: { width: 1440, height: 860 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

export function launch(executablePath) {
  return chromium.launch({ executablePath, args: QUIET });
}

/** Runs `test` on a file. It fails if the page has an error, or asks for anything but `others`. */
export async function visit(browser, file, test, { others = [], ...options } = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...DESK, ...options });
  const allowed = [file, ...others].map((path) => decodeURIComponent(pathToFileURL(path).href));
  const misdeeds = [];
  await context.route("**/*", (route) => {
    const address = route.request().url().split("#")[0];
    if (allowed.includes(decodeURIComponent(address))) return route.continue();
    misdeeds.push(`a request for ${address}`);
    return route.abort();
  });
  const page = await context.newPage();
  page.setDefaultTimeout(10_000);
  page.on("pageerror", (error) => misdeeds.push(`an error: ${error.message}`));
  page.on("console", (message) => misdeeds.push(`a message: ${message.text()}`));
  page.on("websocket", (socket) => misdeeds.push(`a request for ${socket.url()}`));
  try {
    await page.goto(pathToFileURL(file).href);
    await test(page);
  } catch (error) {
    misdeeds.push(error.message);
  } finally {
    await context.close();
  }
  assert.ok(misdeeds.length === 0, `${file}:\n${misdeeds.join("\n")}`);
}
