//! Mistakes in `config.toml`.

use crawlspace::unstable::editor::Config;
use crawlspace::unstable::text::Settings;

use crate::support::{editor, map, press};

fn read(text: &str) -> (Config, Vec<String>) {
    let (config, mistakes) = Config::read(&Settings::read(text.as_bytes().to_vec()).unwrap());
    (config, mistakes.iter().map(ToString::to_string).collect())
}

#[test]
fn every_mistake_is_placed_and_the_rest_is_used() {
    let (config, mistakes) = read(
        "mose = false\ntheme = 'light'\n[keys.drw]\nw = 'undo'\n[keys.draw]\n'=' = 'paint watr'\nCtl-A = 'undo'\nw = 'paint water'",
    );
    let lines: Vec<_> = mistakes.iter().map(|mistake| mistake.split(':').next().unwrap()).collect();
    assert_eq!(lines, ["1", "3", "6", "7"]);
    assert!(mistakes[2].ends_with("did you mean `water`?"), "{mistakes:?}");
    assert_eq!(config.theme, "light");
    let mut editor = editor("#..#");
    editor.user.keymap = config.keymap;
    press(&mut editor, "wl=");
    assert_eq!(map(&editor), "#~.#", "the mistyped binding does not run the built-in command");
}

#[test]
fn a_binding_that_would_not_fire_says_why() {
    for (keys, why) in [
        ("Ctrl-I", "arrives as `Tab`"),
        ("Ctrl-J", "arrives as `Enter`"),
        ("o Alt-Ctrl-M", "arrives as `Alt-Enter`"),
        ("Ctrl-[", "arrives as `Esc`"),
        ("Ctrl-1", "arrives as `1`"),
        ("Ctrl-Shift-P", "arrives as `Ctrl-P`"),
        ("Shift-Enter", "arrives as `Enter`"),
        ("Ctrl-Backspace", "arrives as `Ctrl-H`"),
        ("Shift-1", "write the character that it types"),
        ("F0", "F1 to F24"),
        ("o Esc", "can only come first"),
        ("w w", "replaces your binding of `w`"),
    ] {
        let (_, mistakes) = read(&format!("[keys.draw]\nw = 'redo'\n'{keys}' = 'undo'"));
        assert!(matches!(&mistakes[..], [only] if only.starts_with("3:1: ") && only.contains(why)), "{mistakes:?}");
    }
}

#[test]
fn keys_that_terminals_send_get_no_warning() {
    for keys in ["Ctrl-]", "Ctrl-Space", "Ctrl-H", "Alt-Enter", "Shift-Tab", "Ctrl-Shift-Up", "Shift-F5", "Shift-a"] {
        assert_eq!(read(&format!("keys.draw.'{keys}' = 'undo'")).1, [""; 0], "{keys}");
    }
}
