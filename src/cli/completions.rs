//! `crawlspace completions`.

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, ExitStatus, output};
use crate::checks;
use crate::exchange::{ExportFormat, ImportFormat, Preset};
use crate::look::BUILT_IN;
use crate::sheet::Rules;

/// The generated function offers flags wherever it can, and then bash never falls back to the names
/// of files.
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
  crawlspace completions zsh > ~/.zfunc/_crawlspace      with ~/.zfunc in fpath, before compinit
  crawlspace completions fish > ~/.config/fish/completions/crawlspace.fish")]
pub(crate) struct CompletionsArgs {
    shell: Shell,
}

pub(crate) fn run(args: &CompletionsArgs) -> Result<ExitStatus> {
    let command = with_values(Cli::command());
    let script = match args.shell {
        Shell::Bash => generate(Shell::Bash, command) + BASH_FILES,
        Shell::Zsh => zsh_script(&command),
        Shell::Fish => generate(Shell::Fish, command.clone()) + &fish_values(&command),
        other => generate(other, command),
    };
    output::write_or_print(script.as_bytes(), None, false)?;
    Ok(ExitStatus::Done)
}

/// Through a buffer, because `clap_complete` panics on a closed pipe.
fn generate(shell: Shell, mut command: Command) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "crawlspace", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// The first word is a subcommand or the editor's FILE. clap's script would take every first word
/// for the FILE, and look for the subcommand in the second. So it is made without the FILE, and
/// files are offered with the subcommands.
fn zsh_script(command: &Command) -> String {
    let without_file = Command::new("crawlspace")
        .version(env!("CARGO_PKG_VERSION"))
        .args(command.get_arguments().filter(|arg| !arg.is_positional()))
        .subcommands(command.get_subcommands());
    let first_word =
        r#"":: : _alternative commands:command:_crawlspace_commands files:file:_files""#;
    generate(Shell::Zsh, without_file)
        .replace(r#"":: :_crawlspace_commands""#, first_word)
        // With two colons, a list of paths would end the completion of flags.
        .replace("\n'*::", "\n'*:")
}

/// The values that clap's script for fish never offers: those of the editor's flags, and of
/// positional arguments.
fn fish_values(command: &Command) -> String {
    let line = |place: String, arg: &Arg| {
        let values = arg.get_possible_values();
        let words = owned(values.iter().map(PossibleValue::get_name)).join(" ");
        (!words.is_empty()).then(|| format!("complete -c crawlspace {place} -f -a '{words}'\n"))
    };
    let mut script = String::new();
    for arg in command.get_arguments() {
        script.extend(
            arg.get_long()
                .and_then(|flag| line(format!("-n __fish_use_subcommand -r -l {flag}"), arg)),
        );
    }
    for subcommand in command.get_subcommands() {
        let place = format!("-n '__fish_crawlspace_using_subcommand {}'", subcommand.get_name());
        script.extend(subcommand.get_positionals().filter_map(|arg| line(place.clone(), arg)));
    }
    script
}

/// Adds the possible values of arguments that have custom parsers, since clap cannot list those by
/// itself.
fn with_values(command: Command) -> Command {
    let offer = |command: Command, argument, words: Vec<String>| {
        command.mut_arg(argument, |arg| arg.value_parser(PossibleValuesParser::new(words)))
    };
    let rules = Rules::built_in();
    let monsters = || owned(rules.monster_names().chain([Rules::PARTY]));
    let themes = || owned(BUILT_IN.map(|(name, _)| name));
    offer(command, "theme", themes())
        .mut_subcommand("view", |view| offer(view, "theme", themes()))
        .mut_subcommand("explain", |explain| {
            offer(explain, "code", owned(checks::all().map(|check| check.code)))
        })
        .mut_subcommand("walk", |walk| offer(walk, "monster", monsters()))
        .mut_subcommand("route", |route| offer(route, "monster", monsters()))
        .mut_subcommand("import", |import| {
            offer(import, "from", owned(ImportFormat::ALL.map(ImportFormat::name)))
        })
        .mut_subcommand("import", |import| {
            offer(import, "preset", owned(Preset::ALL.map(Preset::name)))
        })
        .mut_subcommand("export", |export| {
            offer(export, "to", owned(ExportFormat::ALL.map(ExportFormat::name)))
        })
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}
