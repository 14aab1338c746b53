//! Keys on the map: counts, and bindings of one key or several.

use crate::editor::keymap::KeyMatch;
use crate::editor::state::PendingKeys;
use crate::editor::{Command, Editor, Key, Outcome};

/// The largest count. It is the longest side of a floor, and keeps a mistyped count from running
/// for minutes.
const MOST_TIMES: usize = crate::sheet::limits::SIDE as usize;

pub(crate) fn key(editor: &mut Editor, key: Key) -> Outcome {
    let pending = std::mem::take(&mut editor.input.pending);
    if key.is_cancel() && !pending.is_empty() {
        return Ok(());
    }
    let PendingKeys { count, mut keys } = pending;
    keys.push(key);
    let digit =
        key.typed().and_then(|character| character.to_digit(10)).filter(|_| keys.len() == 1);
    match (editor.user.keymap.look_up(editor.context(), &keys), digit) {
        (KeyMatch::Whole(binding), _) => {
            let command = binding.command.clone()?;
            return match count.and_then(|times| command.counted(times)) {
                Some(counted) => editor.run(&counted),
                None => editor.run_times(&command, count.unwrap_or(1)),
            };
        }
        (KeyMatch::Prefix, _) => editor.input.pending = PendingKeys { count, keys },
        (KeyMatch::Unbound, Some(digit)) => {
            let count = (count.unwrap_or(0) * 10 + digit as usize).min(MOST_TIMES);
            editor.input.pending.count = (count > 0).then_some(count);
        }
        (KeyMatch::Unbound, None) => {
            editor.say(format!(
                "{key} does nothing here; {} lists the keys",
                editor.key_for(&Command::Help)
            ));
        }
    }
    Ok(())
}
