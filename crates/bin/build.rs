//! Link settings for the hook, which lives for about a millisecond, and for the server. Both work without them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The system's libraries that Rust's own asks for, and a linker script for the archives that hold the same code.
const LIBRARIES: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
const ARCHIVES: &str =
    "GROUP(-l:libgcc_eh.a -l:libgcc.a -l:libutil.a -l:librt.a -l:libpthread.a -l:libm.a -l:libdl.a -l:libc.a)\n";
const PROBE: &str = "crates/bin/link_probe.rs";

fn main() {
    println!("cargo::rerun-if-changed=crates/bin/build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") != "linux" || target("ENV") != "gnu" || target("FEATURE").contains("crt-static") {
        return;
    }
    // A position-independent binary relocates chrono-tz's tables at every start: a millisecond, and a megabyte of memory.
    println!("cargo::rustc-link-arg-bin=daily-scratchpad-mcp=-no-pie");
    for argument in static_link().unwrap_or_else(|| vec!["-no-pie".into()]) {
        println!("cargo::rustc-link-arg-bin=daily-scratchpad-inject={argument}");
    }
}

/// Loading shared libraries takes a quarter of the hook's time. Cargo cannot set `crt-static` for one program, so the
/// linker is given scripts under those libraries' names. `None` unless a program that is linked so runs here.
fn static_link() -> Option<Vec<String>> {
    if env::var_os("HOST") != env::var_os("TARGET") {
        return None;
    }
    let folder = env::var("OUT_DIR").ok()?;
    for name in LIBRARIES {
        fs::write(format!("{folder}/lib{name}.so"), ARCHIVES).ok()?;
    }
    let arguments = vec!["-no-pie".into(), "-static".into(), format!("-L{folder}")];
    let probe = Path::new(&folder).join("probe");
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.arg(PROBE).arg("-o").arg(&probe);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    (succeeds(&mut rustc) && succeeds(Command::new(probe).env_clear())).then_some(arguments)
}
