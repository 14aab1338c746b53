//! Keys and sequences that mean nothing change nothing, through the real binary.

use crate::pty::{HALL, Terminal, hall};
use crate::support::Folder;

const MEANINGLESS: [&str; 14] = [
    "\x1b\x1b[A",                     // Option-Up on a Mac
    "\x1b\x1bOB",                     // the same, in application mode
    "\x1bx",                          // Alt-x
    "\x1b~",                          // Alt-~
    "\x1b\r",                         // Alt-Enter
    "\x1b\0",                         // Ctrl-Alt-Space
    "\x1b[1;3A",                      // Alt-Up
    "\x1bO5X",                        // no key at all
    "\x1b[>0;276;0c",                 // a terminal says what it is
    "\x1b[?2026;2$y",                 // and which modes it has
    "\x1b]11;rgb:dddd/dddd/dddd\x07", // and its colour
    "\x1bP>|xterm(379)\x1b\\",        // and its version
    "\x1b_Gi=31;OK\x1b\\",            // and that it draws pictures
    "\x1b[=1;2x",                     // a private sequence
];

#[test]
fn a_sequence_that_means_nothing_changes_nothing_anywhere() {
    let (folder, mut terminal) = hall();
    let (before, noise) = (folder.read("a.sheet.toml"), MEANINGLESS.concat());
    terminal.send(&format!("{noise}:goto {noise}5,1\r")).wait_for("5,1 floor");
    terminal.send(&format!("/{noise}start\r\r{noise}")).wait_for("The start");
    terminal.send("\r").wait_to_lose("The start");
    assert_eq!((terminal.send("q").end(), folder.read("a.sheet.toml")), (0, before));
}

#[test]
fn alt_and_ctrl_edit_by_words_in_every_line_of_input() {
    let left = ["\x1b[1;3D", "\x1b[1;5D", "\x1b\x1b[D", "\x1bb", "\x02"];
    let right = ["\x1b[1;3C", "\x1b[1;5C", "\x1b\x1b[C", "\x1bf", "\x06"];
    let erase = [("\x1bd", "\x1b\x7f"), ("\x04", "\x08")].into_iter().cycle();
    let (_folder, mut terminal) = hall();
    for ((left, right), (ahead, behind)) in left.into_iter().zip(right).zip(erase) {
        for opening in [":", "/", "\r"] {
            let keys =
                format!("one two three four{behind}{left}{left}{left}{right}X{left}{ahead}door ");
            terminal
                .send(opening)
                .send(&keys)
                .wait_for("one door three")
                .send("\x03")
                .wait_to_lose("one door");
        }
    }
    assert_eq!(terminal.send("q").end(), 0, "nothing was edited, so nothing is asked");
}

#[test]
fn a_terminal_whose_backspace_is_ctrl_h_erases_one_character() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", HALL);
    Terminal::open_after(&folder, "stty erase ^H", &["a.sheet.toml"])
        .send(":one twoo\x08!")
        .wait_for(":one two!");
}
