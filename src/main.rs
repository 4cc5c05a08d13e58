//! The `ttt-lab` program.

fn main() -> std::process::ExitCode {
    ttt_lab::run_command_line()
}
