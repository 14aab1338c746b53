//! One file of each format that a release has stored. These must open for ever, so they are never
//! edited.

use crawlspace::unstable::look::{Colour, Depth, Glyph, Role, Theme, ThemeFile};
use crawlspace::unstable::sheet::Length;
use crawlspace::unstable::store;
use crawlspace::unstable::store::recovery::{Base, Header, RecoveryFile};
use crawlspace::unstable::text::Settings;

use crate::support::{EVERY_KEY, Folder, faults, read};

/// A sheet of format 2 with every key and kind that the format adds.
pub const EVERY_MECHANISM: &str = include_str!("../fixtures/format-2.sheet.toml");

/// A sheet of format 3 with all that the format adds.
pub const EVERY_EDGE: &str = include_str!("../fixtures/format-3.sheet.toml");
const EVERY_KEY_OF_LOGIC: &str = include_str!("../fixtures/format-3-logic.sheet.toml");

#[test]
fn format_1_opens_whole_for_ever() {
    let checked = read(EVERY_KEY);
    let (plan, sheet) = (checked.plan(), checked.sheet());
    assert!(
        checked.faults().all(|found| found.fault.severity.name() == "info"),
        "{:?}",
        faults(&checked)
    );
    assert_eq!((sheet.floors.len(), sheet.things.len(), sheet.expects.len()), (2, 17, 2));
    let kinds =
        "start exit door stairs pack switch plate key chest glass bars cover pit rest note room";
    assert!(
        kinds.split(' ').all(|kind| sheet.things.values().any(|thing| thing.kind.name() == kind))
    );
    assert_eq!(sheet.floors[0].ground("6,2".parse().unwrap()).ceiling, Length::millimetres(2250));
    assert_eq!(sheet.floors[0].ground("2,2".parse().unwrap()).height, Length::millimetres(-500));
    assert_eq!(
        plan.note_text(plan.named("porch").unwrap().1).unwrap(),
        "The way out is past 2,4; {braces} are text."
    );
    assert_eq!(plan.named("hall").unwrap().1.props["music"].as_str(), Some("drone"));
    assert_eq!(
        (plan.rules().mouth(), plan.rules().monsters["imp"].flies),
        (Length::millimetres(850), true)
    );
    assert_eq!(checked.document().snapshot().bytes(), EVERY_KEY.as_bytes());
}

#[test]
fn format_2_opens_whole_for_ever() {
    let checked = read(EVERY_MECHANISM);
    let (plan, sheet) = (checked.plan(), checked.sheet());
    assert_eq!(faults(&checked), [""; 0]);
    assert_eq!((sheet.format.number(), sheet.floors.len(), sheet.things.len()), (2, 2, 24));
    for (kind, keys) in [
        ("door", "open lock held_by one_way secret facing"),
        ("pit", "to drops open held_by"),
        ("teleporter", "to open held_by facing"),
        ("weight", "at"),
        ("switch", "opens shuts toggles once"),
        ("plate", "opens shuts toggles once"),
        ("key", "type keep opens shuts toggles"),
        ("chest", "opens shuts toggles"),
        ("pack", "opens shuts toggles"),
    ] {
        for key in keys.split(' ') {
            let mut things = sheet.things.values().filter(|thing| thing.kind.name() == kind);
            assert!(
                things.any(|thing| thing.kind.field(key).unwrap().get(thing).is_some()),
                "{key} of a {kind}"
            );
        }
    }
    let starts_open = |id| plan.starts_open(plan.named(id).unwrap().0);
    assert_eq!(
        ["east-door", "south-door", "back-door", "shaft"].map(starts_open),
        [false, true, true, false]
    );
    let landing = plan.landing(plan.named("shaft").unwrap().1).unwrap();
    assert_eq!(sheet.describe(landing, sheet.floors[0].handle), "14,6 on floor 2");
    assert_eq!(checked.document().snapshot().bytes(), EVERY_MECHANISM.as_bytes());
}

