//! `ttt-lab man`.

use std::fs;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_mangen::Man;

use super::output::{print, tell};
use crate::error::{Error, Result};

/// Print the man page, or write it and one for each command into a folder
#[derive(Args)]
#[command(after_help = "Examples:
  ttt-lab man | man -l -
  ttt-lab man --out ~/.local/share/man/man1")]
pub struct Arguments {
    /// The folder for ttt-lab.1, ttt-lab-tournament.1 and the others
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, program: Command) -> Result<()> {
    let program = program.disable_help_subcommand(true);
    let Some(folder) = &arguments.out else {
        let mut page = Vec::new();
        Man::new(program).render(&mut page).map_err(Error::printing)?;
        return print(String::from_utf8_lossy(&page).trim_end());
    };
    let written =
        fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(program, folder));
    written.map_err(|error| Error::writing(folder, error).fix("choose another folder"))?;
    tell(format!("The pages are in {}.", folder.display()));
    Ok(())
}
