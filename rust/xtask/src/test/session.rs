//! Running a list of tests in one kind of Godot process.

use std::mem::take;
use std::time::Duration;

use anyhow::Result;

use super::Launch;
use super::verdict::{Transcript, Verdict};
use crate::process::Watched;
use crate::project::Physics;
use crate::{engine, files};

/// Starts the lines that `tests/runner` writes for xtask.
const MARKER: &str = "@@test ";

pub struct Session<'a> {
    pub label: String,
    pub physics: Physics,
    pub timeout: Duration,
    pub launch: &'a Launch<'a>,
    pub announce: &'a (dyn Fn(&Verdict) + Sync),
}

impl Session<'_> {
    /// A verdict for each test, and a failure for anything wrong between or after them.
    pub fn run(&self, mut tests: &[String]) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        // A crash or a time-out costs one test, and a new process takes the rest.
        while !tests.is_empty() {
            match self.run_process(tests, &mut verdicts)? {
                0 => break,
                begun => tests = &tests[begun..],
            }
        }
        Ok(verdicts)
    }

    /// Returns how many tests began.
    fn run_process(&self, tests: &[String], verdicts: &mut Vec<Verdict>) -> Result<usize> {
        let home = files::scratch()?;
        let list = home.path().join("tests.txt");
        files::write(&list, tests.join("\n"))?;
        let mut command = (self.launch)(self.physics);
        engine::isolate(&mut command, home.path())
            .args(["--fixed-fps", "60", "--", self.physics.name()])
            .arg(list);
        let mut godot = Watched::spawn(command, self.timeout)?;

        let mut record = |verdict: Verdict| {
            (self.announce)(&verdict);
            verdicts.push(verdict);
        };
        let (mut outside, mut inside) = (Transcript::default(), Transcript::default());
        let mut running = None;
        let mut begun = 0;
        while let Some(line) = godot.next_line() {
            let transcript = if running.is_some() { &mut inside } else { &mut outside };
            // Text printed with no line break comes before a marker on its line.
            let (printed, marker) = line.split_once(MARKER).unwrap_or((&line, ""));
            transcript.lines.push(printed.into());
            match marker.split_once(' ').unwrap_or((marker, "")) {
                ("", _) => {}
                ("begin", test) => {
                    godot.restart_clock();
                    running = Some(test.to_owned());
                    begun += 1;
                }
                ("end", _) => {
                    let test = running.take().unwrap_or_default();
                    record(take(&mut inside).judge(&self.label, &test, godot.restart_clock()));
                }
                (kind, text) => transcript.note(kind, text),
            }
        }

        let ending = godot.finish()?;
        if let Some(test) = running {
            inside.failures.insert(0, format!("Godot {ending} during the test"));
            record(inside.judge(&self.label, &test, Duration::ZERO));
        } else if !ending.is_clean() || begun < tests.len() {
            outside.failures.push(format!("Godot {ending} after {begun} of {} tests", tests.len()));
        }
        let verdict = outside.judge(&self.label, "outside any test", Duration::ZERO);
        if !verdict.passed() {
            record(verdict);
        }
        Ok(begun)
    }
}
