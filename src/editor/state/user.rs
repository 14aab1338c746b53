//! What belongs to the user, and stays from one sheet to the next.

use crate::edit::{Clipboard, SeededRng};
use crate::editor::Keymap;
use crate::sheet::Axis;

pub struct UserState {
    pub keymap: Keymap,
    pub panels: Panels,
    /// Why unsaved work is not being kept for recovery, for as long as it is not.
    pub recovery_error: Option<String>,
    /// The themes that completion offers.
    pub themes: Vec<String>,
    /// Finds the paths that start with some text, for completion.
    pub find_paths: fn(&str) -> Vec<String>,
    pub(in crate::editor) clipboard: Option<Clipboard>,
    /// What has been typed on the `:` line, oldest first.
    pub(in crate::editor) line_history: Vec<String>,
    /// For new ids.
    pub(in crate::editor) rng: SeededRng,
}

/// What is shown on and beside the map.
#[derive(Debug, Clone)]
pub struct Panels {
    pub messages: Messages,
    pub inspector: Panel,
    /// Where the screen last put it.
    pub inspector_placed: Panel,
    /// The axis that the side section cuts along.
    pub section: Axis,
    /// Whether the floor below shows through.
    pub ghost: bool,
}

/// Which faults have their message on the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Messages {
    All,
    Cursor,
    Marks,
}

/// Where the inspector goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    /// At the side in a wide terminal, below in a narrow one.
    Auto,
    Side,
    Below,
    Off,
}

impl UserState {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            keymap: Keymap::default(),
            panels: Panels {
                messages: Messages::All,
                inspector: Panel::Auto,
                inspector_placed: Panel::Below,
                section: Axis::X,
                ghost: false,
            },
            recovery_error: None,
            themes: Vec::new(),
            find_paths: |_| Vec::new(),
            clipboard: None,
            line_history: Vec::new(),
            rng: SeededRng::new(seed),
        }
    }
}
