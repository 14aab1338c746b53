use toml::{Table, Value};

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message, Subject};
use crate::edit::Lines;
use crate::plan::Plan;
use crate::sheet::{
    Conflict, ConflictScope, Expect, MergeSide, Rect, Severity, Square, Thing, ThingKey, Upheaval,
    WallClash, words,
};
use crate::text::emit;

pub(crate) static CHECK: Check = Check {
    code: "merge-conflict",
    severity: Severity::Error,
    doc: "\
Two branches changed the same thing in different ways, and someone must choose.

The sheet holds our version, and `merge_conflict` holds both versions. Choose one with
`resolve ours` or `resolve theirs`.",
    bad: r#"
        #######
        #.....#
        #######
        chest 3,1 name = "Coffer"; merge_conflict = [{ about = "key", of = "thing", path = ["name"], ours = "Coffer", theirs = "Hoard" }]
    "#,
    good: r#"
        #######
        #.....#
        #######
        chest 3,1 name = "Hoard"
    "#,
    finders: &[Finder::Always(find)],
    has_fix: false,
};

/// A larger patch is given by its corners alone.
const MOST_RELATED: usize = 4_096;

struct Unresolved {
    holder: ThingKey,
    index: usize,
}

fn find(plan: &Plan, found: &mut Findings) {
    for (holder, thing) in plan.conflicted() {
        for index in 0..thing.conflicts.len() {
            found.add_at(Subject::Thing(holder), thing.place(), Unresolved { holder, index });
        }
    }
}

impl Violation for Unresolved {
    fn message(&self, context: CheckContext) -> Message {
        let placed @ PlacedThing { plan, thing, .. } = context.thing(self.holder);
        let conflict = &thing.conflicts[self.index];
        let mut related: Vec<_> = conflict
            .clashes(thing.at)
            .take(MOST_RELATED)
            .map(|it| it.square.on(thing.floor))
            .collect();
        let (what, [ours, theirs]) = match conflict {
            Conflict::Squares { .. } => describe_squares(conflict, thing),
            Conflict::Walls { .. } => {
                let clashes: Vec<_> = conflict.wall_clashes(thing.at).collect();
                let squares = clashes.iter().flat_map(|clash| clash.edge.squares());
                related.extend(squares.take(MOST_RELATED).map(|square| square.on(thing.floor)));
                describe_walls(&clashes)
            }
            Conflict::Lines { deleted_by, .. } => {
                let lines = Lines::disputed_by(conflict, thing.at).expect("it is about lines");
                let what = format!("{} from {} {}", lines.counted(), lines.noun(), lines.first);
                let them = if lines.count == -1 { "it" } else { "them" };
                let version = |side| {
                    if side == *deleted_by {
                        format!("to delete {them}")
                    } else {
                        format!("to keep {them}, with what it has drawn there")
                    }
                };
                (what, MergeSide::BOTH.map(version))
            }
            Conflict::Key { of, path, ours, theirs } => {
                let value = |value: &Option<Value>| {
                    value.as_ref().map_or("left out".to_owned(), emit::value)
                };
                (
                    format!("{} of {}", words::quoted(&path.join(".")), name_of(placed, *of)),
                    [ours, theirs].map(value),
                )
            }
            Conflict::Version { of, side, pair } => {
                let rival = rival(plan, self.holder, *pair);
                related.extend(rival.map(Thing::place));
                let own = version(plan, thing, *of);
                let other = rival.map_or("deleted".to_owned(), |rival| version(plan, rival, *of));
                let is_unclear = *of == ConflictScope::Floor && rival.is_some();
                let why = if is_unclear { ", whose two versions cannot be lined up" } else { "" };
                let versions = MergeSide::BOTH
                    .map(|each| if each == *side { own.clone() } else { other.clone() });
                (name_of(placed, *of) + why, versions)
            }
            Conflict::LeftBehind { side, by, shift: [0, 0], turned } if turned.is_empty() => {
                return left_to_you(
                    &name_of(placed, ConflictScope::Thing),
                    *side,
                    "placed or pointed",
                    match by {
                        Upheaval::Block => "moved or turned a block to or from there",
                        Upheaval::Lines => "deleted a row or a column that it needs",
                    },
                );
            }
            Conflict::FloorLeftBehind { side, by } => {
                return left_to_you(
                    &name_of(placed, ConflictScope::Floor),
                    *side,
                    match by {
                        Upheaval::Block => "added",
                        Upheaval::Lines => "added or tied",
                    },
                    match by {
                        Upheaval::Block => "moved or turned a block above or below it",
                        Upheaval::Lines => "inserted or deleted rows or columns above or below it",
                    },
                );
            }
            Conflict::LeftBehind { side, by, shift, turned } => {
                let carried = Conflict::carried_square(thing.at, *shift);
                if plan.floor(thing.floor).contains(carried) && carried != thing.at {
                    related.push(carried.on(thing.floor));
                }
                let question = match by {
                    Upheaval::Block => "goes with a block that moved",
                    Upheaval::Lines => "is on the right side of rows or columns that came or went",
                };
                let what = format!("whether {} at {} {question}", thing.called(), thing.at);
                let version = |each| {
                    if each == *side {
                        "to leave it as it is".to_owned()
                    } else {
                        describe_carried(thing, carried, turned)
                    }
                };
                (what, MergeSide::BOTH.map(version))
            }
            Conflict::FloorOrder { theirs } => (
                "the order of the floors".to_owned(),
                ["as it is here".to_owned(), words::list(theirs)],
            ),
            Conflict::Expect { ours, theirs } => {
                let claim = |table: &Option<Table>| match table.as_ref().map(Expect::from_table) {
                    Some(Ok(expect)) => format!("that {}", plan.claim(&expect)),
                    Some(Err(cause)) => format!("unreadable ({cause})"),
                    None => "deleted".to_owned(),
                };
                ("an expectation".to_owned(), [ours, theirs].map(claim))
            }
        };
        let text = format!("the sides disagree about {what}: ours is {ours}; theirs is {theirs}");
        let lines = vec![
            format!("the sides disagree about {what}"),
            format!("ours: {ours}"),
            format!("theirs: {theirs}"),
        ];
        Message { lines, ..Message::new("merge conflict", text).relating(related) }
    }
}

