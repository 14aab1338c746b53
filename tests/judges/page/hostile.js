// Names that would run as code, or become markup, if the export were careless anywhere.

import assert from "node:assert/strict";

/** Its first characters are an attack by themselves, since a label on the map is cut short. */
export function attack(place) {
  const closers = "</title></text></svg></style></template></script>-->";
  const code = "<script>window.pwned=1</script><img src=x onerror=window.pwned=1>";
  return `<pwn>${place}" pwn="' pwn='${closers}${code}<!--<script>&lt;\u202e`;
}

/** A file's name cannot have a `/`. */
export const FILE_NAME = `javascript:pwned=1;<pwn>file" pwn="' pwn='<img src=x onerror=pwned=1>#?%41`;

/** The sheet's text, and the names of the places that are attacked in it. */
export function armed(template) {
  const places = new Set();
  const sheet = template.replace(/^#.*\n#.*\n/, "").replace(/ATTACK\(([a-z-]+)\)/g, (_, place) => {
    places.add(place);
    return JSON.stringify(attack(place)).slice(1, -1);
  });
  return { sheet, places: [...places] };
}

/** No attack has become an element or an attribute, or has run, and each is there as text. */
export async function staysText(page, places) {
  const found = await page.evaluate(() => {
    const cards = [...document.querySelectorAll("template")].map((card) => card.content);
    const roots = [document.documentElement, ...cards];
    return {
      hasRun: "pwned" in window,
      hasMarkup: roots.some((root) => root.querySelector("pwn, [pwn], [onerror]")),
      text: roots.map((root) => root.textContent).join(),
    };
  });
  assert.ok(!found.hasRun, "a name ran as code");
  assert.ok(!found.hasMarkup, "a name became markup");
  assert.ok(!found.text.includes("\u202e"), "a name can turn the text round");
  const missing = places.filter((place) => !new RegExp(`<pwn>${place}[^a-z-]`).test(found.text));
  assert.ok(missing.length === 0, `not shown as text: ${missing.join(", ")}`);
}
