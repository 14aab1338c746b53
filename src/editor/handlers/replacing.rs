//! `replace`: which name is meant, where it stands, and what to say of the change.

use std::collections::BTreeSet;

use crate::edit::{NameSite, NameSort, NameUse};
use crate::editor::command::{NewName, OldName, quote};
use crate::editor::{Editor, Outcome};
use crate::sheet::words::{self, quoted};
use crate::sheet::{FieldType, Name, Rules, Sheet, Thing};

pub(crate) fn replace(
    editor: &mut Editor,
    OldName(old): OldName,
    NewName(new): NewName,
    sort: Option<NameSort>,
) -> Outcome {
    let old = Name::new(&old);
    let new = Name::new(&new);
    let (mut inside, outside) = editor.open.names_in_use();
    let sort = sort_meant(editor, &inside, &old, &new, sort)?;
    check_new_name(editor.plan().rules(), sort, &old, &new)?;
    let count = |uses: &[NameUse], name: &Name| {
        uses.iter().filter(|it| it.sort == sort && it.name == *name).count()
    };
    let left = count(&outside, &old);
    let joins_a_type = sort == NameSort::Key && count(&inside, &new) + count(&outside, &new) > 0;
    inside.retain(|it| it.sort == sort && it.name == old);
    inside.dedup_by_key(|it| it.site);

    let sheet = editor.sheet();
    let mut report = vec![format!(
        "replaced the {} {} with {} in {}",
        sort.noun(),
        quoted(old.as_str()),
        quoted(new.as_str()),
        sites_in_words(sheet, &inside)
    )];
    let by_storey = things(sheet, &inside).filter(|thing| thing.rule.is_none()).count();
    if sort == NameSort::Rule && by_storey > 0 {
        report.push(format!("{by_storey} of those had the rule by storey, and now have their own"));
    }
    if joins_a_type {
        report.push(format!("{} was in use already, so they are one type", quoted(new.as_str())));
    }
    if left > 0 {
        report.push(format!("left {} outside the selection", words::count(left, "use")));
    }
    let in_text = own_texts(sheet, &old);
    if in_text > 0 {
        let fields = words::count(in_text, "field");
        report.push(format!("left {fields} of the game's own kinds, where it is only text"));
    }
    editor.edit(|draft, _| inside.iter().try_for_each(|it| draft.replace_name(it, &new)))?;
    editor.say(report.join("; "));
    Ok(())
}

/// The one sort that `old` is of among `uses`, or else the one that the user has named.
fn sort_meant(
    editor: &Editor,
    uses: &[NameUse],
    old: &Name,
    new: &Name,
    named: Option<NameSort>,
) -> Outcome<NameSort> {
    let candidates = || uses.iter().filter(|it| named.is_none_or(|sort| sort == it.sort));
    let sorts = BTreeSet::from_iter(candidates().filter(|it| it.name == *old).map(|it| it.sort));
    let scope = if editor.open.selection.is_some() { "the selection" } else { "this sheet" };
    let word = quoted(old.as_str());
    match Vec::from_iter(sorts)[..] {
        [only] => Ok(only),
        [] => {
            let what = named.map_or("monster, door rule or type of key", NameSort::noun);
            let names = BTreeSet::from_iter(candidates().map(|it| it.name.as_str()));
            Err(format!("{scope} has no {what} {word}{}", words::suggestion(old.as_str(), names)))
        }
        ref several => {
            let nouns = words::list(several.iter().map(|sort| words::one(sort.noun())));
            let choices: Vec<_> = several.iter().map(|sort| quoted(sort.word())).collect();
            Err(format!(
                "{word} is {nouns} in {scope}; add {} to say which, as in :replace {} {} {}",
                choices.join(" or "),
                as_typed(old),
                as_typed(new),
                several[0].word()
            ))
        }
    }
}

fn as_typed(name: &Name) -> String {
    let name = words::printable(name.as_str());
    if name.contains(' ') { quote(&name) } else { name.into_owned() }
}

/// Any word can be a type of key. A monster or a door rule must be in the rules.
fn check_new_name(rules: &Rules, sort: NameSort, old: &Name, new: &Name) -> Outcome {
    if new.as_str().is_empty() {
        return Err("the new name is empty".to_owned());
    }
    if new == old {
        return Err("the old name and the new one are the same".to_owned());
    }
    let known: Vec<_> = match sort {
        NameSort::Monster => rules.monster_names().collect(),
        NameSort::Rule => rules.door_rule_names().chain([Rules::NO_RULE]).collect(),
        NameSort::Key => return Ok(()),
    };
    if known.contains(&new.as_str()) {
        return Ok(());
    }
    let mut help = words::suggestion(new.as_str(), known.iter().copied());
    if help.is_empty() {
        help = format!("; they have {}", words::list(known));
    }
    Err(format!("the rules have no {} {}{help}", sort.noun(), quoted(new.as_str())))
}

fn things<'a>(sheet: &'a Sheet, uses: &'a [NameUse]) -> impl Iterator<Item = &'a Thing> {
    uses.iter().filter_map(|it| match it.site {
        NameSite::Thing(key) => sheet.thing(key),
        NameSite::Expect(_) => None,
    })
}

/// `2 packs and 1 expectation`.
fn sites_in_words(sheet: &Sheet, uses: &[NameUse]) -> String {
    let kinds = BTreeSet::from_iter(things(sheet, uses).map(Thing::kind_name));
    let mut parts = Vec::new();
    for kind in kinds {
        let count = things(sheet, uses).filter(|thing| thing.kind_name() == kind).count();
        parts.push(match kind {
            "stairs" => format!("{} of stairs", words::count(count, "flight")),
            _ => words::count(count, kind),
        });
    }
    let expectations = uses.len() - things(sheet, uses).count();
    if expectations > 0 {
        parts.push(words::count(expectations, "expectation"));
    }
    words::list(parts)
}

/// How many text and choice fields of the game's own kinds hold a name. Nothing says what sort of
/// name it is there.
fn own_texts(sheet: &Sheet, name: &Name) -> usize {
    let mut count = 0;
    for thing in sheet.things.values() {
        for field in thing.own_fields() {
            let mut texts = thing.items_in(field).iter().filter_map(|item| item.as_str());
            let is_text = matches!(field.holds, FieldType::Text | FieldType::Choice);
            if is_text && texts.any(|text| Name::new(text) == *name) {
                count += 1;
            }
        }
    }
    count
}
