//! Going through the faults, and mending or silencing them.

use crate::checks::{self, Fault, FaultRef, Subject};
use crate::editor::command::{CheckCode, FaultFilter, FitScope, PlaceArg};
use crate::editor::{Choice, Command, Editor, MenuItem, Outcome, PageRow};
use crate::sheet::{Kind, Name, Thing, words};
use crate::travel::fit;
use crate::travel::fit_table::FitTable;

/// A menu of more than this could not be read through, and would be slow to make. `filter` narrows
/// it.
const MOST_LISTED: usize = 2_000;

pub(crate) fn next(editor: &mut Editor) -> Outcome {
    go_to_fault(editor, true)
}

pub(crate) fn previous(editor: &mut Editor) -> Outcome {
    go_to_fault(editor, false)
}

fn go_to_fault(editor: &mut Editor, forward: bool) -> Outcome {
    let all = editor.open.checked.diagnostics();
    let listed = |fault: &&Fault| editor.open.view.lists(fault);
    let here = editor
        .open
        .faults_here()
        .first()
        .map(|found| found.fault)
        .filter(|fault| fault.at == Some(editor.open.cursor));
    let from =
        editor.open.focus.as_ref().filter(|focus| focus.at.is_none() || here.is_none()).or(here);
    let next = if forward {
        from.and_then(|from| all.after(from).find(listed)).or_else(|| all.iter().find(listed))
    } else {
        from.and_then(|from| all.before(from).find(listed)).or_else(|| all.iter().rfind(listed))
    };
    match next.cloned() {
        Some(fault) => editor.show_fault(fault),
        None if !all.is_empty() => editor.say("the filter hides every fault; :filter shows all"),
        None => match editor.open.checked.open_question() {
            Some(question) => editor.say(format!("nothing has been found, but {question}")),
            None => editor.say("there are no faults"),
        },
    }
    Ok(())
}

fn no_fault(editor: &Editor) -> String {
    format!(
        "there is no fault at {}; {} goes to the next",
        editor.open.cursor.square,
        editor.key_for(&Command::Next)
    )
}

fn fault_here(editor: &Editor) -> Outcome<Fault> {
    editor
        .open
        .faults_here()
        .first()
        .map(|found| found.fault.clone())
        .ok_or_else(|| no_fault(editor))
}

/// Applies the fix that the message under the cursor names. Of the others in a selection, it
/// applies the safe ones.
pub(crate) fn fix(editor: &mut Editor) -> Outcome {
    let here = editor.open.faults_here();
    let shown = here.iter().find(|found| found.fix().is_some()).map(|found| found.fault.clone());
    let selected = selected_faults(editor);
    let mut titles = Vec::new();
    if let Some(fault) = shown {
        titles.push(editor.open.checked.fix(&fault)?);
    }
    for fault in &selected {
        if let Some(title) = editor.open.checked.fix_if_safe(fault) {
            titles.push(title);
        }
    }
    let remaining = selected.iter().filter_map(|fault| editor.open.checked.look_up(fault));
    let left = unsafe_fixes_left(editor, count_unsafe(remaining));
    if titles.is_empty() {
        return match left {
            Some(left) => Err(format!("no fix in the selection is safe; {left}")),
            None => editor.open.checked.fix(&fault_here(editor)?).map(drop),
        };
    }
    editor.say(format!("fixed: {}", titles.join("; ")));
    if let Some(left) = left {
        editor.say_also(left);
    }
    Ok(())
}

fn selected_faults(editor: &Editor) -> Vec<Fault> {
    let Some(selection) = editor.open.selection else { return Vec::new() };
    let Some(area) = selection.rect().intersection(editor.floor().bounds()) else {
        return Vec::new();
    };
    editor
        .open
        .checked
        .diagnostics()
        .within(editor.sheet(), editor.open.cursor.floor, area)
        .cloned()
        .collect()
}

fn count_unsafe<'a>(faults: impl Iterator<Item = FaultRef<'a>>) -> usize {
    faults.filter_map(FaultRef::fix).filter(|fix| !fix.is_safe()).count()
}

/// Says how to get at the fixes that were left, if any were.
fn unsafe_fixes_left(editor: &Editor, count: usize) -> Option<String> {
    if count == 0 {
        return None;
    }
    let next = editor.key_for(&Command::Next);
    let fix = editor.key_for(&Command::Fix);
    Some(format!(
        "{} left: {next} goes to a fault, and {fix} applies its fix",
        words::count(count, "unsafe fix")
    ))
}

pub(crate) fn fix_all(editor: &mut Editor) -> Outcome {
    // An edit outdates the faults on play, so the fixes of those are counted before it.
    let on_play =
        count_unsafe(editor.open.checked.faults().filter(|found| found.fault.check.is_on_play()));
    let titles = editor.open.checked.fix_all();
    let others =
        count_unsafe(editor.open.checked.faults().filter(|found| !found.fault.check.is_on_play()));
    let left = unsafe_fixes_left(editor, on_play + others);
    if titles.is_empty() {
        editor.say("no fault has a safe fix");
        if let Some(left) = left {
            editor.say_also(left);
        }
        return Ok(());
    }
    let title = format!("Made {}, as one change", words::count(titles.len(), "safe fix"));
    editor.show_page(title, titles.into_iter().chain(left).map(PageRow::Text).collect())
}

