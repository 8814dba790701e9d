//! Link settings for the hook, which lives for about a millisecond, and for the server. Both work without them.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=crates/bin/build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") != "linux" || target("ENV") != "gnu" || target("FEATURE").contains("crt-static") {
        return;
    }
    let link_hook_with = |argument: &str| println!("cargo::rustc-link-arg-bin=daily-scratchpad-inject={argument}");
    // A position-independent binary relocates chrono-tz's tables at every start: a millisecond, and a megabyte of memory.
    link_hook_with("-no-pie");
    println!("cargo::rustc-link-arg-bin=daily-scratchpad-mcp=-no-pie");
    // Loading libgcc_s takes a tenth of the hook's time.
    if has_static_unwinder() {
        link_hook_with("-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    }
}

/// Only `cc` for this machine is asked. It prints the bare name of a file that it does not have.
fn has_static_unwinder() -> bool {
    let links_with_cc = env::var_os("HOST") == env::var_os("TARGET") && env::var_os("RUSTC_LINKER").is_none();
    let ask = || Command::new("cc").arg("-print-file-name=libgcc_eh.a").output();
    links_with_cc && ask().is_ok_and(|answer| answer.stdout.starts_with(b"/"))
}
