//! `cargo xtask soak`: seeded random games, judged by what Godot prints and what it keeps.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::{self, Write};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::addon::Profile;
use crate::engine::{self, Engine};
use crate::export::Game;
use crate::process::Watched;
use crate::project::{Physics, Project};
use crate::{bench, files, output};

const SCENE: &str = "res://soak/soak.tscn";
/// Starts the lines that `godot_project/soak` writes for xtask.
const MARKER: &str = "@@soak ";
const GAME_SECONDS: u64 = 20;
/// Games report every move, so one that is silent for this long hangs.
const LONGEST_SILENCE: Duration = Duration::from_secs(180);
const MOVES_SHOWN: usize = 16;
/// Bytes. The engine's pools and caches come and go by less.
const MOST_GROWTH: i64 = 1 << 20;
/// Caches are still filling in a run of fewer games, so one whose memory grows is played again with this many.
/// A leak then grows by more.
const TELLING_GAMES: u64 = 16;

/// What the addon tells a game that is set up wrongly, as random ones often are.
const ADVICE: [&str; 5] = [
    "both ends are on one moving body",
    "A handler on `broke` silences this",
    "it has no player",
    "its leash is out of reach",
    "Use a root above both its ends",
];

#[derive(clap::Args)]
pub struct Options {
    /// Seconds of game time in all, shared among the configurations
    #[arg(long, default_value_t = 3600)]
    seconds: u64,
    /// The first game's seed. Each game, in each configuration, takes the next
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Use one physics engine instead of both
    #[arg(long)]
    physics: Option<Physics>,
    /// Use the editor's binary or the release template instead of both
    #[arg(long)]
    binary: Option<Binary>,
    /// Run physics on its own thread, or not, instead of both
    #[arg(long)]
    thread: Option<Thread>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Binary {
    Editor,
    Release,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Thread {
    Off,
    On,
}

fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn chosen<T: ValueEnum>(choice: Option<T>) -> Vec<T> {
    choice.map_or_else(|| T::value_variants().to_vec(), |choice| vec![choice])
}

/// The games of one Godot process.
#[derive(Clone, Copy)]
struct Run {
    physics: Physics,
    binary: Binary,
    thread: Thread,
    seed: u64,
    games: u64,
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { physics, binary, thread, seed, games } = *self;
        let (physics, binary, thread) = (name(physics), name(binary), name(thread));
        let seconds = games * GAME_SECONDS;
        write!(f, "--physics {physics} --binary {binary} --thread {thread} --seed {seed} --seconds {seconds}")
    }
}

pub fn run(options: &Options) -> Result<()> {
    let engine = Engine::find()?;
    let project = Project::prepare(&engine, Profile::Dev)?;
    let scratch = files::scratch()?;
    let meters = &bench::build_extension(Profile::Dev, scratch.path())?;
    let configurations =
        chosen(options.physics).len() * chosen(options.binary).len() * chosen(options.thread).len();
    let games = options.seconds.div_ceil(GAME_SECONDS * configurations as u64).max(1);
    let mut seed = options.seed;
    let (mut copies, mut exports, mut runs) = (Vec::new(), Vec::new(), Vec::new());
    for thread in chosen(options.thread) {
        // Godot reads this setting once, as it starts, so each value needs a project of its own.
        let dir = files::scratch()?;
        let copy = project.copy_to(dir.path())?;
        let settings = copy.dir.join("project.godot");
        let setting = format!("\n[physics]\n3d/run_on_separate_thread={}\n", thread == Thread::On);
        files::write(&settings, files::read_text(&settings)? + &setting)?;
        for binary in chosen(options.binary) {
            let game =
                (binary == Binary::Release).then(|| Game::export(&engine, &copy, SCENE)).transpose()?;
            for physics in chosen(options.physics) {
                let command = || {
                    let mut command = copy.command(&engine, physics);
                    command.arg(SCENE);
                    game.as_ref().map_or(command, |game| game.command(physics))
                };
                runs.push((Run { physics, binary, thread, seed, games }, [command(), command()]));
                seed += games;
            }
            exports.push(game);
        }
        copies.push(dir);
    }

    let failed = thread::scope(|scope| {
        let start = |(run, commands)| scope.spawn(move || judge(run, commands, meters));
        let jobs: Vec<_> = runs.into_iter().map(start).collect();
        jobs.into_iter().map(|job| job.join()).filter(|passed| !matches!(passed, Ok(true))).count()
    });
    ensure!(failed == 0, "the soak failed in {failed} configuration(s)");
    Ok(())
}

/// Plays the run, prints its verdict and returns whether it passed.
fn judge(mut run: Run, [first, second]: [Command; 2], meters: &Path) -> bool {
    let (started, mut log) = (Instant::now(), Log::default());
    let mut played = play(run, first, meters, &mut log);
    if played.is_ok()
        && run.games < TELLING_GAMES
        && let Err(growth) = log.judge_memory()
    {
        println!("more {run}: {growth}");
        (run.games, log) = (TELLING_GAMES, Log::default());
        played = play(run, second, meters, &mut log);
    }
    match played.and_then(|()| log.judge_memory()) {
        Ok(()) => {
            println!("ok   {run} ({} s)\n     {}", started.elapsed().as_secs(), log.summary());
            true
        }
        Err(error) => {
            println!("FAIL {run}\n{error:#}\n{}", log.replay(run));
            false
        }
    }
}

fn play(run: Run, mut command: Command, meters: &Path, log: &mut Log) -> Result<()> {
    let home = files::scratch()?;
    engine::poison_freed_memory(&mut command);
    engine::isolate(&mut command, home.path())
        .args(["--headless", "--fixed-fps", "60", "--", &name(run.physics), &name(run.thread)])
        .args([run.seed, run.games, GAME_SECONDS].map(|number| number.to_string()))
        .arg(meters);
    let mut godot = Watched::spawn(command, LONGEST_SILENCE)?;
    while let Some(line) = godot.next_line() {
        log.read(&line)?;
        godot.restart_clock();
    }
    let ending = godot.finish()?;
    log.judge_output().with_context(|| format!("Godot {ending}"))?;
    let games = log.memory.len() as u64;
    ensure!(ending.is_clean() && games == run.games, "Godot {ending} after {games} games");
    Ok(())
}

/// What a run has printed so far.
#[derive(Default)]
struct Log {
    /// The seed of the game under way, its last moves, and the errors that they allow.
    game: Option<u64>,
    moves: VecDeque<String>,
    allowed: Vec<String>,
    /// What Godot has printed since the last marker.
    printed: Vec<String>,
    tally: BTreeMap<String, i64>,
    /// Bytes in use after each game.
    memory: Vec<i64>,
}

impl Log {
    fn read(&mut self, line: &str) -> Result<()> {
        let Some((kind, text)) = line.strip_prefix(MARKER).and_then(|marker| marker.split_once(' ')) else {
            self.printed.push(line.into());
            return Ok(());
        };
        self.judge_output()?;
        match kind {
            "begin" => self.game = Some(text.parse()?),
            "move" => {
                self.moves.push_back(text.into());
                self.moves.drain(..self.moves.len().saturating_sub(MOVES_SHOWN));
            }
            "allow" => self.allowed.push(text.into()),
            "revoke" => drop(self.allowed.pop()),
            "end" => {
                let mut tally: BTreeMap<String, i64> = serde_json::from_str(text)?;
                self.memory.push(tally.remove("memory").context("a game reported no memory")?);
                tally.into_iter().for_each(|(event, count)| *self.tally.entry(event).or_default() += count);
                self.game = None;
                self.moves.clear();
            }
            _ => anyhow::bail!("{text}"),
        }
        Ok(())
    }

