//! A shorthand for small sheets, in which the manual's examples and the tests are written.
//!
//! ```text
//! format 2                          as the first line, for a sheet with mechanisms
//! floor storey = 0                   begins a floor; the first needs no such line
//! #.==.#  .11...  ....3.            a row of the map, then of its heights, ceilings and walls
//! door 3,1 id = "gate"; span = 2    a thing
//! expect monster = "ogre"; ...      an expectation
//! [monster.imp] class = "tiny"      any other table
//! ```

use std::fmt::Write;

/// The sheet that a sketch stands for.
pub fn sheet_text(sketch: &str) -> String {
    let mut text = "format = 1\n".to_owned();
    let mut tables = String::new();
    let mut floor = FloorSketch::default();
    let pairs = |list: &str| {
        list.split("; ")
            .filter(|pair| !pair.is_empty())
            .flat_map(|pair| [pair, "\n"])
            .collect::<String>()
    };
    for line in sketch.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match word {
            _ if word.starts_with(['#', '.', ':']) => {
                floor.rows.push(line.split_whitespace().collect())
            }
            _ if word.starts_with('[') => _ = write!(tables, "\n{word}\n{}", pairs(rest)),
            "format" => text = format!("format = {rest}\n"),
            "expect" => _ = write!(tables, "\n[[expect]]\n{}", pairs(rest)),
            "floor" => {
                text += &std::mem::replace(
                    &mut floor,
                    FloorSketch { heading: pairs(rest), ..FloorSketch::default() },
                )
                .text()
            }
            kind => {
                let (at, rest) = rest.split_once(' ').unwrap_or((rest, ""));
                _ = write!(
                    floor.things,
                    "\n[[floor.thing]]\nkind = \"{kind}\"\nat = [{}]\n{}",
                    at.replace(',', ", "),
                    pairs(rest)
                );
            }
        }
    }
    text + &floor.text() + &tables
}

#[derive(Default)]
struct FloorSketch<'a> {
    heading: String,
    rows: Vec<Vec<&'a str>>,
    things: String,
}

impl FloorSketch<'_> {
    fn text(self) -> String {
        if self.rows.is_empty() {
            return String::new();
        }
        let mut text = format!("\n[[floor]]\n{}", self.heading);
        for (column, layer) in ["map", "heights", "ceilings", "walls"].into_iter().enumerate() {
            if self.rows.iter().any(|row| row.len() > column) {
                let row = |row: &Vec<&str>| {
                    row.get(column)
                        .map_or_else(|| ".".repeat(row[0].len()), |text| (*text).to_owned())
                        + "\n"
                };
                _ = write!(
                    text,
                    "{layer} = '''\n{}'''\n",
                    self.rows.iter().map(row).collect::<String>()
                );
            }
        }
        text + &self.things
    }
}
