//! Holds the imports to the table and the rules in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::TokenTree;
use walkdir::WalkDir;

use crate::source_paths::{Mention, mentions, tokens_of};
use crate::support::root;

const TERMINAL_CRATES: [&str; 2] = ["ratatui", "crossterm"];
const DISK_CRATES: [&str; 6] = ["dunce", "etcetera", "notify", "tempfile", "walkdir", "xattr"];
/// The modules and macros of `std` that reach outside the program.
const IMPURE_STD: [&str; 13] = [
    "env", "fs", "io", "net", "os", "process", "thread", "time", "dbg", "eprint", "eprintln",
    "print", "println",
];

/// The layers in the order of the table, where each may use those before it.
struct Layers(Vec<String>);

impl Layers {
    fn from_the_manual() -> Self {
        let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
        let mut names = Vec::new();
        for line in page.lines().take_while(|line| !line.starts_with("## ")) {
            if let Some((name, _)) = line.strip_prefix("| `").and_then(|row| row.split_once("/` |"))
            {
                names.push(name.to_owned());
            }
        }
        Self(names)
    }

    fn rank(&self, layer: &str) -> usize {
        let rank = self.0.iter().position(|name| name == layer);
        rank.unwrap_or_else(|| panic!("the table has no layer `{layer}`"))
    }

    fn is_pure(&self, layer: &str) -> bool {
        self.rank(layer) <= self.rank("sight") || layer == "editor"
    }

    /// Whether `layer` may use an item of the crate's root. That leaves out the facade and
    /// `unstable`, through which any layer could be reached.
    fn may_use(&self, layer: &str, item: &str) -> bool {
        if item == "store" && self.is_pure(layer) {
            return false;
        }
        self.0[..=self.rank(layer)].iter().any(|name| name == item)
    }

    fn allows(&self, layer: &str, mention: &Mention) -> bool {
        let path: Vec<&str> = mention.path.iter().map(String::as_str).collect();
        if self.is_pure(layer) && path.contains(&"RandomState") {
            return false;
        }
        match path[..] {
            // A lone word, such as a variable or the `crate` of `pub(crate)`.
            [_] if !mention.is_import => true,
            // Under a glob or a new name, what is taken from these could not be seen.
            ["crate" | "std"] => false,
            ["crate", item, ..] => self.may_use(layer, item),
            ["std", item, ..] if IMPURE_STD.contains(&item) => !self.is_pure(layer),
            [name, ..] if DISK_CRATES.contains(&name) => !self.is_pure(layer),
            [name, ..] if TERMINAL_CRATES.contains(&name) => layer == "ui",
            _ => true,
        }
    }

    /// The paths that a file names and must not. `file` is its place under `src`.
    fn breaches(&self, file: &Path, source: &str) -> Vec<String> {
        let module = module_of(file);
        let mut breaches = Vec::new();
        for mention in mentions(source, &module) {
            // It waits for the one thread that it starts, which is there only for its large stack.
            let is_for_a_stack = file == Path::new("travel/play/diagram/stack.rs")
                && mention.path.starts_with(&["std".to_owned(), "thread".to_owned()]);
            if !self.allows(&module[1], &mention) && !is_for_a_stack {
                breaches.push(mention.path.join("::"));
            }
        }
        breaches
    }
}

/// The path from `crate` to the module of a file under `src`.
fn module_of(file: &Path) -> Vec<String> {
    let mut module = vec!["crate".to_owned()];
    for part in &file.with_extension("") {
        if part != "mod" {
            module.push(part.to_str().unwrap().to_owned());
        }
    }
    module
}

/// The text of every Rust file, by its place under `src`.
fn sources() -> BTreeMap<PathBuf, String> {
    let src = root().join("src");
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&src) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            sources.insert(path.strip_prefix(&src).unwrap().to_owned(), text);
        }
    }
    sources
}

