//! The small chart under the table of `pace`.

use crate::sheet::Threat;
use crate::travel::pace::{Column, Pace};

const WIDTH: usize = 60;
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// A line each for the forced fights, the optional ones, and the rests and loot, and then the scale.
pub(super) fn lines(pace: &Pace) -> Vec<String> {
    let columns = pace.columns(WIDTH);
    let highest = columns.iter().map(|it| it.forced.max(it.optional)).max().unwrap_or_default();
    let bar = |threat: Threat| match highest.number() {
        0.0 => BARS[0],
        full => BARS[(threat.number() / full * 8.0).ceil() as usize],
    };
    let line = |label: &str, sign: &dyn Fn(&Column) -> char| {
        format!("{label:>8} │{}│", columns.iter().map(sign).collect::<String>())
    };
    let mark = |is_there: bool, sign: char| if is_there { sign } else { ' ' };
    let steps = pace.rows.last().map_or(0, |last| last.steps);
    let mut scale = String::new();
    if highest > Threat::default() {
        scale = format!(" a full bar is threat {highest}");
    }
    vec![
        line("forced", &|column| bar(column.forced)) + &scale,
        line("optional", &|column| bar(column.optional)),
        line("loot", &|column| mark(column.has_loot, '$')),
        line("rests", &|column| mark(column.has_rest, 'z')),
        format!("{:>8} 0 {steps:>width$}", "step", width = columns.len()),
    ]
}
