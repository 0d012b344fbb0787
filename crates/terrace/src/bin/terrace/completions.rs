//! Scripts that teach shells the commands and their flags.

use std::ffi::OsString;

use terrace_source::{Result, bail};

use crate::COMMANDS;

pub const SHELLS: [&str; 3] = ["bash", "fish", "zsh"];

pub fn answer(arguments: &[OsString]) -> Result<String> {
    match arguments {
        [help] if help == "--help" || help == "-h" => {
            Ok(format!("Usage: terrace completions {}\n", SHELLS.join("|")))
        }
        [shell] => script(&shell.to_string_lossy()),
        _ => bail!("name one shell of {}", SHELLS.join(", ")),
    }
}

fn script(shell: &str) -> Result<String> {
    let names = COMMANDS.iter().map(|command| command.name).collect::<Vec<_>>().join(" ");
    let cases = |case: fn(&str, &str) -> String| -> String {
        let words = |command: &crate::Command| {
            (command.words)().into_iter().map(|(word, _)| word).collect::<Vec<_>>()
        };
        COMMANDS.iter().map(|command| case(command.name, &words(command).join(" "))).collect()
    };
    Ok(match shell {
        "bash" => format!(
            "_terrace() {{\n  local words='{names}'\n  ((COMP_CWORD > 1)) && case ${{COMP_WORDS[1]}} in\n{}    *) words= ;;\n  esac\n  \
             [[ $words == -* && $2 != -* ]] || mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\n\
             complete -o default -F _terrace terrace\n",
            cases(|name, words| format!("    {name}) words='{words}' ;;\n"))
        ),
        "zsh" => format!(
            "#compdef terrace\n_terrace() {{\n  local -a choices=({names})\n  ((CURRENT > 2)) && case $words[2] in\n{}    *) choices=() ;;\n  esac\n  \
             if [[ $choices[1] == -* && $PREFIX != -* ]]; then _files; else compadd -a choices; fi\n}}\n\
             if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _terrace; else compdef _terrace terrace; fi\n",
            cases(|name, words| format!("    {name}) choices=({words}) ;;\n"))
        ),
        "fish" => COMMANDS.iter().map(fish_lines).collect(),
        _ => bail!("there are completions for {}, but not for '{shell}'", SHELLS.join(", ")),
    })
}

fn fish_lines(command: &crate::Command) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"));
    let (name, summary) = (command.name, quoted(command.summary));
    let mut lines = format!("complete -c terrace -n __fish_use_subcommand -f -a {name} -d {summary}\n");
    for (word, help) in (command.words)() {
        let form = match (word.strip_prefix("--"), word.strip_prefix('-')) {
            (Some(long), _) => format!("-l {long}"),
            (_, Some(short)) => format!("-s {short}"),
            _ => format!("-f -a {word}"),
        };
        lines += &format!(
            "complete -c terrace -n '__fish_seen_subcommand_from {name}' {form} -d {}\n",
            quoted(help)
        );
    }
    lines
}
