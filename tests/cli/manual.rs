//! The `console` blocks of the manual are real: each command is run, and must print what the page shows.

use std::fs;

use crate::harness::{CLI, Home, run};

/// A command of a page, what it is shown to print, and the time of the last `<!-- clock: … -->` above it.
struct Example<'a> {
    command: &'a str,
    output: String,
    time: Option<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    let (mut time, mut is_in_console) = (None, false);
    for line in page.lines() {
        if line.starts_with("```") {
            is_in_console = line == "```console";
        } else if let Some(comment) = line.strip_prefix("<!-- clock: ") {
            time = comment.strip_suffix(" -->");
        } else if is_in_console {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push(Example { command, output: String::new(), time }),
                None => examples.last_mut().unwrap().output += &format!("{line}\n"),
            }
        }
    }
    examples
}

/// A change's version is random.
fn without_versions(text: &str) -> String {
    let mut pieces = text.split("undo --only ");
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |text, piece| text + "undo --only " + piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()))
}

/// Starts in `folder`, under HOME.
fn follow(page: &str, home: &Home, folder: &str) {
    let examples = examples(page);
    assert!(!examples.is_empty(), "the page has no console block");
    let real_home = fs::canonicalize(home.path()).unwrap();
    let mut folder = home.path().join(folder);
    for Example { command, output, time } in examples {
        if let Some(time) = time {
            home.set_time(time);
        }
        if let Some(under_home) = command.strip_prefix("cd ~/") {
            folder = home.path().join(under_home);
            continue;
        }
        let script = format!("scratchpad() {{ \"$0\" \"$@\"; }}; exec 2>&1; {command}");
        let printed = run(home.command("sh").current_dir(&folder).args(["-c", &script, CLI]), b"").stdout;
        let printed = home.redact(&printed.replace(real_home.to_str().unwrap(), "~")).replace("~/", "/home/me/");
        assert_eq!(without_versions(&printed), without_versions(&output.replace("~/", "/home/me/")), "$ {command}");
    }
}

#[test]
fn the_readme_shows_the_real_block() {
    let home = Home::new();
    home.put_day(
        "2026-05-01",
        "## Project: shop\n\n\
         - [x] fix rounding in the cart\n\
         - Decided: round once, at checkout (src/cart.rs)\n\
         - [ ] empty the cart after checkout\n\
         - Next: checkout_twice still fails; the session keeps the old cart id\n",
    );
    home.put_day("2026-05-04", "## Project: ledger\n\n- [ ] import the April statements\n");
    let shop = home.repository("code/shop");
    follow(include_str!("../../README.md"), &home, "code/shop");
    assert_eq!(shop.block().trim_end(), shop.ok(&["context"]).trim_end(), "`context` prints what the hook gives");
}

#[test]
fn the_first_day_goes_as_the_guide_says() {
    let home = Home::new();
    for name in ["code/shop", "code/ledger", "clients/acme"] {
        home.repository(name);
    }
    follow(include_str!("../../docs/first-day.md"), &home, "");
}
