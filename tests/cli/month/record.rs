//! The routine of a day, which keeps a record of what must be there at the end of the month.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;

use serde_json::json;

use super::machine::{Agent, Machine, PRIVATE, date};
use super::work::{self, Job};
use crate::harness::has;

const HOSTS: [&str; 3] = ["claude", "codex", "omp"];

#[derive(Default)]
pub struct Record {
    /// Each line that a day must hold exactly once.
    pub lines: Mutex<Vec<(u32, String)>>,
    /// What was typed under each of the diary's headings.
    pub diary: Mutex<BTreeMap<(u32, &'static str), String>>,
}

impl Record {
    pub fn expect(&self, day: u32, line: &str) {
        self.lines.lock().unwrap().push((day, line.into()));
    }

    /// Gives the lines that are no longer expected.
    pub fn release(&self, day: u32, is_gone: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines = self.lines.lock().unwrap();
        lines.extract_if(.., |(of, line)| *of == day && is_gone(line)).map(|(_, line)| line).collect()
    }

    pub fn confide(&self, machine: &Machine, day: u32, heading: &'static str) {
        let text = format!("Sat under the {PRIVATE}.\n- [ ] prune the {PRIVATE}\n- [PATTERN] The {PRIVATE} helps");
        machine.type_under(day, heading, &text);
        self.diary.lock().unwrap().entry((day, heading)).or_default().insert_str(0, &(text + "\n"));
    }

    #[track_caller]
    pub fn append(&self, agent: &mut Agent, day: u32, heading: &str, line: &str) -> String {
        let result = agent.write(json!({"content": line, "heading": heading})).unwrap();
        has(&result, &[&date(day)]);
        self.expect(day, line);
        result
    }

    #[track_caller]
    pub fn add(&self, machine: &Machine, day: u32, heading: &str, line: &str) {
        has(&machine.cli(&["add", "--heading", heading, line]), &[&date(day)]);
        self.expect(day, line);
    }

    #[track_caller]
    pub fn tick(&self, agent: &mut Agent, day: u32, job: &Job) -> String {
        let (open, done) = (job.task(' '), job.task('x'));
        let result = agent.write(json!({"mode": "edit", "date": date(day), "old": open, "content": done})).unwrap();
        self.release(day, |line| line == open);
        self.expect(day, &done);
        result
    }

    /// The person plans a job in each repository, and three agents do them at once. The last job is left open.
    pub fn work(&self, machine: &Machine, day: u32) {
        let jobs = work::jobs(day);
        machine.at(day, "08:30");
        self.confide(machine, day, "Morning");
        jobs.iter().for_each(|job| self.add(machine, day, job.repository, &job.task(' ')));
        machine.at(day, "09:00");
        let agents = HOSTS.map(|host| machine.agent(host));
        thread::scope(|scope| {
            for (mut agent, job) in agents.into_iter().zip(&jobs) {
                has(&agent.block, &[&job.task(' ')]);
                scope.spawn(move || {
                    job.progress().iter().for_each(|line| drop(self.append(&mut agent, day, job.repository, line)));
                    if job.repository != "infra" {
                        self.tick(&mut agent, day, job);
                    }
                });
            }
        });
        self.confide(machine.at(day, "21:00"), day, "Evening");
    }

    /// The first conversation of a morning, which closes the job that `earlier` left open. Gives its block.
    pub fn pick_up(&self, machine: &Machine, day: u32, earlier: u32) -> String {
        let [.., job] = work::jobs(earlier);
        let mut agent = machine.at(day, "08:00").agent("codex");
        has(&agent.block, &[&format!("1 on {}", date(earlier))]);
        // Agents do it both ways: where the item stands, or by a tick today.
        if day.is_multiple_of(2) {
            self.tick(&mut agent, earlier, &job);
        } else {
            self.append(&mut agent, day, "infra", &job.task('x'));
        }
        agent.block
    }

    /// An ordinary day after another: the night's rollup, the morning, the work.
    pub fn weekday(&self, machine: &Machine, day: u32) {
        assert!(machine.at(day, "04:05").roll_up().contains(&format!("{:02} rolled_up", day - 1)));
        self.pick_up(machine, day, day - 1);
        self.work(machine, day);
    }
}
