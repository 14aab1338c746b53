//! The built-in themes at every depth of colour, and a user's own.

use crawlspace::unstable::look::{BUILT_IN, Colour, Depth, Role, Theme, ThemeFile};
use crawlspace::unstable::screen::{Area, Buffer};
use crawlspace::unstable::text::Settings;

use crate::support::{editor_on, frame_in, press, sample};

#[test]
fn the_ascii_theme_draws_nothing_else() {
    let theme = Theme::built_in("ascii", Depth::None);
    let mut editor = editor_on(sample("tour"));
    for keys in ["", "n", "?<PageDown>", "<Esc>z", "ZZ", "zm9lgTO", "<Esc>t", "<Esc>:", "<Esc>C"] {
        press(&mut editor, keys);
        assert!(frame_in(&mut editor, &theme, 160, 45).concat().is_ascii(), "{keys}");
    }
}

#[test]
fn every_theme_keeps_its_text_readable_at_every_depth() {
    for ((name, _), depth) in BUILT_IN.into_iter().flat_map(|theme| {
        [Depth::None, Depth::Sixteen, Depth::Indexed, Depth::Full].map(|depth| (theme, depth))
    }) {
        let theme = Theme::built_in(name, depth);
        assert_eq!(theme.warnings, []);
        let mut editor = editor_on(sample("tour"));
        press(&mut editor, "n");
        let mut buffer = Buffer::empty(Area::new(0, 0, 160, 45));
        crate::support::draw(&mut editor, &theme, &mut buffer);
        let letters: Vec<_> = buffer
            .content
            .iter()
            .filter(|cell| cell.symbol().contains(char::is_alphanumeric))
            .collect();
        assert!(!letters.is_empty(), "{name} {depth:?}");
        assert!(
            letters.into_iter().all(|cell| cell.fg != cell.bg || cell.fg == Default::default()),
            "{name} {depth:?}"
        );
        let cursor = theme.style(Role::Cursor);
        assert!(
            cursor.reverse || cursor.bg.is_some_and(|bg| bg != Colour::Default),
            "{name} {depth:?}"
        );
        assert!(
            depth != Depth::None
                || buffer
                    .content
                    .iter()
                    .all(|cell| cell.fg == Default::default() && cell.bg == Default::default())
        );
    }
}

#[test]
fn a_users_theme_inherits_and_its_mistakes_are_named() {
    let load = |text: &'static str| {
        let file = || ThemeFile {
            label: "mine.toml".to_owned(),
            settings: Settings::read(text.as_bytes().to_vec()).unwrap(),
        };
        Theme::load("mine", Depth::Full, &[], &mut |name| Ok((name == "mine").then(file)))
            .map_err(|error| error.to_string())
    };
    let theme =
        load("inherits = 'Light'\n[palette]\nred = '#010203'\n[style]\nwarning = { fg = 'red' }")
            .unwrap();
    assert_eq!(
        [Role::Error, Role::Warning].map(|role| theme.style(role).fg),
        [Some(Colour::Rgb(1, 2, 3)); 2]
    );
    assert_eq!(theme.style(Role::Text), Theme::built_in("light", Depth::Full).style(Role::Text));
    assert_eq!(
        load("[style]\neror = {}").unwrap_err(),
        "mine.toml:2:1: unknown style `eror`; did you mean `error`?"
    );
    assert_eq!(load("palette.moss = 'green'\nstyle.water.fg = 'moss'").unwrap().warnings, []);
    assert_eq!(
        load("[palette]\nlmap = 'red'").unwrap().warnings[0].to_string(),
        "mine.toml:2:1: no style uses the colour `lmap`; did you mean `lamp`?"
    );
    assert!(load("inherits = 'mine'").unwrap_err().contains("inherits from itself"));
    assert!(load("[glyph]\nfloor = '日'").unwrap_err().contains("one column wide"));
}
