//! `crawlspace completions`.

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, ExitStatus, output};
use crate::checks;
use crate::exchange::{ExportFormat, ImportFormat, Preset};
use crate::look::BUILT_IN;
use crate::sheet::Rules;

/// The generated function offers flags wherever it can, and then bash never falls back to the names of files.
const BASH_FILES: &str = r#"
_crawlspace_or_files() {
    _crawlspace "$@"
    [[ $2 == -* ]] && return
    local word words=("${COMPREPLY[@]}")
    COMPREPLY=()
    for word in "${words[@]}"; do
        [[ $word == -* ]] || COMPREPLY+=("$word")
    done
}
complete -F _crawlspace_or_files -o bashdefault -o default crawlspace
"#;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crawlspace completions bash > ~/.local/share/bash-completion/completions/crawlspace
  crawlspace completions fish > ~/.config/fish/completions/crawlspace.fish")]
pub struct CompletionsArgs {
    shell: Shell,
}

pub fn run(args: &CompletionsArgs) -> Result<ExitStatus> {
    // Through a buffer, because `clap_complete` panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut with_values(Cli::command()), "crawlspace", &mut script);
    script.extend(BASH_FILES.bytes().filter(|_| args.shell == Shell::Bash));
    output::write_or_print(&script, None, false)?;
    Ok(ExitStatus::Done)
}

/// Adds the possible values of arguments that have custom parsers, since clap cannot list those by itself.
fn with_values(command: Command) -> Command {
    let offer = |command: Command, argument, words: Vec<String>| {
        command.mut_arg(argument, |arg| arg.value_parser(PossibleValuesParser::new(words)))
    };
    let rules = Rules::built_in();
    let monsters = || owned(rules.monster_names().chain([Rules::PARTY]));
    offer(command, "theme", owned(BUILT_IN.map(|(name, _)| name)))
        .mut_subcommand("explain", |explain| offer(explain, "code", owned(checks::all().map(|check| check.code))))
        .mut_subcommand("walk", |walk| offer(walk, "monster", monsters()))
        .mut_subcommand("route", |route| offer(route, "monster", monsters()))
        .mut_subcommand("import", |import| offer(import, "from", owned(ImportFormat::ALL.map(ImportFormat::name))))
        .mut_subcommand("import", |import| offer(import, "preset", owned(Preset::ALL.map(Preset::name))))
        .mut_subcommand("export", |export| offer(export, "to", owned(ExportFormat::ALL.map(ExportFormat::name))))
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}
