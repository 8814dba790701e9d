//! The TypeScript extension that omp and pi share.

use std::path::Path;

use anyhow::Result;
use scratchpad_core::Host;
use serde_json::json;

use super::files::embedded;
use super::{Binaries, Files, Launch, manifest};

const PROGRAMS: &str = "programs.json";

pub fn files(binaries: &Binaries, host: Host) -> Result<Files> {
    let package = manifest::versioned(embedded!("extensions/omp/package.json"))?;
    let programs = json!({"hook": binaries.hook(host), "server": binaries.server(host)});
    Ok(Files(vec![
        ("package.json", manifest::render(&package)),
        (PROGRAMS, manifest::render(&programs)),
        ("context.ts", embedded!("extensions/omp/context.ts").into()),
        ("hook.ts", embedded!("extensions/omp/hook.ts").into()),
        ("index.ts", embedded!("extensions/omp/index.ts").into()),
        ("programs.ts", embedded!("extensions/omp/programs.ts").into()),
        ("server.ts", embedded!("extensions/omp/server.ts").into()),
    ]))
}

pub fn launch(folder: &Path) -> Result<Launch> {
    let programs = folder.join(PROGRAMS);
    Ok(Launch {
        hook: manifest::read(&programs, "/hook")?,
        server: manifest::read(&programs, "/server")?,
        server_variables: None,
    })
}
