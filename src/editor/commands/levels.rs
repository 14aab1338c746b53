//! Heights and ceilings.

use super::{Args, Command, Editor, Outcome};
use crate::editor::form::FormRow;
use crate::sheet::limits::Limit;
use crate::sheet::{Ground, Length, Rect, Terrain, words};

const HALF_METRE: Length = Length::millimetres(500);

pub const COMMANDS: &[Command] = &[
    Command::edit("raise [M]", "Raise the floor, by 0.5 m unless told.", |editor, args| shift_height(editor, args, 1)),
    Command::edit("lower [M]", "Lower the floor.", |editor, args| shift_height(editor, args, -1)),
    Command::edit("raise-ceiling [M]", "Raise the ceiling.", |editor, args| shift_ceiling(editor, args, 1)),
    Command::edit("lower-ceiling [M]", "Lower the ceiling.", |editor, args| shift_ceiling(editor, args, -1)),
    Command::edit("levels [height=M] [ceiling=M]", "Type the height and the ceiling in metres.", levels),
    Command::edit("height M...", "Set the floor's height. 2.5, 2,5 and 2.5m all read.", height),
    Command::edit("ceiling M...", "Set the clear height over the floor, or open it with `sky`.", ceiling),
];

/// Changes each open square of the selection, or the cursor's square.
fn change(editor: &mut Editor, change: impl Fn(Ground) -> Ground) -> Outcome {
    let floor = editor.floor();
    let (key, area) = (floor.handle, editor.area().intersection(floor.bounds()));
    let Rect { first, last } = area
        .filter(|area| area.squares().any(|square| floor.is_open(square)))
        .ok_or("rock has no height or ceiling; paint it first")?;
    let change_open = |old: Ground| match change(old) {
        _ if !old.terrain.is_open() => Ok(old),
        new if new.ceiling <= Length::ZERO && new.terrain != Terrain::Crawl => {
            Err(format!("{} is {}", new.ceiling, Limit::Ceiling))
        }
        new => Ok(new),
    };
    editor.edit(|draft, _| {
        (first.y..=last.y).try_for_each(|y| draft.change_row(key, y, first.x..last.x + 1, change_open))
    })
}

/// A crawl's ceiling is always `crawl_height`, so it is left alone.
fn change_ceiling(editor: &mut Editor, ceiling: impl Fn(Length) -> Length) -> Outcome {
    if editor.selection.is_none() && editor.floor().terrain(editor.cursor.square) == Terrain::Crawl {
        editor.say(format!("a crawl's ceiling is always {}", editor.plan().rules().measures.crawl_height));
    }
    change(editor, |ground| {
        if ground.terrain == Terrain::Crawl { ground } else { Ground { ceiling: ceiling(ground.ceiling), ..ground } }
    })
}

fn shift_height(editor: &mut Editor, args: &Args, sign: i64) -> Outcome {
    let by = args.optional(0)?.unwrap_or(HALF_METRE).scaled(sign, 1);
    change(editor, |ground| Ground { height: ground.height + by, ..ground })
}

fn shift_ceiling(editor: &mut Editor, args: &Args, sign: i64) -> Outcome {
    let by = args.optional(0)?.unwrap_or(HALF_METRE).scaled(sign, 1);
    change_ceiling(editor, |ceiling| if ceiling == Length::SKY { ceiling } else { ceiling + by })
}

fn read_ceiling(text: &str) -> Outcome<Length> {
    if matches!(text.trim(), "sky" | "*") { Ok(Length::SKY) } else { text.parse() }
}

fn height(editor: &mut Editor, args: &Args) -> Outcome {
    let height = args.word(0).and_then(|_| args.text().unwrap_or_default().parse())?;
    change(editor, |ground| Ground { height, ..ground })
}

fn ceiling(editor: &mut Editor, args: &Args) -> Outcome {
    let ceiling = args.word(0).and_then(|_| read_ceiling(&args.text().unwrap_or_default()))?;
    change_ceiling(editor, |_| ceiling)
}

fn levels(editor: &mut Editor, args: &Args) -> Outcome {
    if args.is_empty() {
        let ground = editor.floor().ground(editor.cursor.square);
        let ceiling = if ground.ceiling == Length::SKY { "sky".to_owned() } else { ground.ceiling.number() };
        let rows = vec![
            FormRow::new("height", ground.height.number(), "metres", None),
            FormRow::new("ceiling", ceiling, "metres, or sky", None),
        ];
        let title = editor.selection.map_or(format!("Square {}", editor.cursor.square), |selection| {
            format!("{} squares", selection.rect().size())
        });
        return editor.open_form(title, "levels", rows, 0);
    }
    let (mut height, mut ceiling) = (None, None);
    for (key, value) in args.pairs(0)? {
        match words::choose("key", key, &["height", "ceiling"], |key| key)? {
            "height" => height = Some(value.parse()?),
            _ => ceiling = Some(read_ceiling(&value)?),
        }
    }
    change(editor, |ground| Ground {
        height: height.unwrap_or(ground.height),
        ceiling: ceiling.unwrap_or(ground.ceiling),
        ..ground
    })
}
