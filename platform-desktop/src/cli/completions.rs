//! `tilebeam completions`.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use super::output::print;

#[derive(Args)]
#[command(after_help = "Examples:
  tilebeam completions bash > ~/.local/share/bash-completion/completions/tilebeam
  tilebeam completions fish > ~/.config/fish/completions/tilebeam.fish")]
pub struct Arguments {
    /// The shell to write for
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut command: Command) -> Result<()> {
    // clap_complete panics if a write fails, which one to memory cannot.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "tilebeam", &mut script);
    print(String::from_utf8(script)?.trim_end())
}
