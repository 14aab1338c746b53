use crate::checks::check::{Finder, Found};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, MOST_FAULTS, Message};
use crate::sheet::Severity;

pub static CHECK: Check = Check {
    code: "too-many-faults",
    severity: Severity::Info,
    doc: "\
One check found more than 100,000 faults, and the rest of them are neither listed nor counted.

Each check has that limit to itself, so the exit status is still right. Mend those that are listed, and more
appear.",
    // No small map has so many.
    bad: "",
    good: "",
    finders: &[Finder::Overflow(find)],
    tell,
    fix: None,
};

fn find(codes: &[&'static str], found: &mut Found) {
    for code in codes {
        found.add(Detail::Code(code));
    }
}

fn tell(case: FaultRef) -> Message {
    let Detail::Code(code) = case.fault.detail else { unreachable!("the finder names the check") };
    Message::new("too many faults", format!("{code} has more than {MOST_FAULTS} faults; the rest are left uncounted"))
}