pub(crate) fn allow(editor: &mut Editor, code: Option<CheckCode>) -> Outcome {
    let (check, place, subject) = match code {
        Some(CheckCode(code)) => (checks::named(code)?, Some(editor.open.cursor), None),
        None => fault_here(editor).map(|fault| (fault.check, fault.at, Some(fault.subject)))?,
    };
    let place = place.ok_or_else(|| {
        format!(
            "this fault has no square; turn it off with {} = \"off\" under [checks]",
            check.code
        )
    })?;
    let there = editor.plan().floor(place.floor).things_at(place.square).map(|(key, _)| key);
    let holder = there.min_by_key(|key| subject != Some(Subject::Thing(*key)));
    let code = Name::new(check.code);
    editor.edit(|draft, _| {
        // An `allow` needs a thing to be written on, and a note is the one that changes nothing.
        let key = holder.map_or_else(|| draft.add_thing(Thing::new(Kind::Note, place)), Ok)?;
        draft.change_thing(key, |thing| {
            if !thing.allow.contains(&code) {
                thing.allow.push(code);
            }
        })
    })?;
    editor.say(format!(
        "{} is now allowed at {}{}",
        check.code,
        place.square,
        if holder.is_none() { ", by a new note there" } else { "" }
    ));
    Ok(())
}

pub(crate) fn unfold(editor: &mut Editor) -> Outcome {
    editor.open.view.is_unfolded ^= true;
    editor.say(match editor.open.view.is_unfolded {
        true => "showing every fault, with those that follow from others last",
        false => "showing only causes",
    });
    Ok(())
}

pub(crate) fn list(editor: &mut Editor) -> Outcome {
    let founds = editor
        .open
        .checked
        .faults()
        .filter(|found| editor.open.view.lists(found.fault))
        .take(MOST_LISTED);
    let items = founds.map(|found| MenuItem {
        label: format!("{} {}", found.fault.severity.name(), found.fault.check.code),
        detail: found.message().text,
        also_called: "",
        choice: Choice::Fault(found.fault.clone()),
    });
    editor.show_menu("Faults", items.collect())
}

pub(crate) fn filter(editor: &mut Editor, filter: Option<FaultFilter>) -> Outcome {
    editor.open.view.filter = filter.map(|FaultFilter(word)| word);
    Ok(())
}

pub(crate) fn replay(editor: &mut Editor) -> Outcome {
    if editor.open.faults_here().iter().any(|found| found.is_stale && found.has_replay()) {
        return Err("the checks on play are still running; try again in a moment".to_owned());
    }
    let of_fault = editor.open.faults_here().iter().find_map(|found| found.replay());
    let replay = of_fault.or_else(|| super::monster::route_replay(editor));
    let Some(replay) = replay else {
        let pack = editor.open.pack_here().ok_or(
            "go to a soft-lock, a failed expectation or an optional pack to replay it, or aim a \
             monster",
        )?;
        return super::solving::way_round(editor, Some(PlaceArg::Pointed(pack)));
    };
    let skipped = replay.skipped;
    let deed = replay.play.as_ref().and_then(|play| play.phrases_at(skipped + 1).next());
    editor.begin_replay(replay);
    if skipped > 0 {
        let moves = words::count(skipped, "earlier move");
        let back = editor.key_for(&Command::StepBack);
        let next = deed.map(|deed| format!("; next the party {deed}")).unwrap_or_default();
        editor.say(format!("skipped {moves} ({back} steps back){next}"));
    }
    Ok(())
}

pub(crate) fn fit(editor: &mut Editor, scope: Option<FitScope>) -> Outcome {
    let plan = editor.plan();
    let cursor = editor.open.cursor;
    let mut openings = fit::openings(plan);
    let is_here = |opening: &fit::Opening| {
        opening.at.floor == cursor.floor && opening.squares.contains(&cursor.square)
    };
    if scope.is_none() && openings.iter().any(is_here) {
        openings.retain(is_here);
    }
    if openings.is_empty() {
        return Err("this sheet has no doors, crawls or narrow runs".to_owned());
    }
    let left_out = openings.len().saturating_sub(MOST_LISTED);
    let FitTable { rows, notes } = FitTable::new(plan, &openings[..openings.len() - left_out], &[]);
    let mut rows: Vec<_> = rows.into_iter().map(PageRow::Verbatim).collect();
    if left_out > 0 {
        rows.push(PageRow::Text(format!("`crawlspace fit` lists the other {left_out}")));
    }
    for (number, lines) in (1..).zip(notes) {
        let mut label = Some(format!("[{number}]"));
        rows.push(PageRow::Text(String::new()));
        rows.extend(
            lines.into_iter().map(|line| PageRow::Entry(label.take().unwrap_or_default(), line)),
        );
    }
    editor.show_page("Who fits", rows)
}

pub(crate) fn explain(editor: &mut Editor, code: Option<CheckCode>) -> Outcome {
    let check = match code {
        Some(CheckCode(code)) => checks::named(code)?,
        None => fault_here(editor)?.check,
    };
    let paragraphs = check
        .paragraphs()
        .flat_map(|paragraph| [PageRow::Text(paragraph), PageRow::Text(String::new())]);
    let note = check.note_on_fix().map(|note| PageRow::Text(note.to_owned()));
    editor.show_page(check.code, paragraphs.chain(note).collect())
}
