//! Two people on one level: merging, conflicts, diffs, git, and sheets that name each other.

mod across;
mod blocks;
mod conflicts;
mod diffs;
mod exits;
mod furnished;
mod git;
mod lines;
mod logic;
mod mazes;
mod merging;
mod properties;
mod scripts;
mod walls;

use crawlspace::unstable::merge::{ProjectRules, merge};
use crawlspace::unstable::sheet::{Rules, Sheet, Thing};
use crawlspace::unstable::text;

use crate::support::{editor_on, run, saved};

const HALL: &str = "\
[[floor]]
map = '''
########
#......#
#......#
#......#
#......#
#......#
#......#
########
'''

[[floor.thing]]
id = \"in\"
kind = \"start\"
at = [1, 1]
";

/// A sheet's text after some commands.
fn edited(text: &str, commands: &str) -> String {
    let mut editor = editor_on(text);
    run(&mut editor, commands);
    saved(&editor)
}

fn merged(base: &str, ours: &str, theirs: &str) -> String {
    let [base, ours, theirs] = [base, ours, theirs].map(|text| text::read(text.into()).unwrap());
    String::from_utf8(
        merge(
            Some(&base),
            &ours,
            &theirs,
            &ProjectRules::unchanged(Rules::built_in()),
            crawlspace::unstable::store::run_in_parallel,
        )
        .unwrap()
        .bytes,
    )
    .unwrap()
}

/// The merge of two scripts.
fn merged_edits(base: &str, ours: &str, theirs: &str) -> String {
    merged(base, &edited(base, ours), &edited(base, theirs))
}

/// All that a sheet means, whatever its letters and the order of its things. A thin wall that has
/// no effect is left out.
fn meaning(text: &str) -> String {
    let baseline = text::read(text.into()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let sheet: &Sheet = baseline.sheet();
    let sorted = |table: toml::Table| {
        let json = &mut serde_json::to_value(table).unwrap();
        json.sort_all_objects();
        json.to_string()
    };
    let mut lines = vec![sorted(sheet.to_table())];
    for floor in &sheet.floors {
        lines.push(format!("{} {}", floor.size(), sorted(floor.to_table())));
        for y in 0..floor.size().height {
            let grounds = floor.grid.row(y).map(|cell| floor.ground_of(cell));
            let square = |it: crawlspace::unstable::sheet::Ground| match it.terrain.is_open() {
                true if it == floor.plain(it.terrain) => it.terrain.to_char().to_string(),
                true => format!(
                    "({}{} {})",
                    it.terrain.to_char(),
                    it.height.number(),
                    it.ceiling.number()
                ),
                false => "#".to_owned(),
            };
            lines.push(grounds.map(square).collect());
        }
        let filled: Vec<_> = sheet
            .things_on(floor.handle)
            .filter_map(|(_, it)| Some(it.edge()?.as_stored()))
            .collect();
        let mut walls = floor.walls_in(floor.bounds());
        walls.retain(|it| it.squares().iter().all(|it| floor.is_open(*it)) && !filled.contains(it));
        let walls = walls.iter().map(|it| format!("{} {};", it.square, it.direction.name()));
        lines.push(walls.collect());
        let mut things: Vec<_> =
            sheet.things_on(floor.handle).map(|(_, it)| sorted(Thing::to_table(it))).collect();
        things.sort();
        lines.extend(things);
    }
    let mut expects: Vec<_> =
        sheet.expects.values().map(|expect| sorted(expect.to_table())).collect();
    expects.sort();
    [lines, expects].concat().join("\n")
}
