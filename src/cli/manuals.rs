//! The `completions` and `man` commands, which generate shell completions and manual pages.

use std::fs;
use std::path::PathBuf;

use clap::ValueEnum;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::base::error::{Error, Result};
use crate::commands::request::{Command, Gives, HasSettings, Settings};
use crate::commands::terminal::Terminal;
use crate::commands::terminal::output::{print, tell};
use crate::store::{IfEdited, OutputSet};

#[derive(Default)]
pub struct Completions(String);

impl Command for Completions {
    const NAME: &str = "completions";
    const ABOUT: &str = "Print a script that completes commands and flags in your shell";
    const EXAMPLES: &[&str] = &[
        "ttt-lab completions bash > ~/.local/share/bash-completion/completions/ttt-lab",
        "ttt-lab completions fish > ~/.config/fish/completions/ttt-lab.fish",
    ];
    const GIVES: Option<Gives> = None;

    fn print(self, _: &Terminal) -> Result<()> {
        let Self(name) = self;
        let shell = Shell::from_str(&name, true).map_err(Error::input)?;
        // The script is buffered, because the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut super::flags::program(None), "ttt-lab", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())
    }
}

impl HasSettings for Completions {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("shell", "SHELL", |typed| &mut typed.0)
            .choices(&["bash", "elvish", "fish", "powershell", "zsh"])
            .operand()
            .required();
    }
}

#[derive(Default)]
pub struct ManPages {
    out: Option<PathBuf>,
    force: bool,
}

impl Command for ManPages {
    const NAME: &str = "man";
    const ABOUT: &str = "Print the man page, or write it and one for each command into a folder";
    const EXAMPLES: &[&str] =
        &["ttt-lab man | man -l -", "ttt-lab man --out ~/.local/share/man/man1"];
    const GIVES: Option<Gives> = None;

    fn print(self, _: &Terminal) -> Result<()> {
        let Self { out, force } = self;
        let mut program = super::flags::program(None).disable_help_subcommand(true);
        let Some(folder) = &out else {
            let mut page = Vec::new();
            Man::new(program).render(&mut page).map_err(Error::printing)?;
            return print(String::from_utf8_lossy(&page).trim_end());
        };
        fs::create_dir_all(folder)
            .map_err(|error| Error::writing(folder, error).fix("choose another folder"))?;
        program.build();
        let commands = program.get_subcommands().filter(|command| !command.is_hide_set());
        let pages: Vec<Man> = commands.chain([&program]).cloned().map(Man::new).collect();
        let names: Vec<String> = pages.iter().map(Man::get_filename).collect();
        let files = OutputSet::claim(folder, &names, IfEdited::of_force(force))?;
        for (page, name) in pages.iter().zip(&names) {
            files.write_with(name, |draft| page.render(draft))?;
        }
        tell(format!("The pages are in {}.", folder.display()));
        Ok(())
    }
}

impl HasSettings for ManPages {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("out", "DIR", |typed| &mut typed.out)
            .help("The folder for ttt-lab.1, ttt-lab-tournament.1 and the others");
        settings
            .switch("force", |typed| &mut typed.force)
            .help("Replace pages even if they were edited, or are not ours");
    }
}
