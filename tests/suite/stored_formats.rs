//! One file of each format that a release has stored. These must open for ever, so they are never edited.

use crawlspace::unstable::sheet::{Kind, Length};
use crawlspace::unstable::store::recovery::Orphan;

use crate::support::{EVERY_KEY, Folder, faults, read};

#[test]
fn format_1_opens_whole_for_ever() {
    let bench = read(EVERY_KEY);
    let (plan, sheet) = (bench.plan(), bench.sheet());
    assert_eq!(faults(&bench), [""; 0]);
    assert_eq!((sheet.floors.len(), sheet.things.len(), sheet.expects.len()), (2, 17, 2));
    assert!(Kind::ALL.iter().all(|kind| sheet.things.values().any(|thing| thing.kind == *kind)));
    assert_eq!(sheet.floors[0].ground("6,2".parse().unwrap()).ceiling, Length::millimetres(2250));
    assert_eq!(sheet.floors[0].ground("2,2".parse().unwrap()).height, Length::millimetres(-500));
    assert_eq!(plan.note_text(plan.named("porch").unwrap().1).unwrap(), "The way out is past 2,4; {braces} are text.");
    assert_eq!(plan.named("hall").unwrap().1.props["music"].as_str(), Some("drone"));
    assert_eq!((plan.rules().mouth(), plan.rules().monsters["imp"].flies), (Length::millimetres(850), true));
    assert_eq!(bench.document().snapshot().bytes(), EVERY_KEY.as_bytes());
}

#[test]
fn a_recovery_file_of_format_1_opens_for_ever() {
    let folder = Folder::new();
    let orphan = Orphan::read(
        &folder.write("work.recovery", format!("crawlspace recovery 1\n\"/maps/a b.sheet.toml\"\n{EVERY_KEY}")),
    )
    .unwrap();
    assert_eq!((orphan.sheet.to_str(), orphan.bytes.as_slice()), (Some("/maps/a b.sheet.toml"), EVERY_KEY.as_bytes()));
}
