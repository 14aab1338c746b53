//! Guesses what a layer, a tile or an object is from the words in its name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Meaning;
use crate::sheet::{Kind, Name, Rules, SheetFormat, Terrain};

/// Words for squares. Each kind of thing has its own words in its entry.
const SQUARE_WORDS: [(Meaning, &str); 4] = [
    (Meaning::ROCK, "wall rock block"),
    (Meaning::ROCK, SOLID),
    (Meaning::FLOOR, "floor ground walkable path corridor bridge land island"),
    (Meaning::Square(Terrain::Water), "water river lake pond"),
];
const SOLID: &str = "solid collision collider obstacle blocker blocked impassable";
/// What a sheet has no kind for. A `WallTorch` is no wall, and an `ItemSpawn` is no start.
const SCENERY: &str = "torch lamp light decor deco decoration banner painting shadow spike trap \
                       bottle potion npc item loot coin pickup powerup health ammo camera";
/// What can be blocked without stopping anybody.
pub(crate) const SENSES: &str = "light sight vision view sound";
const MOVEMENT: &str = "movement move walk walking";
/// Words that begin a new phrase, as in `key_to_door`.
const LINKING: &str = "to from for by near at in on of with and";
const NEGATIONS: &str = "no non not";
/// Words that are often run together with a known one, as in `spawnpoint`.
const FILLERS: &str = "spawn point pos position up down layer tile map secret breakable locked";

static KNOWN_WORDS: LazyLock<FxHashMap<&str, Meaning>> = LazyLock::new(|| {
    // A game's `timer` or `counter` may be anything, and is no trigger without its settings.
    let kinds = Kind::ALL.into_iter().filter(|kind| !SheetFormat::lets_own_kind_hide(*kind));
    let things = kinds.flat_map(|kind| {
        [kind.name(), kind.entry().also_called].map(|list| (Meaning::Thing(kind), list))
    });
    let lists = things.chain(SQUARE_WORDS);
    lists
        .flat_map(|(meaning, list)| list.split_whitespace().map(move |word| (word, meaning)))
        .collect()
});

/// What a name such as `PlayerStart`, `door_key` or `spawn_cellar` suggests.
pub(crate) fn guess(label: &str) -> Option<Meaning> {
    guess_among(label, |_| true)
}

/// As [`guess`], for something that cannot be a square, so that `exit_floor_2` is an exit.
pub(crate) fn guess_thing(label: &str) -> Option<Meaning> {
    guess_among(label, |meaning| meaning.kind().is_some())
}

/// What the tiles of a layer called `label` show. `Above Player` and `Boss Room` only say where the
/// layer is.
pub(crate) fn guess_drawn(label: &str) -> Option<Meaning> {
    let is_drawn = |kind| {
        matches!(
            kind,
            Kind::Door | Kind::Stairs | Kind::Teleporter | Kind::Exit | Kind::Chest | Kind::Switch
        )
    };
    guess(label).filter(|meaning| meaning.kind().is_none_or(is_drawn))
}

/// Whether only the word `spawn` makes it a start. Anything may be spawned, so any other evidence
/// is better.
pub(crate) fn is_bare_spawn(label: &str) -> bool {
    has_word(label, "spawn") && !split_words(label).iter().any(|word| known(word).is_some())
}

/// How well a name suits the party's start. The best is the least.
pub(crate) fn rank_as_start(label: &str) -> impl Ord + use<> {
    let rank = match label {
        "" => 0,
        _ if has_word(label, "player hero") || label.eq_ignore_ascii_case("start") => 1,
        _ if !is_bare_spawn(label) => 2,
        _ if split_words(label).iter().all(|word| is_among(FILLERS, word)) => 3,
        _ => 4,
    };
    (rank, label.matches(char::is_numeric).collect::<String>().parse::<u32>().ok())
}

/// Whether a layer's name says only that it is the game's collision, as `Collisions` does and
/// `TreeCollision` does not.
pub(crate) fn is_collision(label: &str) -> bool {
    let mut words = split_words(label);
    words.retain(|word| !is_among("layer tile map grid int", word));
    matches!(&words[..], [only] if is_among("collision collider", only))
}

pub(crate) fn is_negated(label: &str) -> bool {
    has_word(label, NEGATIONS)
}

/// Whether a name such as `no_collision` or `empty` says that nothing is there.
pub(crate) fn is_nothing(label: &str) -> bool {
    is_negated(label) || has_word(label, "none empty air open free")
}

pub(crate) fn is_scenery(label: &str) -> bool {
    has_word(label, SCENERY)
}

/// Whether a property or a field called `name` says what its owner is.
pub(crate) fn names_a_kind(name: &str) -> bool {
    words_of(name).last().is_some_and(|word| is_among("type kind sort class", word))
}

/// The built-in monster that a name mentions.
pub(crate) fn monster_in(label: &str) -> Option<Name> {
    monster_among(&split_words(label))
}

/// Whether a name has one of the words in `list`, which has spaces between them.
pub(crate) fn has_word(label: &str, list: &str) -> bool {
    split_words(label).iter().any(|word| is_among(list, word))
}

