//! `--help` and `--version` for the hook and the server, which are too small for an argument parser.

use std::ffi::OsString;

use super::Host;

/// What to print if the arguments, the program's own name first, ask for help or for the version.
pub fn answer(program: &str, purpose: &str, arguments: impl Iterator<Item = OsString>) -> Option<String> {
    arguments.skip(1).find_map(|argument| match argument.to_str()? {
        "--version" | "-V" => Some(format!("{program} {}\n", env!("CARGO_PKG_VERSION"))),
        "--help" | "-h" => Some(help(program, purpose)),
        _ => None,
    })
}

fn help(program: &str, purpose: &str) -> String {
    let hosts = Host::ALL.map(Host::name).join(", ");
    format!(
        "{purpose}

Usage: {program} [--host NAME]

Options:
      --host NAME  The agent host that starts it: {hosts}
  -h, --help       Print help
  -V, --version    Print version

`scratchpad setup` has each host start it, and `scratchpad doctor` checks that.
"
    )
}
