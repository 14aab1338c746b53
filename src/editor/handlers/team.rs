//! Working with others: what differs from the last commit, and the conflicts that a merge has left.

use crate::editor::command::{Resolution, ResolveScope};
use crate::editor::{Command, Editor, Effect, Outcome};
use crate::sheet::{Conflict, MergeSide, Rect, ThingKey, words};

pub(crate) fn changes(editor: &mut Editor) -> Outcome {
    editor.open.changes = None;
    if editor.open.committed.take().is_some() {
        return Ok(());
    }
    editor.open.shut_lists();
    editor.request(Effect::ReadLastCommit)
}

pub(crate) fn resolve(
    editor: &mut Editor,
    resolution: Resolution,
    scope: Option<ResolveScope>,
) -> Outcome {
    let area = editor.open.area();
    let floor = editor.open.cursor.floor;
    let is_all = scope == Some(ResolveScope::All);
    let here = editor.plan().conflicted().filter(|(_, thing)| {
        let mut squares = thing
            .conflicts
            .iter()
            .flat_map(|it| it.clashes(thing.at))
            .map(|clash| clash.square)
            .chain([thing.at]);
        is_all || (thing.floor == floor && squares.any(|square| area.contains(square)))
    });
    let mut holders: Vec<ThingKey> = here.map(|(key, _)| key).collect();
    if holders.is_empty() {
        return Err(match editor.plan().conflicted().next() {
            Some(_) => format!(
                "there is no merge conflict at {}; {} goes to the next",
                area.first,
                editor.key_for(&Command::Next)
            ),
            None => "the sheet has no merge conflicts".to_owned(),
        });
    }
    let has_selection = editor.open.selection.is_some();
    if !is_all && !has_selection {
        // Of several on one square, it is the one whose message shows.
        let shown = editor.open.conflict_here();
        holders.sort_by_key(|key| Some(*key) != shown);
        holders.truncate(1);
    }
    // The order of the floors is by their numbers, which taking one side's floor would change.
    holders.sort_by_key(|key| {
        !matches!(editor.plan().thing(*key).conflicts[..], [Conflict::FloorOrder { .. }])
    });
    let within: Option<Rect> =
        (!is_all && (has_selection || scope == Some(ResolveScope::Square))).then_some(area);
    let project = editor.open.checked.document().project_rules().clone();
    editor.edit(|draft, _| {
        for holder in holders {
            match resolution {
                Resolution::Ours => draft.resolve(holder, MergeSide::Ours, within, &project)?,
                Resolution::Theirs => draft.resolve(holder, MergeSide::Theirs, within, &project)?,
                Resolution::Both => draft.keep_both(holder)?,
            }
        }
        Ok(())
    })?;
    let took = ["took ours", "took theirs", "kept both"][resolution as usize];
    editor.say(match editor.plan().conflicted().count() {
        0 => format!("{took}; no conflicts are left"),
        left => format!("{took}; {} left", words::count(left, "conflict")),
    });
    Ok(())
}
