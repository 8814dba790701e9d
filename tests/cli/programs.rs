//! What all three programs answer, whatever else they do.

use crate::harness::{CLI, HOOK, Home, MCP, has, run};

const PROGRAMS: [(&str, &str); 3] =
    [(CLI, "scratchpad"), (HOOK, "daily-scratchpad-inject"), (MCP, "daily-scratchpad-mcp")];

#[test]
fn each_program_tells_its_version_and_usage_even_with_a_broken_config() {
    let home = Home::with_config("timezone = 3");
    let before = home.files();
    for (program, name) in PROGRAMS {
        let answer = |flag: &str| {
            let run = run(home.command(program).arg(flag), b"");
            assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{name} {flag}");
            run.stdout
        };
        for flag in ["--version", "-V"] {
            assert_eq!(answer(flag), format!("{name} {}\n", env!("CARGO_PKG_VERSION")));
        }
        for flag in ["--help", "-h"] {
            has(&answer(flag), &[&format!("Usage: {name}"), "--version"]);
        }
    }
    assert_eq!(home.files(), before);
}