fn guess_among(label: &str, admits: fn(&Meaning) -> bool) -> Option<Meaning> {
    let mut words = split_words(label);
    // `blocksSightAndMovement` is a wall, whatever else it blocks.
    if words.iter().any(|word| is_among(MOVEMENT, word)) {
        words.retain(|word| !is_among(SENSES, word));
    }
    words.split(|word| is_among(LINKING, word)).find_map(|phrase| {
        let is_spawn = phrase.iter().any(|word| is_among("spawn", word));
        let is_scenery = phrase.iter().any(|word| is_among(SCENERY, word));
        // In English the last noun says what a thing is.
        let last_known =
            (0..phrase.len()).rev().filter_map(|index| meaning_at(phrase, index)).find(admits);
        last_known
            .or_else(|| monster_among(phrase).map(|_| Meaning::Thing(Kind::Pack)))
            .or((is_spawn && !is_scenery).then_some(Meaning::Thing(Kind::Start)))
    })
}

/// The meaning of one word, given the words round it.
fn meaning_at(phrase: &[String], index: usize) -> Option<Meaning> {
    let word = &phrase[index];
    let before = phrase[..index].last().map_or("", String::as_str);
    let meaning = known(word).filter(|_| !is_among(NEGATIONS, before))?;
    if is_among("wall", word) && is_among("secret breakable", before) {
        return Some(Meaning::Thing(Kind::Cover));
    }
    // An `EnemyStart` or a `CameraStart` is not the party's, and a `health_pack` holds no monsters.
    let has_scenery = || phrase.iter().any(|other| is_among(SCENERY, other));
    let has_monster = || {
        phrase.iter().any(|other| known(other) == Some(Meaning::Thing(Kind::Pack)))
            || monster_among(phrase).is_some()
    };
    if (is_among("start pack", word) && has_scenery()) || (is_among("start", word) && has_monster())
    {
        return None;
    }
    // `blocksSight` and `LightBlocker` stop nobody, but a `light_block` may only be pale.
    let has_sense = |words: &[String]| words.iter().any(|other| is_among(SENSES, other));
    if (is_among("block", word) && has_sense(&phrase[index..]))
        || (is_among("blocker blocked", word) && has_sense(phrase))
    {
        return None;
    }
    let is_backdrop = meaning.kind().is_none() && !is_among(SOLID, word);
    let describes_scenery =
        is_backdrop && phrase[index + 1..].iter().any(|later| is_among(SCENERY, later));
    (!describes_scenery).then_some(meaning)
}

fn known(word: &str) -> Option<Meaning> {
    KNOWN_WORDS.get(word).or_else(|| KNOWN_WORDS.get(word.strip_suffix('s')?)).copied()
}

pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word || word.strip_suffix('s') == Some(listed))
}

fn monster_among(words: &[String]) -> Option<Name> {
    let joined = format!("-{}-", words.join("-"));
    let is_mentioned =
        |name: &&Name| ["", "s"].iter().any(|ending| joined.contains(&format!("-{name}{ending}-")));
    Rules::built_in()
        .monsters
        .keys()
        .filter(is_mentioned)
        .max_by_key(|name| name.as_str().len())
        .cloned()
}

/// As [`words_of`], but `playerstart` is two words. `monkey` stays one, since `mon` means nothing.
fn split_words(label: &str) -> Vec<String> {
    let is_word = |part: &str| known(part).is_some() || is_among(FILLERS, part);
    let mut words = Vec::new();
    for word in words_of(label) {
        let mut halves = (2..word.len()).filter_map(|at| word.split_at_checked(at));
        match halves
            .find(|(first, second)| is_word(first) && is_word(second))
            .filter(|_| !is_word(&word))
        {
            Some((first, second)) => words.extend([first, second].map(str::to_owned)),
            None => words.push(word),
        }
    }
    words
}

/// The lower-case words of a name, split at capitals and at anything that is no letter. Only its
/// start is read.
pub(super) fn words_of(label: &str) -> Vec<String> {
    let characters: Vec<_> = label.chars().take(80).collect();
    let mut spaced = String::new();
    for (index, character) in characters.iter().enumerate() {
        let after_lower_case =
            characters[..index].last().is_some_and(|before| before.is_lowercase());
        // The `S` of `NPCSpawn`, but not the `C` of `NPCs`.
        let begins_word = characters
            .get(index + 1..index + 3)
            .is_some_and(|next| next.iter().all(|c| c.is_lowercase()));
        if character.is_uppercase() && (after_lower_case || begins_word) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_anywhere_counts_and_the_last_known_one_decides() {
        let names = [
            ("start", "PlayerStart spawn_cellar CellarSpawn2 spawnpoint playerstart spawn_at_door"),
            ("door", "door_timer DoorSocket"),
            ("key", "door_key_2 key_to_door KeyItem"),
            ("pack", "EnemySpawn EnemyStart ogre_start wolf_pack BileSeer spawn_ogre BigOgres"),
            (
                "rock",
                "WALLS wall_north SolidItems light_block blocksSightAndMovement blocks_move_sight",
            ),
            ("stairs", "stairsdown stairs_to_boss"),
            ("teleporter", "Teleporter warp_to_boss"),
            ("weight", "Weight plate_weight"),
            ("cover", "secret_wall_east"),
            ("plate", "WeightPlate"),
            (
                "",
                "monkey Background WallTorch NPCSpawn NoCollision CameraStart health_pack \
                 LightBlocker Timer shop_counter socket sequence",
            ),
        ];
        for (meaning, labels) in names {
            for label in labels.split(' ') {
                assert_eq!(guess(label).map_or("", Meaning::name), meaning, "{label}");
            }
        }
    }
}
