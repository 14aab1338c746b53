//! Holds the imports to the table and the rules in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::root;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

#[test]
fn each_layer_keeps_to_what_the_architecture_allows_it() {
    let architecture = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let layers: Vec<_> = architecture
        .lines()
        .take_while(|line| !line.starts_with("## "))
        .filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"))
        .map(|(layer, _)| layer)
        .collect();
    assert_eq!(
        layers.len(),
        fs::read_dir(root().join("src"))
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_dir())
            .count()
    );
    let last_pure = layers.iter().position(|layer| *layer == "sight").unwrap();
    for (rank, layer) in layers.iter().enumerate() {
        for file in sources(&root().join("src").join(layer)) {
            let mut forbidden: Vec<_> =
                layers[rank + 1..].iter().map(|later| format!("crate::{later}")).collect();
            forbidden.push("use crate::{".to_owned());
            forbidden.extend(
                ["ratatui", "crossterm"]
                    .into_iter()
                    .filter(|_| *layer != "ui")
                    .map(|name| format!("{name}::")),
            );
            let is_pure = rank <= last_pure || *layer == "editor";
            let outside = [
                "std::fs",
                "std::io",
                "std::env",
                "std::time",
                "std::thread",
                "RandomState",
                "println!",
                "crate::store",
            ];
            forbidden.extend(outside.into_iter().filter(|_| is_pure).map(str::to_owned));
            let text = fs::read_to_string(&file).unwrap().replace("crate::store::SAMPLES", "");
            for name in &forbidden {
                assert!(!text.contains(name), "{} names {name}", file.display());
            }
        }
    }
}

/// The facade has its own `Sheet`, `Place` and `Severity`, so that no internal type is public.
#[test]
fn no_two_types_share_a_name() {
    let mut homes = std::collections::BTreeMap::new();
    for file in sources(&root().join("src")).into_iter().filter(|file| !file.ends_with("facade.rs"))
    {
        for line in fs::read_to_string(&file).unwrap().lines() {
            let mut words = line
                .split(|letter: char| !letter.is_alphanumeric())
                .filter(|word| !word.is_empty());
            let keyword = words.find(|word| !["pub", "super", "crate"].contains(word));
            if !line.starts_with([' ', '/'])
                && matches!(keyword, Some("struct" | "enum" | "trait" | "type"))
            {
                let earlier = homes.insert(words.next().unwrap().to_owned(), file.clone());
                assert_eq!(earlier, None, "{line} in {}", file.display());
            }
        }
    }
}
