//! The `segue` program.

fn main() -> std::process::ExitCode {
    segue_editor::cli::run()
}
