//! The frame round a page's body: its head, its style and its script.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::exchange::svg;
use crate::sheet::words;

const BASE_STYLE: &str = include_str!("style/base.css");
const PAGE_STYLES: [&str; 8] = [
    BASE_STYLE,
    svg::STYLE,
    include_str!("style/layout.css"),
    include_str!("style/stage.css"),
    include_str!("style/replay.css"),
    include_str!("style/sections.css"),
    include_str!("style/pace.css"),
    include_str!("style/print.css"),
];

/// Each comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("script/dom.js"),
    include_str!("script/viewport.js"),
    include_str!("script/stage.js"),
    include_str!("script/card.js"),
    include_str!("script/player.js"),
    include_str!("script/main.js"),
];

/// The browser fetches nothing, and runs only a script whose hash is added to this.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'";

pub(super) fn page(title: &str, colour_rules: &str, body: &Markup) -> String {
    let style = joined(&PAGE_STYLES) + colour_rules;
    let script = joined(&MODULES);
    let hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    let body = html! {
        body.page { (body) script type="module" { (PreEscaped(script)) } }
    };
    framed(title, &format!("{POLICY}; script-src 'sha256-{hash}'"), &style, &body)
}

pub(super) fn index(title: &str, body: &Markup) -> String {
    let style = joined(&[BASE_STYLE, include_str!("style/index.css")]);
    framed(title, POLICY, &style, &html! { body { (body) } })
}

/// JSON for the script to read. No `<` is left in it, so no text in it can end its element.
pub(super) fn data(id: &str, value: &impl serde::Serialize) -> Markup {
    let json = serde_json::to_string(value).expect("its keys are all strings");
    html! {
        script id=(id) type="application/json" { (PreEscaped(json.replace('<', "\\u003c"))) }
    }
}

fn framed(title: &str, policy: &str, style: &str, body: &Markup) -> String {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(style)) }
            }
            (body)
        }
    };
    // A control character in a name could turn the text after it round.
    let mut text = String::new();
    for line in document.into_string().lines() {
        text += &words::printable(line);
        text.push('\n');
    }
    text
}

/// Source files as one. Modules then share a scope, and so need none of their imports.
fn joined(sources: &[&str]) -> String {
    let mut text = String::new();
    for line in sources.iter().flat_map(|source| source.lines()) {
        if !line.starts_with("import ") {
            text += line;
            text.push('\n');
        }
    }
    text
}
