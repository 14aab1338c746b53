use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, MOST_FAULTS, Message};
use crate::sheet::Severity;

pub(crate) static CHECK: Check = Check {
    code: "too-many-faults",
    severity: Severity::Info,
    doc: "\
One check found more than 100,000 faults, and the rest of them are neither listed nor counted.

Each check has its own limit, so the exit status is still right. When you mend the faults that are
listed, more will appear.",
    // No small map has so many.
    bad: "",
    good: "",
    finders: &[Finder::Overflow(find)],
    has_fix: false,
};

struct TooManyFaults {
    code: &'static str,
}

fn find(codes: &[&'static str], found: &mut Findings) {
    for code in codes {
        found.add(TooManyFaults { code });
    }
}

impl Violation for TooManyFaults {
    fn message(&self, _: CheckContext) -> Message {
        let code = self.code;
        Message::new(
            "too many faults",
            format!("{code} has more than {MOST_FAULTS} faults; the rest are left uncounted"),
        )
    }
}