    fn judge_output(&mut self) -> Result<()> {
        let mut messages = output::messages(&std::mem::take(&mut self.printed));
        let expected = || ADVICE.into_iter().chain(self.allowed.iter().map(String::as_str));
        messages.retain(|message| !expected().any(|text| message.text.contains(text)));
        let shown: Vec<_> = messages.iter().take(MOVES_SHOWN).map(ToString::to_string).collect();
        ensure!(shown.is_empty(), "{}", shown.join("\n"));
        Ok(())
    }

    /// The medians of the second and the last quarter of the games. Caches fill in the first.
    fn memory_levels(&self) -> (i64, i64) {
        let quarter = |index: usize| {
            let start = self.memory.len() * index / 4;
            let mut games = self.memory[start..(self.memory.len() * (index + 1) / 4).max(start + 1)].to_vec();
            games.sort_unstable();
            games[games.len() / 2]
        };
        (quarter(1), quarter(3))
    }

    fn judge_memory(&self) -> Result<()> {
        let (early, late) = self.memory_levels();
        ensure!(late - early <= MOST_GROWTH, "memory grew from {} kB to {} kB", early >> 10, late >> 10);
        Ok(())
    }

    fn summary(&self) -> String {
        let (early, late) = self.memory_levels();
        let counts: Vec<_> = self.tally.iter().map(|(event, count)| format!("{event} {count}")).collect();
        format!("memory {} kB, then {} kB; {}", early >> 10, late >> 10, counts.join(", "))
    }

    fn replay(&self, run: Run) -> String {
        let mut text = self.moves.iter().fold(String::new(), |text, step| text + "  | " + step + "\n");
        let Some(seed) = self.game else { return format!("{text}Replay: cargo xtask soak {run}") };
        let (alone, so_far) = (Run { seed, games: 1, ..run }, Run { games: seed - run.seed + 1, ..run });
        let _ = write!(text, "Seed {seed}. Replay: cargo xtask soak {alone}");
        if seed > run.seed {
            let _ = write!(text, "\nWith the games before it: cargo xtask soak {so_far}");
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &[&str]) -> Result<Log> {
        let mut log = Log::default();
        lines.iter().try_for_each(|line| log.read(line))?;
        log.judge_output().map(|()| log)
    }

    #[test]
    fn any_output_or_failed_check_fails_a_game() {
        for line in ["ERROR: [panic] oops", "WARNING: leaked", "hello", "@@soak fail 2 objects leaked"] {
            assert!(read(&["@@soak begin 7", line]).is_err(), "{line}");
        }
        assert!(read(&["@@soak begin 7", "WARNING: Leash: both ends are on one moving body"]).is_ok());
    }

    #[test]
    fn an_error_is_allowed_only_during_the_move_that_asked() {
        let (allow, error, revoke) = ("@@soak allow freed", "ERROR: freed", "@@soak revoke freed");
        assert!(read(&[allow, error, revoke]).is_ok());
        assert!(read(&[allow, revoke, error]).is_err());
    }

    #[test]
    fn steady_growth_fails_and_filling_caches_does_not() {
        let judge = |bytes: fn(i64) -> i64| {
            Log { memory: (0..180).map(bytes).collect(), ..Log::default() }.judge_memory()
        };
        assert!(judge(|game| game * 30_000).is_err());
        assert!(judge(|game| game.min(40) * 1_000_000).is_ok());
    }
}
