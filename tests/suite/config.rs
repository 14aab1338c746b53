//! Mistakes in `config.toml`.

use crawlspace::unstable::editor::{Config, KnownNames};
use crawlspace::unstable::sheet::Rules;

use crate::support::{editor, map, press};

pub fn read(text: &str) -> (Config, Vec<String>) {
    let known = KnownNames { rules: &Rules::built_in(), themes: &["dark".into(), "light".into()] };
    let (config, mistakes) = Config::read(text.into(), known).unwrap();
    (config, mistakes.iter().map(ToString::to_string).collect())
}

/// A corridor, after `w` is pressed on its first square and `=` on its second.
fn painted_with(config: Config) -> String {
    let mut editor = editor("#..#");
    editor.user.keymap = config.keymap;
    press(&mut editor, "wl=");
    map(&editor)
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
    assert_eq!(
        painted_with(config),
        "#~.#",
        "the mistyped binding does not run the built-in command"
    );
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
        assert!(
            matches!(&mistakes[..], [only] if only.starts_with("3:1: ") && only.contains(why)),
            "{mistakes:?}"
        );
    }
}

#[test]
fn keys_that_terminals_send_get_no_warning() {
    for keys in [
        "Ctrl-]",
        "Ctrl-Space",
        "Ctrl-H",
        "Alt-Enter",
        "Shift-Tab",
        "Ctrl-Shift-Up",
        "Shift-F5",
        "Shift-a",
    ] {
        assert_eq!(read(&format!("keys.draw.'{keys}' = 'undo'")).1, [""; 0], "{keys}");
    }
}

#[test]
fn a_line_that_is_no_toml_costs_only_itself() {
    for bad in [
        "Ctrl-] = 'undo'",
        "x = undo",
        "x = 'undo",
        "x: 'undo'",
        "w = 'redo'",
        "x = “undo”",
        "x =",
        "x = 1e",
        "x = ['undo'",
    ] {
        let (config, mistakes) = read(&format!(
            "theme = 'light'\n[keys.draw]\nw = 'paint water'\n{bad}\n'=' = 'paint crawl'\nq = 'qiut'\n"
        ));
        let lines: Vec<_> =
            mistakes.iter().map(|mistake| mistake.split(':').next().unwrap()).collect();
        assert_eq!(
            (config.theme.as_str(), lines),
            ("light", vec!["4", "6"]),
            "{bad}: {mistakes:?}"
        );
        assert_eq!(painted_with(config), "#~=#", "{bad}");
    }
}

#[test]
fn keys_under_a_broken_header_stay_out_of_the_table_before_it() {
    for header in ["[keys.chase", "[keys.chase]]", "[keys chase]"] {
        let (config, mistakes) =
            read(&format!("[keys.draw]\nw = 'paint water'\n{header}\n'=' = 'paint narrow'\n"));
        assert!(mistakes[0].starts_with("3:"), "{mistakes:?}");
        assert_eq!(painted_with(config), "#~=#", "{header}");
    }
}

#[test]
fn a_mistyped_name_in_a_binding_is_caught_before_its_key_is_pressed() {
    for (line, meant) in [
        ("place chset", "chest"),
        ("monster orge", "ogre"),
        ("theme lihgt", "light"),
        ("allow crawl-stpe", "crawl-step"),
        ("filter warnign", "warning"),
    ] {
        let (_, mistakes) = read(&format!("keys.draw.w = '{line}'"));
        assert!(
            matches!(&mistakes[..], [only] if only.contains(&format!("did you mean `{meant}`?"))),
            "{mistakes:?}"
        );
    }
    for line in [
        "place Chest",
        "place lever",
        "place portcullis",
        "monster party",
        "theme dank.toml",
        "filter door",
    ] {
        assert_eq!(read(&format!("keys.draw.w = '{line}'")).1, [""; 0], "{line}");
    }
}
