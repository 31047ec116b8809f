//! Judging one test by what it printed.

use std::time::Duration;

use crate::output;

/// Tests that take longer are listed with their time.
const SLOW: Duration = Duration::from_secs(2);
/// An assertion in a loop can fail thousands of times, and the first few tell the story.
const FAILURES_SHOWN: usize = 12;

#[derive(Default)]
pub struct Transcript {
    pub lines: Vec<String>,
    pub failures: Vec<String>,
    /// Text of an error that must still appear, and how many times.
    expected: Vec<(String, usize)>,
    allowed: Vec<String>,
}

impl Transcript {
    /// Takes in one of `LeashTest`'s reports.
    pub fn note(&mut self, kind: &str, text: &str) {
        let counted = text.split_once(' ').and_then(|(count, text)| Some((text, count.parse().ok()?)));
        match (kind, counted) {
            ("fail", _) => self.failures.push(text.into()),
            ("allow", _) if !text.is_empty() => self.allowed.push(text.into()),
            ("expect", Some((text, count))) => self.expected.push((text.into(), count)),
            _ => self.failures.push(format!("malformed report: {kind} {text}")),
        }
    }

    pub fn judge(mut self, session: &str, test: &str, time: Duration) -> Verdict {
        // An error that fits two expectations goes to the more specific.
        self.expected.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        for message in output::messages(&self.lines) {
            let fits = |text: &String| message.is_problem() && message.text.contains(text);
            match self.expected.iter_mut().find(|(text, left)| *left > 0 && fits(text)) {
                Some((_, left)) => *left -= 1,
                None if self.allowed.iter().any(fits) => {}
                None => self.failures.push(format!("unexpected output: {message}")),
            }
        }
        for (text, left) in self.expected.iter().filter(|(_, left)| *left > 0) {
            self.failures.push(format!("expected {left} more error(s) containing '{text}'"));
        }
        Verdict { session: session.into(), test: test.into(), time, failures: self.failures }
    }
}

pub struct Verdict {
    pub session: String,
    pub test: String,
    pub failures: Vec<String>,
    time: Duration,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// Prints a failed or slow test.
    pub fn print(&self) {
        let Self { session, test, failures, time } = self;
        if !self.passed() {
            let mut text = failures[..failures.len().min(FAILURES_SHOWN)].join("\n");
            if failures.len() > FAILURES_SHOWN {
                text += &format!("\nand {} more", failures.len() - FAILURES_SHOWN);
            }
            println!("FAIL [{session}] {test}\n    {}", text.replace('\n', "\n    "));
        } else if *time > SLOW {
            println!("slow [{session}] {test}: {:.1} s", time.as_secs_f64());
        }
    }
}
