//! Heights and ceilings.

use crate::editor::command::{Ceiling, LevelChange, Pairs, Rest};
use crate::editor::overlay::FormRow;
use crate::editor::{Command, Editor, Form, Outcome, Overlay};
use crate::sheet::limits::Limit;
use crate::sheet::{Ground, Length, Rect, Terrain};

const HALF_METRE: Length = Length::millimetres(500);

/// Changes each open square of the selection, or the cursor's square.
fn change(editor: &mut Editor, change: impl Fn(Ground) -> Ground) -> Outcome {
    let floor = editor.floor();
    let key = floor.handle;
    let area = editor.open.area().intersection(floor.bounds());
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
        for y in first.y..=last.y {
            draft.change_row(key, y, first.x..last.x + 1, change_open)?;
        }
        Ok(())
    })
}

/// A crawl's ceiling is always `crawl_height`, so it is left alone.
fn change_ceiling(editor: &mut Editor, ceiling: impl Fn(Length) -> Length) -> Outcome {
    if editor.open.selection.is_none()
        && editor.floor().terrain(editor.open.cursor.square) == Terrain::Crawl
    {
        editor.say(format!(
            "a crawl's ceiling is always {}",
            editor.plan().rules().measures.crawl_height
        ));
    }
    change(editor, |ground| {
        if ground.terrain == Terrain::Crawl {
            ground
        } else {
            Ground { ceiling: ceiling(ground.ceiling), ..ground }
        }
    })
}

fn shift_ceiling(editor: &mut Editor, by: Length) -> Outcome {
    change_ceiling(editor, |ceiling| if ceiling == Length::SKY { ceiling } else { ceiling + by })
}

pub(crate) fn raise(editor: &mut Editor, by: Option<Length>) -> Outcome {
    change(editor, |ground| Ground { height: ground.height + by.unwrap_or(HALF_METRE), ..ground })
}

pub(crate) fn lower(editor: &mut Editor, by: Option<Length>) -> Outcome {
    raise(editor, Some(by.unwrap_or(HALF_METRE).scaled(-1, 1)))
}

pub(crate) fn raise_floor(editor: &mut Editor, by: Option<Length>) -> Outcome {
    let by = by.unwrap_or(HALF_METRE);
    change(editor, |ground| {
        let is_fixed = ground.ceiling == Length::SKY || ground.terrain == Terrain::Crawl;
        Ground {
            height: ground.height + by,
            ceiling: if is_fixed { ground.ceiling } else { ground.ceiling - by },
            ..ground
        }
    })
}

pub(crate) fn lower_floor(editor: &mut Editor, by: Option<Length>) -> Outcome {
    raise_floor(editor, Some(-by.unwrap_or(HALF_METRE)))
}

pub(crate) fn raise_ceiling(editor: &mut Editor, by: Option<Length>) -> Outcome {
    shift_ceiling(editor, by.unwrap_or(HALF_METRE))
}

pub(crate) fn lower_ceiling(editor: &mut Editor, by: Option<Length>) -> Outcome {
    shift_ceiling(editor, by.unwrap_or(HALF_METRE).scaled(-1, 1))
}

pub(crate) fn height(editor: &mut Editor, Rest(height): Rest<Length>) -> Outcome {
    change(editor, |ground| Ground { height, ..ground })
}

pub(crate) fn ceiling(editor: &mut Editor, Rest(Ceiling(ceiling)): Rest<Ceiling>) -> Outcome {
    change_ceiling(editor, |_| ceiling)
}

pub(crate) fn levels(editor: &mut Editor, Pairs(given): Pairs<LevelChange>) -> Outcome {
    let Some(LevelChange { height, ceiling }) = given else {
        let ground = editor.floor().ground(editor.open.cursor.square);
        let ceiling =
            if ground.ceiling == Length::SKY { "sky".to_owned() } else { ground.ceiling.number() };
        let rows = vec![
            FormRow::new("height", ground.height.number(), "metres", None),
            FormRow::new("ceiling", ceiling, "metres, or sky", None),
        ];
        let title = editor
            .open
            .selection
            .map_or(format!("Square {}", editor.open.cursor.square), |selection| {
                format!("{} squares", selection.rect().size())
            });
        return editor.show(Overlay::Form(Form::new(title, rows, 0, |rows| {
            Pairs::of(rows).map(Command::Levels)
        })));
    };
    change(editor, |ground| Ground {
        height: height.unwrap_or(ground.height),
        ceiling: ceiling.unwrap_or(ground.ceiling),
        ..ground
    })
}
