use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Message};
use crate::sheet::Severity;
use crate::travel::{Body, Gates, Mover, Reason};

pub static CHECK: Check = Check {
    code: "pack-does-not-fit",
    severity: Severity::Warning,
    doc: "\
A member of a pack cannot stand on the pack's square, even with every door and cover open.",
    bad: r#"
        #######
        #..=..#
        #######
        pack 3,1 members = ["ogre"]
    "#,
    good: r#"
        #######
        #..=..#
        #######
        pack 3,1 members = ["goblin"]
    "#,
    finders: &[Finder::Thing(find)],
    tell,
    fix: None,
};

fn misfit(Scene { plan, floor, thing, .. }: Scene) -> Option<(Body, Reason)> {
    let members = thing.members.iter().filter(|_| floor.is_open(thing.at));
    members.filter_map(|name| Body::monster(plan.rules(), name)).find_map(|body| {
        let reason = Mover { plan, body: &body, gates: Gates::OPEN }.stand(floor, thing.at).err()?;
        Some((body, reason))
    })
}

fn find(scene: Scene, found: &mut Found) {
    found.add_if(misfit(scene).is_some());
}

fn tell(case: FaultRef) -> Message {
    let (body, reason) = misfit(case.scene()).expect("the fault is that one member does not fit");
    let brief = format!("{} cannot stand here", body.name);
    let message = format!("pack at {}: {brief}: {}", case.place().square, reason.message(case.plan, &body));
    Message::new(brief, message)
}
