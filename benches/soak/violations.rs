//! Each distinct violation, with how often it was seen and its shortest example.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Mutex;

/// How many histories or commands run at a time, and report here.
pub const WORKERS: usize = 2;

#[derive(Default)]
pub struct Violations(Mutex<BTreeMap<String, (usize, String)>>);

impl Violations {
    pub fn add(&self, kind: String, example: String) {
        let mut kinds = self.0.lock().unwrap();
        let (count, shortest) = kinds.entry(kind).or_insert_with(|| (0, example.clone()));
        *count += 1;
        if example.len() < shortest.len() {
            *shortest = example;
        }
    }

    pub fn print(self) -> ExitCode {
        let kinds = self.0.into_inner().unwrap();
        for (kind, (count, example)) in &kinds {
            println!("## {kind} ({count} ×)\n\n{example}");
        }
        println!("Distinct violations: {}", kinds.len());
        if kinds.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
