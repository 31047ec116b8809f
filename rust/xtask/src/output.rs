//! Reading what Godot prints. It exits 0 after script errors and panics, so its output decides.

use std::fmt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::process::Watched;

/// An import, an export or a short script takes seconds; this only ends one that hangs.
pub const TIME_LIMIT: Duration = Duration::from_secs(300);

const PROBLEM_PREFIXES: [&str; 4] = ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:"];

/// What the engine says about itself or the machine, whatever the game does.
const ENGINE_NOISE: [&str; 5] = [
    // Follows a panic's error, which is judged by itself.
    "(backtrace disabled, ",
    "Initialize godot-rust (",
    "OpenGL API ",
    "WARNING: Could not set V-Sync mode",
    // Unthrottled runs start steps faster than Jolt recycles its jobs. It waits, and carries on.
    "WARNING: Jolt Physics job system exceeded the maximum number of jobs",
];

/// One print, or one error or warning with its trace.
#[derive(Debug)]
pub struct Message {
    pub text: String,
    trace: Vec<String>,
}

impl Message {
    pub fn is_problem(&self) -> bool {
        starts_problem(&self.text)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.text)?;
        self.trace.iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}

fn starts_problem(line: &str) -> bool {
    PROBLEM_PREFIXES.iter().any(|prefix| line.starts_with(prefix))
}

/// Groups lines into messages, leaving out blank lines and the engine's own noise.
pub fn messages(lines: &[String]) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for line in lines.iter().filter(|line| !line.is_empty()) {
        // An error's text runs up to its `at:` line, and its trace is indented.
        match messages.last_mut().filter(|last| last.is_problem() && !starts_problem(line)) {
            Some(last) if last.trace.is_empty() && !line.trim_start().starts_with("at: ") => {
                last.text = format!("{}\n{line}", last.text);
            }
            Some(last) if line.starts_with(char::is_whitespace) => last.trace.push(line.clone()),
            _ => messages.push(Message { text: line.clone(), trace: Vec::new() }),
        }
    }
    messages.retain(|message| !ENGINE_NOISE.iter().any(|noise| message.text.starts_with(noise)));
    messages
}

/// Runs Godot to its end and returns what it printed. Fails on any error, warning or bad exit.
pub fn run_clean(command: Command, limit: Duration) -> Result<Vec<String>> {
    run_allowing(command, limit, &[])
}

/// The same, but passes over messages that hold one of the `allowed` texts.
pub fn run_allowing(command: Command, limit: Duration, allowed: &[&str]) -> Result<Vec<String>> {
    let mut godot = Watched::spawn(command, limit)?;
    let lines: Vec<_> = std::iter::from_fn(|| godot.next_line()).collect();
    let ending = godot.finish()?;
    ensure!(ending.is_clean(), "Godot {ending}:\n{}", lines.join("\n"));
    let mut messages = messages(&lines);
    messages.retain(|message| !allowed.iter().any(|text| message.text.contains(text)));
    let (problems, prints): (Vec<_>, Vec<_>) = messages.into_iter().partition(Message::is_problem);
    let problems: Vec<_> = problems.iter().map(Message::to_string).collect();
    ensure!(problems.is_empty(), "Godot reported:\n{}", problems.join("\n"));
    Ok(prints.into_iter().map(|message| message.text).collect())
}
