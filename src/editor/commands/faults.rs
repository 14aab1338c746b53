//! Going through the faults, and mending or silencing them.

use super::{Args, Command, Editor, Outcome};
use crate::checks::{self, Fault, Subject};
use crate::editor::menu::{Choice, Item};
use crate::editor::{Mode, Row};
use crate::sheet::{Kind, Name, Thing, words};
use crate::travel::fit;

/// A menu of more than this could not be read through, and would be slow to make. `filter` narrows it.
const MOST_LISTED: usize = 2_000;

pub const COMMANDS: &[Command] = &[
    Command::new("next", "Go to the next fault, worst first.", |editor, _| go_on(editor, true)),
    Command::new("previous", "Go to the fault before.", |editor, _| go_on(editor, false)),
    Command::edit("fix", "Apply the fix that the message names.", fix),
    Command::edit("allow [CODE]", "Silence this fault's check on its square.", allow),
    Command::new("faults", "List every fault, to search and jump from.", list),
    Command::new("replay", "Step through a soft-lock, a failed expectation, or the monster's route.", replay),
    Command::new("fit [all]", "Show who passes the door, crawl or narrow run here, or every one.", fit),
    Command::edit("fix-all", "Apply every fix that lowers the count of faults, as one change.", fix_all),
    Command::new(
        "filter [error|warning|info|CODE]",
        "List and visit only such faults; with no word, all again.",
        filter,
    ),
    Command::new("explain [CODE]", "Say what a check means.", explain),
];

fn go_on(editor: &mut Editor, forward: bool) -> Outcome {
    let all = editor.checked.diagnostics();
    let listed = |fault: &&Fault| editor.view.lists(fault);
    let here = editor.faults_here().first().map(|case| case.fault).filter(|fault| fault.at == Some(editor.cursor));
    let from = editor.focus.as_ref().filter(|focus| focus.at.is_none() || here.is_none()).or(here);
    let next = if forward {
        from.and_then(|from| all.after(from).find(listed)).or_else(|| all.iter().find(listed))
    } else {
        from.and_then(|from| all.before(from).find(listed)).or_else(|| all.iter().rfind(listed))
    };
    match next.cloned() {
        Some(fault) => editor.show_fault(fault),
        None => editor.say(if all.is_empty() {
            "there are no faults"
        } else {
            "the filter hides every fault; :filter shows all"
        }),
    }
    Ok(())
}

fn no_fault(editor: &Editor) -> String {
    format!("there is no fault at {}; {} goes to the next", editor.cursor.square, editor.key_for("next"))
}

fn fault_here(editor: &Editor) -> Outcome<Fault> {
    editor.faults_here().first().map(|case| case.fault.clone()).ok_or_else(|| no_fault(editor))
}

fn fix(editor: &mut Editor, _: &Args) -> Outcome {
    let checked = &editor.checked;
    let faults: Vec<_> =
        match editor.selection.and_then(|selection| selection.rect().intersection(editor.floor().bounds())) {
            Some(area) => checked.diagnostics().within(checked.sheet(), editor.cursor.floor, area).cloned().collect(),
            None => editor
                .faults_here()
                .iter()
                .find(|case| case.fix().is_some())
                .map(|case| case.fault.clone())
                .into_iter()
                .collect(),
        };
    let titles: Vec<_> = faults.iter().filter_map(|fault| editor.checked.fix(fault).ok()).collect();
    if titles.is_empty() {
        return editor.checked.fix(&fault_here(editor)?).map(drop);
    }
    editor.say(format!("fixed: {}", titles.join("; ")));
    Ok(())
}

fn fix_all(editor: &mut Editor, _: &Args) -> Outcome {
    let titles = editor.checked.fix_all();
    if titles.is_empty() {
        editor.say("there is nothing that a fix would improve");
        return Ok(());
    }
    editor.show_page(
        format!("Made {}, as one change", words::count(titles.len(), "fix")),
        titles.into_iter().map(Row::Text).collect(),
    )
}

fn allow(editor: &mut Editor, args: &Args) -> Outcome {
    let (check, place, subject) = match args.get(0) {
        Some(code) => (checks::named(code)?, Some(editor.cursor), None),
        None => fault_here(editor).map(|fault| (fault.check, fault.at, Some(fault.subject)))?,
    };
    let place = place
        .ok_or_else(|| format!("this fault has no square; turn it off with {} = \"off\" under [checks]", check.code))?;
    let there = editor.plan().floor(place.floor).things_at(place.square).map(|(key, _)| key);
    let holder = there.min_by_key(|key| subject != Some(Subject::Thing(*key)));
    let code = Name::new(check.code);
    editor.edit(|draft, _| {
        // An `allow` needs a thing to be written on, and a note is the one that changes nothing.
        let key = holder.map_or_else(|| draft.add_thing(Thing::new(Kind::Note, place)), Ok)?;
        draft.change_thing(key, |thing| thing.allow.extend((!thing.allow.contains(&code)).then_some(code)))
    })?;
    editor.say(format!(
        "{} is now allowed at {}{}",
        check.code,
        place.square,
        if holder.is_none() { ", by a new note there" } else { "" }
    ));
    Ok(())
}

fn list(editor: &mut Editor, _: &Args) -> Outcome {
    let cases = editor.checked.cases().filter(|case| editor.view.lists(case.fault)).take(MOST_LISTED);
    let items = cases.map(|case| Item {
        label: format!("{} {}", case.fault.severity.name(), case.fault.check.code),
        detail: case.message().text,
        choice: Choice::Fault(case.fault.clone()),
    });
    editor.offer("Faults", items.collect())
}

fn filter(editor: &mut Editor, args: &Args) -> Outcome {
    editor.view.filter = args.get(0).map(str::to_lowercase);
    Ok(())
}

fn replay(editor: &mut Editor, _: &Args) -> Outcome {
    if editor.faults_here().iter().any(|case| case.is_stale && case.has_replay()) {
        return Err("the checks on play are still running; try again in a moment".to_owned());
    }
    let of_fault = editor.faults_here().iter().find_map(|case| case.replay());
    let replay = of_fault.or_else(|| super::monster::route_replay(editor));
    let replay = replay.ok_or("go to a soft-lock or a failed expectation to replay it, or aim a monster")?;
    editor.jump(replay.path[0]);
    (editor.mode, editor.is_playing) = (Mode::Replay(replay, 0), false);
    Ok(())
}

fn fit(editor: &mut Editor, args: &Args) -> Outcome {
    let (plan, cursor) = (editor.plan(), editor.cursor);
    let mut openings = fit::openings(plan);
    let is_here = |opening: &fit::Opening| opening.at.floor == cursor.floor && opening.squares.contains(&cursor.square);
    if args.choice(0)?.is_none() && openings.iter().any(is_here) {
        openings.retain(is_here);
    }
    let mut rows = Vec::new();
    for opening in openings.iter().take(MOST_LISTED) {
        rows.push(Row::Heading(opening.title(plan)));
        rows.extend(opening.fit(plan).lines(plan).into_iter().map(|(term, text)| Row::Entry(term, text)));
    }
    if rows.is_empty() {
        Err("this sheet has no doors, crawls or narrow runs".to_owned())
    } else {
        editor.show_page("Who fits", rows)
    }
}

fn explain(editor: &mut Editor, args: &Args) -> Outcome {
    let check = args.get(0).map_or_else(|| fault_here(editor).map(|fault| fault.check), checks::named)?;
    let paragraphs = check.paragraphs().flat_map(|paragraph| [Row::Text(paragraph), Row::Text(String::new())]);
    editor.show_page(check.code, paragraphs.collect())
}