#[test]
fn the_logic_of_format_3_opens_whole_for_ever() {
    let checked = read(EVERY_KEY_OF_LOGIC);
    assert_eq!(faults(&checked), [""; 0]);
    let file: toml::Table = EVERY_KEY_OF_LOGIC.parse().unwrap();
    let written = file["floor"][0]["thing"].as_array().unwrap();
    for (thing, written) in checked.sheet().things.values().zip(written) {
        assert!(thing.unknown.is_empty());
        assert_eq!(Some(&thing.to_table()), written.as_table());
    }
    assert_eq!(checked.document().snapshot().bytes(), EVERY_KEY_OF_LOGIC.as_bytes());
}

#[test]
fn format_3_opens_whole_for_ever() {
    let checked = read(EVERY_EDGE);
    let floor = checked.plan().floors().next().unwrap();
    assert_eq!(faults(&checked), [""; 0]);
    let walls: Vec<_> = floor
        .walls_in(floor.bounds())
        .iter()
        .map(|side| format!("{} {}", side.square, side.direction.name()))
        .collect();
    assert_eq!(walls.join(", "), "3,1 west, 1,2 south, 3,2 west, 3,2 south, 3,3 west");
    assert_eq!(Vec::from_iter(floor.air().map(|square| square.to_string())), ["5,1", "6,1", "7,1"]);
    let in_edges: Vec<_> = checked
        .sheet()
        .things
        .values()
        .filter_map(|it| Some((it.kind.name(), it.side?.name())))
        .collect();
    assert_eq!(in_edges, [("door", "east"), ("glass", "west"), ("bars", "south")]);
    assert_eq!(checked.document().snapshot().bytes(), EVERY_EDGE.as_bytes());
}

#[test]
fn a_recovery_file_of_format_1_opens_for_ever() {
    let folder = Folder::new();
    let orphan = RecoveryFile::read(&folder.write(
        "work.recovery",
        format!("crawlspace recovery 1\n\"/maps/a b.sheet.toml\"\n{EVERY_KEY}"),
    ))
    .unwrap();
    assert_eq!(
        (orphan.sheet().to_str(), orphan.work().unwrap()),
        (Some("/maps/a b.sheet.toml"), EVERY_KEY.into())
    );
}

#[test]
fn a_recovery_file_of_format_2_opens_for_ever() {
    let folder = Folder::new();
    let empty = r#"{"sha256":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}"#;
    for (text, base) in [
        (empty, Base::of(Some(b""))),
        (r#""no-file""#, Base::NoFile),
        (r#""unknown""#, Base::Unknown),
    ] {
        let header = format!(r#"{{"sheet":"/maps/a b.sheet.toml","base":{text},"replaced":true}}"#);
        let file =
            folder.write("work.recovery", format!("crawlspace recovery 2\n{header}\n{EVERY_KEY}"));
        let orphan = RecoveryFile::read(&file).unwrap();
        assert_eq!(
            orphan.header,
            Header { sheet: "/maps/a b.sheet.toml".to_owned(), base, replaced: true }
        );
        assert_eq!(orphan.work().unwrap(), EVERY_KEY.as_bytes());
    }
}

#[test]
fn a_rules_file_with_every_key_opens_whole_for_ever() {
    let folder = Folder::new();
    folder.write("crawlspace.toml", include_str!("../fixtures/format-1.rules.toml"));
    let checked = store::open_checked(&folder.sketch("a.sheet.toml", "#.#")).unwrap().checked;
    assert!(checked.diagnostics().is_empty(), "{:?}", faults(&checked));
    let rules = checked.plan().rules();
    let lengths = [
        rules.measures.square,
        rules.mouth(),
        rules.monsters["imp"].height,
        rules.room_kinds["larder"].ceiling,
    ];
    assert_eq!(lengths.map(Length::in_millimetres), [2500, 850, 900, 3500]);
}

#[test]
fn a_theme_with_every_name_opens_whole_for_ever() {
    let settings =
        Settings::read(include_bytes!("../fixtures/format-1.theme.toml").to_vec()).unwrap();
    let mut file = Some(ThemeFile { label: "mine.toml".to_owned(), settings });
    let theme = Theme::load("mine", Depth::Full, &[], &mut |_| Ok(file.take())).unwrap();
    let refused = theme.style(Role::Refused);
    assert_eq!(
        (refused.fg, refused.reverse, theme.glyph(Glyph::Ellipsis)),
        (Some(Colour::Rgb(1, 2, 3)), true, '…')
    );
}
