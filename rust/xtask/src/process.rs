//! Running other programs.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use anyhow::{Context, Result, ensure};

use crate::files;

/// Cargo, in the root of the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(files::root());
    cargo
}

pub fn find_on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|dir| dir.join(format!("{name}{}", env::consts::EXE_SUFFIX)))
        .find(|path| path.is_file())
}

/// Runs a command on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a command for its standard output, and fails with its error output.
pub fn stdout(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed ({}): {}", name(command), output.status, errors.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn name(command: &Command) -> String {
    Path::new(command.get_program()).display().to_string()
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", name(command))
}

/// How a watched process ended.
#[derive(Clone, Copy)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
}

impl Ending {
    pub fn is_clean(self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "exited ({status})"),
            Self::TimedOut(limit) => write!(f, "timed out after {} s", limit.as_secs()),
        }
    }
}

/// A process whose two output streams are read as one, against a clock. Dropping it kills it.
pub struct Watched {
    child: Child,
    lines: Receiver<String>,
    limit: Duration,
    started: Instant,
}

impl Watched {
    pub fn spawn(mut command: Command, limit: Duration) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn().with_context(|| cannot_start(&command))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader)
                .split(b'\n')
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().into()))
        });
        Ok(Self { child, lines, limit, started: Instant::now() })
    }

    /// The next line, or `None` once the output ends or the time is up.
    pub fn next_line(&mut self) -> Option<String> {
        let left = self.limit.checked_sub(self.started.elapsed())?;
        self.lines.recv_timeout(left).ok()
    }

    /// Starts the time limit again, and returns the time used.
    pub fn restart_clock(&mut self) -> Duration {
        std::mem::replace(&mut self.started, Instant::now()).elapsed()
    }

    pub fn finish(mut self) -> Result<Ending> {
        while self.started.elapsed() < self.limit {
            if let Some(status) = self.child.try_wait()? {
                return Ok(Ending::Exited(status));
            }
            thread::sleep(Duration::from_millis(5));
        }
        Ok(Ending::TimedOut(self.limit))
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Both fail only when the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