/// What taking a thing along with a block would do to it.
fn describe_carried(thing: &Thing, square: Square, turned: &Table) -> String {
    let mut changes = Vec::new();
    if square != thing.at {
        changes.push(format!("move it to {square}"));
    }
    for (key, value) in turned {
        changes.push(format!("set {}", emit::pair(key, &emit::value(value))));
    }
    format!("to {}", words::list(changes))
}

/// For a conflict that has no second version to offer.
fn left_to_you(what: &str, side: MergeSide, deed: &str, other_deed: &str) -> Message {
    let lines = vec![
        format!("{what} may be out of place"),
        format!("{}: {deed} it", side.name()),
        format!("{}: {other_deed}", side.other().name()),
        "move it if you need to; taking either side then leaves it as it is".to_owned(),
    ];
    Message { lines: lines.clone(), ..Message::new("merge conflict", lines.join("; ")) }
}

fn describe_squares(conflict: &Conflict, note: &Thing) -> (String, [String; 2]) {
    let clashes = || conflict.clashes(note.at);
    let what = match Rect::around(clashes().map(|clash| clash.square)) {
        Some(area) if area.first != area.last => {
            format!(
                "{} from {} to {}",
                words::large_count(clashes().count(), "square"),
                area.first,
                area.last
            )
        }
        _ => note.at.to_string(),
    };
    let version = |side: MergeSide| {
        let mut grounds = clashes().map(|clash| side.pick(clash.ours, clash.theirs));
        let Some(first) = grounds.next() else { return String::new() };
        format!(
            "{first}{}",
            if grounds.all(|other| other == first) { "" } else { " here, and varies" }
        )
    };
    (what, MergeSide::BOTH.map(version))
}

fn describe_walls(clashes: &[WallClash]) -> (String, [String; 2]) {
    let area = Rect::around(clashes.iter().flat_map(|clash| clash.edge.squares()));
    let what = match (area, clashes.len()) {
        (Some(Rect { first, last }), 1) => format!("the edge between {first} and {last}"),
        (Some(Rect { first, last }), count) => {
            format!("{} from {first} to {last}", words::large_count(count, "edge"))
        }
        (None, _) => "some edges".to_owned(),
    };
    let version = |side| match clashes.iter().filter(|clash| clash.wall_in == side).count() {
        0 => "no wall".to_owned(),
        count => words::large_count(count, "thin wall"),
    };
    (what, MergeSide::BOTH.map(version))
}

fn name_of(PlacedThing { plan, thing, .. }: PlacedThing, scope: ConflictScope) -> String {
    match scope {
        ConflictScope::Thing => format!("{} at {}", thing.called(), thing.at),
        ConflictScope::Floor => format!("floor {}", plan.sheet().floor_number(thing.floor)),
        ConflictScope::Sheet => "the sheet".to_owned(),
    }
}

fn rival(plan: &Plan, own: ThingKey, pair: u32) -> Option<&Thing> {
    let is_rival = |conflict: &Conflict| matches!(conflict, Conflict::Version { pair: other, .. } if *other == pair);
    plan.conflicted()
        .find(|(key, thing)| *key != own && thing.conflicts.iter().any(is_rival))
        .map(|(_, thing)| thing)
}

/// One side's floor, or its thing with all that could tell it from the other's.
fn version(plan: &Plan, holder: &Thing, scope: ConflictScope) -> String {
    if scope != ConflictScope::Thing {
        let floor = plan.floor(holder.floor);
        let own = plan
            .sheet()
            .things_on(holder.floor)
            .filter(|(_, it)| it.conflicts.iter().all(Conflict::is_about_its_thing));
        let title = plan.sheet().floor_title(floor.floor);
        return format!("{title} ({}, {})", floor.size(), words::count(own.count(), "thing"));
    }
    let mut keys = holder.to_table();
    keys.retain(|key, _| !["id", "kind", "at", "name", Conflict::KEY].contains(&key));
    plan.located(holder)
        + &if keys.is_empty() { String::new() } else { format!(" {}", emit::inline_table(&keys)) }
}
