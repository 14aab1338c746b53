//! What the tests share: small sheets from sketches, and the real binary in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use crawlspace::unstable::checks::{Workbench, sketch};
use crawlspace::unstable::sheet::Rules;

/// A sheet from its text, with every check done.
pub fn read(text: &str) -> Workbench {
    let mut bench =
        Workbench::read(text.as_bytes().to_vec(), Rules::built_in()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    bench.finish();
    bench
}

/// A sheet from a sketch, with every check done.
pub fn sketched(sketch: &str) -> Workbench {
    read(&sketch::sheet_text(sketch))
}

/// Each fault but `no-start`, as `code x,y` with `,floor` above the first, in order.
pub fn faults(bench: &Workbench) -> Vec<String> {
    let named = bench.cases().filter(|case| case.fault.check.code != "no-start").map(|case| {
        let code = case.fault.check.code;
        match case.square().map(|at| (at.square, bench.sheet().floor_number(at.floor))) {
            None => code.to_owned(),
            Some((square, 1)) => format!("{code} {square}"),
            Some((square, floor)) => format!("{code} {square},{floor}"),
        }
    });
    let mut named: Vec<_> = named.collect();
    named.sort();
    named
}

/// A scratch folder to run the program in, which is also its home.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn sketch(&self, name: &str, sketch: &str) -> PathBuf {
        self.write(name, sketch::sheet_text(sketch))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The variables that keep the program out of the real user's folders.
    pub fn environment(&self) -> [(&'static str, PathBuf); 2] {
        [("XDG_CONFIG_HOME", self.path(".config")), ("XDG_STATE_HOME", self.path(".state"))]
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_crawlspace"));
        let output = command.current_dir(self.root()).envs(self.environment()).args(arguments).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

impl Ran {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.out, self.err))
    }
}
