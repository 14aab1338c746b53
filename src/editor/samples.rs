//! The built-in sample sheets, which the `sample` command opens.

pub struct Sample {
    pub name: &'static str,
    pub about: &'static str,
    pub text: &'static str,
}

pub const SAMPLES: [Sample; 6] = [
    Sample {
        name: "tour",
        about: "learn the keys by mending its faults",
        text: include_str!("../../sheets/tour.sheet.toml"),
    },
    Sample {
        name: "tallow-locker",
        about: "a door that a pack holds shut",
        text: include_str!("../../sheets/tallow-locker.sheet.toml"),
    },
    Sample {
        name: "coil-works",
        about: "two floors of ducts, ramps and water",
        text: include_str!("../../sheets/coil-works.sheet.toml"),
    },
    Sample {
        name: "house",
        about: "who can follow you upstairs?",
        text: include_str!("../../sheets/house.sheet.toml"),
    },
    Sample {
        name: "bell-keep",
        about: "levers, keys, pits and teleporters round a hub",
        text: include_str!("../../sheets/bell-keep.sheet.toml"),
    },
    Sample {
        name: "raven-keep",
        about: "thin walls, a bridge over a chasm, and a clockwork puzzle",
        text: include_str!("../../sheets/raven-keep.sheet.toml"),
    },
];
