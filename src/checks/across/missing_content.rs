use crate::checks::check::{Finder, Found, Scene};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message, Sibling};
use crate::sheet::{Link, Severity, words};

pub static CHECK: Check = Check {
    code: "missing-content",
    severity: Severity::Warning,
    doc: "\
A lock waits on `other-sheet/id`, which is no trigger of a sheet without errors.

The other sheet is `other-sheet.sheet.toml` in the same folder. It only has to be drawn: nothing needs to have
been built. It is judged with this check off, so two sheets may wait on each other.",
    bad: r#"
        #######
        #.....#
        #######
        door 3,1 opened_by = ["crypt/wardens"]
    "#,
    good: r#"
        #######
        #.....#
        #######
        pack 1,1 id = "wardens"; members = ["wraith"]
        door 3,1 opened_by = ["wardens"]
    "#,
    finders: &[Finder::Thing(find)],
    tell,
    fix: None,
};

fn cause(scene: Scene, link: &Link) -> Option<String> {
    let (sheet, id) = link.elsewhere()?;
    Some(match scene.siblings.0.get(sheet)? {
        Sibling::Unreadable(cause) => cause.clone(),
        Sibling::HasErrors(errors) => format!("{sheet} has {}", words::count(*errors, "error")),
        Sibling::Sound(triggers) if triggers.contains(id) => return None,
        Sibling::Sound(triggers) => {
            format!("{sheet} has no such trigger{}", words::suggestion(id, triggers.iter().map(String::as_str)))
        }
    })
}

fn find(scene: Scene, found: &mut Found) {
    let missing = scene.thing.opened_by.iter().enumerate().filter(|(_, link)| cause(scene, link).is_some());
    for (index, _) in missing {
        found.add(Detail::Number(index));
    }
}

fn tell(case: FaultRef) -> Message {
    let scene = case.scene();
    let link = &scene.thing.opened_by[case.number()];
    let name = words::quoted(link.as_str());
    let message =
        format!("{} waits on {name}, but {}", scene.thing.kind_and_square(), cause(scene, link).unwrap_or_default());
    Message::new(format!("{name} is missing"), message)
}
