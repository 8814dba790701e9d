//! The one way to run another program. `run` bounds its time and output. On Unix, nothing that it started outlives it.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(5);

/// How long output may trail the program's end, which only a child that left its group can make it do.
const TRAILING_OUTPUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    /// Of each of its two outputs.
    pub bytes: u64,
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// A program with piped stdin and stdout. Dropping it ends the program and all that it started.
pub struct Running {
    pub child: Child,
    reaper: Option<Reaper>,
}

impl Running {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let reaper = Reaper::leading(command)?;
        Ok(Self { child: command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?, reaper: Some(reaper) })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.reaper.take());
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Runs the program to its end. If it takes too long, the error is of the kind `TimedOut`.
pub fn run(command: &mut Command, input: impl Into<Vec<u8>>, limits: Limits) -> io::Result<Finished> {
    let deadline = Instant::now() + limits.time;
    let mut running = Running::start(command.stderr(Stdio::piped()))?;
    let (stdin, input) = (running.child.stdin.take(), input.into());
    // A program may rightly answer without reading all of its input.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    let stdout = read_in_background(running.child.stdout.take(), limits.bytes);
    let stderr = read_in_background(running.child.stderr.take(), limits.bytes);
    let Some(status) = wait_until(&mut running.child, deadline)? else {
        return Err(io::Error::new(
            ErrorKind::TimedOut,
            format!("it did not finish within {} seconds", limits.time.as_secs()),
        ));
    };
    drop(running);
    let [stdout, stderr] = [stdout, stderr].map(|output| output.recv_timeout(TRAILING_OUTPUT).unwrap_or_default());
    Ok(Finished { status, stdout, stderr })
}

/// For a program that shares our terminal and takes as long as it takes, such as an editor.
pub fn run_on_terminal(command: &mut Command) -> io::Result<ExitStatus> {
    command.status()
}

fn wait_until(child: &mut Child, deadline: Instant) -> io::Result<Option<ExitStatus>> {
    loop {
        match child.try_wait()? {
            None if Instant::now() < deadline => thread::sleep(POLL),
            status => return Ok(status),
        }
    }
}

/// The pipe closes at the limit, which ends a program that would write for ever.
fn read_in_background(pipe: Option<impl Read + Send + 'static>, most_bytes: u64) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|pipe| pipe.take(most_bytes).read_to_end(&mut bytes));
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receiver
}

/// Leads the program's process group, and kills all of it when its own stdin closes.
/// Unlike a signal that we would send, that also happens when we are killed ourselves.
struct Reaper(Option<Child>);

impl Reaper {
    #[cfg(unix)]
    fn leading(program: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r _; kill -s KILL 0"]).env_clear().process_group(0);
        let leader = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        program.process_group(leader.id().cast_signed());
        Ok(Self(Some(leader)))
    }

    #[cfg(not(unix))]
    fn leading(_program: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        let _ = self.0.as_mut().map(Child::wait);
    }
}
