//! Sets the link and square fields of the game's own kinds by pointing.

use toml::Value;

use super::ids::linkable_id;
use crate::editor::command::ThingKeys;
use crate::editor::{Command, Editor, MenuItem, Outcome};
use crate::sheet::{FieldType, OwnField, Place, ThingKey, words};

/// Puts `target`, or the thing `there`, into a field of `source`. If several fields could take it,
/// a menu asks which.
pub(crate) fn point_at(
    editor: &mut Editor,
    source: ThingKey,
    there: Option<ThingKey>,
    target: Place,
) -> Outcome {
    let thing = editor.plan().thing(source).clone();
    let there =
        there.filter(|_| thing.own_fields().iter().any(|field| field.holds == FieldType::Link));
    let id =
        there.map(|there| editor.edit(|draft, rng| linkable_id(draft, rng, there))).transpose()?;
    let choice = |field: &OwnField| {
        let item: Value = match field.holds {
            FieldType::Link => id.as_ref()?.as_str().into(),
            FieldType::Square if target.floor == thing.floor => target.square.to_string().into(),
            _ => return None,
        };
        let mut items = if field.is_list { thing.items_in(field).to_vec() } else { Vec::new() };
        // A route may pass a square twice, but a link that is there already is taken out, as a wire
        // is.
        match items.iter().position(|it| field.holds == FieldType::Link && *it == item) {
            Some(index) => _ = items.remove(index),
            None => items.push(item),
        }
        Some((
            field.name.clone(),
            field.text(&if field.is_list { items.into() } else { items.pop()? }),
        ))
    };
    let choices: Vec<_> = thing.own_fields().iter().filter_map(choice).collect();
    let set = |pair: &(String, String)| Command::Set(ThingKeys(vec![pair.clone()]));
    if choices.is_empty() {
        return Err("point at another thing, or for a square at one of the same floor".to_owned());
    }
    editor.open.jump_to_thing(source)?;
    let [only @ (name, text)] = &choices[..] else {
        if editor.input.is_unattended {
            let commands = choices.iter().map(|(name, text)| format!("`set {name}={text}`"));
            return Err(format!(
                "several fields could take that; choose among {}",
                words::list(commands)
            ));
        }
        let items = choices.iter().map(|pair| MenuItem::running(&pair.0, &pair.1, set(pair)));
        return editor
            .show_menu(format!("Which field of the {}", thing.kind_name()), items.collect());
    };
    super::things::set(editor, ThingKeys(vec![only.clone()]))?;
    editor.say(format!("{name} is now {}", if text.is_empty() { "empty" } else { text }));
    Ok(())
}
