//! What the world outside tells the editor, after an effect or a change on disk.

use super::{Command, Editor, Overlay, Question};
use crate::edit::Stamp;

pub(crate) enum Reply {
    Say(String),
    /// Adds to what was just said.
    SayAlso(String),
    Error(String),
    /// A menu or a page.
    Show(Overlay),
    /// It opens once no keys are waiting.
    Ask(Question),
    /// The open sheet's text or rules were replaced.
    SheetChanged,
    /// Every stamp, and the name of the one to place if that was given.
    Stamps(Vec<Stamp>, Option<String>),
    /// The command that was waiting for a save.
    Run(Command),
}

impl Editor {
    pub(crate) fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Say(text) => self.say(text),
            Reply::SayAlso(text) => self.say_also(text),
            Reply::Error(text) => self.report(Err(text)),
            Reply::Show(overlay) => self.input.overlays.push(overlay),
            Reply::Ask(question) => self.input.waiting_question = Some(question),
            Reply::SheetChanged => {
                self.input.is_stroking = false;
                self.update_clipboard();
                self.carry_play_over(true);
                self.follow_viewer();
                self.mention_dropped_steps();
            }
            Reply::Stamps(stamps, name) => {
                let outcome = super::handlers::stamps::receive(self, stamps, name);
                self.report(outcome);
            }
            Reply::Run(command) => {
                let outcome = self.run(&command);
                self.report(outcome);
            }
        }
    }
}
