//! Command lines for the shells through which hosts run a hook.

use anyhow::Result;

use super::binaries::Program;

#[derive(Clone, Copy)]
pub enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    pub const NATIVE: Self = if cfg!(windows) { Self::PowerShell } else { Self::Posix };

    pub fn line(self, program: &Program) -> Result<String> {
        let words = std::iter::once(&program.command).chain(&program.args);
        Ok(match self {
            Self::Posix => shlex::try_join(words.map(String::as_str))?,
            Self::PowerShell => {
                let words: Vec<_> = words.map(|word| powershell_literal(word)).collect();
                format!("& {}", words.join(" "))
            }
        })
    }

    pub fn running(self, line: &str) -> Program {
        let (command, args) = match self {
            Self::Posix => (posix_shell(), vec!["-c", line]),
            Self::PowerShell => ("powershell".to_owned(), vec!["-NoProfile", "-Command", line]),
        };
        Program { command, args: args.into_iter().map(String::from).collect() }
    }
}

/// A command for the person to paste into their own shell.
pub fn shell_line(command: &str, args: &[&str]) -> Result<String> {
    Shell::NATIVE.line(&Program { command: command.into(), args: args.iter().copied().map(String::from).collect() })
}

/// On Windows that is Git Bash, which is seldom on PATH itself.
fn posix_shell() -> String {
    if !cfg!(windows) {
        return "/bin/sh".to_owned();
    }
    which::which("git")
        .ok()
        .and_then(|git| git.ancestors().map(|root| root.join("bin/bash.exe")).find(|bash| bash.is_file()))
        .map_or_else(|| "bash".to_owned(), |bash| bash.display().to_string())
}

fn powershell_literal(word: &str) -> String {
    let mut literal = String::from('\'');
    for character in word.chars() {
        // PowerShell also ends a string at a typographic apostrophe.
        if matches!(character, '\'' | '\u{2018}'..='\u{201b}') {
            literal.push(character);
        }
        literal.push(character);
    }
    literal + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_doubles_both_kinds_of_apostrophe() {
        let program =
            Program { command: r"C:\José Ng's\O’Neil $x\hook.exe".to_owned(), args: vec!["--host".to_owned()] };
        assert_eq!(Shell::PowerShell.line(&program).unwrap(), r"& 'C:\José Ng''s\O’’Neil $x\hook.exe' '--host'");
    }
}