#[test]
fn each_layer_keeps_to_what_the_architecture_allows_it() {
    let layers = Layers::from_the_manual();
    let mut folders = BTreeSet::new();
    let mut breaches = Vec::new();
    for (file, source) in sources() {
        // The files at the top join the layers, and are in none.
        if file.parent() == Some(Path::new("")) {
            continue;
        }
        folders.insert(module_of(&file)[1].clone());
        for path in layers.breaches(&file, &source) {
            breaches.push(format!("{} names {path}", file.display()));
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
    assert_eq!(folders, layers.0.into_iter().collect());
}

#[test]
fn a_breach_is_seen_however_its_path_is_spelled() {
    let layers = Layers::from_the_manual();
    for (source, breach) in [
        ("use std::fs;", "std::fs"),
        ("use std::{fs};", "std::fs"),
        ("use std :: /* hidden */\n r#fs;", "std::fs"),
        ("use ::std::{fmt, collections::{BTreeMap}, io::{self}};", "std::io"),
        ("use {std::{mem, time::{Instant as Moment}}};", "std::time::Instant"),
        ("pub(crate) use std::fs as disk;", "std::fs"),
        ("use std::env::*;", "std::env"),
        ("use std::*;", "std"),
        ("use std as standard;", "std"),
        ("use std::{self as standard};", "std"),
        ("extern crate std as standard;", "std"),
        ("use crate::{sheet::Sheet, ui::App};", "crate::ui::App"),
        ("use crate::unstable::store;", "crate::unstable::store"),
        ("use crate::Sheet;", "crate::Sheet"),
        ("use super::super::checks;", "crate::checks"),
        ("use self::super::{super::{checks}};", "crate::checks"),
        ("use super::super::*;", "crate"),
        ("mod tests { use super::super::super::checks; }", "crate::checks"),
        ("fn f() { use std::thread; }", "std::thread"),
        ("fn f() { ::std::process::exit(1) }", "std::process::exit"),
        ("fn f() { super::super::store::read(path); }", "crate::store::read"),
        ("fn f() { Vec::<std::fs::File>::new(); }", "std::fs::File"),
        ("struct S { file:std::fs::File }", "std::fs::File"),
        ("fn f() { format!(\"{:?}\", std::env::args()); }", "std::env::args"),
        ("macro_rules! m { () => { $crate::cli::main() } }", "crate::cli::main"),
        ("#[serde(with = \"crate::exchange::json\")] struct S;", "crate::exchange::json"),
        ("fn f() { eprint!(\"x\") }", "std::eprint"),
        ("use std::hash::{Hash, RandomState};", "std::hash::RandomState"),
        ("fn f() { dunce::canonicalize(path); }", "dunce::canonicalize"),
        ("use ratatui as screen;", "ratatui"),
    ] {
        assert_eq!(layers.breaches(Path::new("plan/door.rs"), source), [breach], "{source}");
    }
}

#[test]
fn what_is_a_breach_depends_on_the_layer() {
    let layers = Layers::from_the_manual();
    for (source, allowed_in, refused_in) in [
        ("use crate::store::Project;", "session/file.rs", "editor/job.rs"),
        ("use std::fs;", "store/file.rs", "editor/job.rs"),
        ("use std::time::Instant;", "ui/app.rs", "sight/eye.rs"),
        ("use crossterm::event;", "ui/app.rs", "cli/edit.rs"),
        ("use crate::plan::Plan;", "travel/mod.rs", "text/mod.rs"),
        ("use super::checks;", "plan/door.rs", "plan/mod.rs"),
    ] {
        assert_eq!(layers.breaches(Path::new(allowed_in), source), [""; 0], "{source}");
        assert_eq!(layers.breaches(Path::new(refused_in), source).len(), 1, "{source}");
    }
}

#[test]
fn words_that_only_look_like_a_breach_are_allowed() {
    let layers = Layers::from_the_manual();
    for source in [
        "/// Unlike `std::fs`, this is pure.\nfn f() {} // crate::ui",
        "const HELP: &str = \"see std::fs for that\";",
        "pub(crate) fn f(notify: bool, print: u8) -> bool { print != 0 }",
        "pub(super) use crate::{sheet::Sheet, text::print};",
        "mod tests { use super::super::*; }",
    ] {
        assert_eq!(layers.breaches(Path::new("plan/door.rs"), source), [""; 0], "{source}");
    }
}

/// The types that a file declares at its top level.
fn type_names(source: &str) -> Vec<String> {
    let mut names = Vec::new();
    for pair in tokens_of(source).windows(2) {
        if let [TokenTree::Ident(keyword), TokenTree::Ident(name)] = pair
            && ["struct", "enum", "trait", "type"].iter().any(|word| keyword == word)
        {
            names.push(name.to_string());
        }
    }
    names
}

/// The facade has its own `Sheet`, `Place` and `Severity`, so that no internal type is public.
#[test]
fn no_two_types_share_a_name() {
    let mut homes = BTreeMap::new();
    for (file, source) in sources() {
        if file == Path::new("facade.rs") {
            continue;
        }
        for name in type_names(&source) {
            let earlier = homes.insert(name.clone(), file.clone());
            assert_eq!(earlier, None, "{name} is in {} too", file.display());
        }
    }
    assert_eq!(homes["Sheet"], Path::new("sheet/mod.rs"));
}
