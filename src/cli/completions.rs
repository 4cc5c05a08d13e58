//! `ttt-lab completions`.

use clap::{Args, Command};
use clap_complete::Shell;

use super::output::print;
use crate::error::Result;

/// Print a script that completes commands and flags in your shell
#[derive(Args)]
#[command(after_help = "Examples:
  ttt-lab completions bash > ~/.local/share/bash-completion/completions/ttt-lab
  ttt-lab completions fish > ~/.config/fish/completions/ttt-lab.fish")]
pub struct Arguments {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut program: Command) -> Result<()> {
    // Into memory first, since the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "ttt-lab", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}
