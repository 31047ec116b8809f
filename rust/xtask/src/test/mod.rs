//! `cargo xtask test`: the Rust tests, then the GDScript tests in the engine.

mod discover;
mod editor;
#[cfg(test)]
mod gates;
mod session;
mod verdict;

use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::addon::Profile;
use crate::display::{Display, RENDERERS};
use crate::engine::{self, Engine};
use crate::export::Game;
use crate::process;
use crate::project::{Physics, Project};
use editor::EditorProject;
use session::Session;
use verdict::Verdict;

const RUNNER_SCENE: &str = "res://tests/runner/runner.tscn";
/// Tests in this folder need a window.
const RENDERED: &str = "rendered/";
/// Tests in this folder run inside the editor.
const EDITOR: &str = "editor/";
/// Tests in this folder also run in an exported game, where more mistakes are fatal.
const LIFETIME: &str = "lifetime/";
/// Tests in this file also run with physics on its own thread.
const THREADED: &str = "lifetime/test_threaded::";
/// A rendered test may take this many times longer, since a software renderer compiles its shaders in it.
const SHADER_PATIENCE: u64 = 3;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the engine tests whose "folder/file::test_name" contains this
    filter: Option<String>,
    /// Skip the Rust tests, as a filter does
    #[arg(long)]
    engine_only: bool,
    /// Use one physics engine instead of both
    #[arg(long)]
    physics: Option<Physics>,
    /// Run the rendered tests with one renderer instead of all three
    #[arg(long, value_parser = RENDERERS)]
    renderer: Option<String>,
    /// Seconds that one engine test may take
    #[arg(long, default_value_t = 90)]
    timeout: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let engine = Engine::find()?;
    if options.filter.is_none() && !options.engine_only {
        // These two run in the engine. Taking them in here would build gdext a second time.
        let excluded = ["--exclude=leash-godot", "--exclude=leash-bench"];
        process::run(process::cargo().args(["test", "--workspace"]).args(excluded))?;
    }
    let project = Project::prepare(&engine, Profile::Dev)?;
    let verdicts = run_in_engine(&engine, &project, options, &Verdict::print)?;
    let failed = verdicts.iter().filter(|verdict| !verdict.passed()).count();
    println!("{} passed, {failed} failed", verdicts.len() - failed);
    if failed > 0 {
        std::process::exit(1);
    }
    Ok(())
}

fn run_in_engine(
    engine: &Engine,
    project: &Project,
    options: &Options,
    announce: &(dyn Fn(&Verdict) + Sync),
) -> Result<Vec<Verdict>> {
    let tests = discover::tests(project, options.filter.as_deref().unwrap_or_default())?;
    let (in_editor, tests): (Vec<_>, Vec<_>) = tests.into_iter().partition(|test| test.starts_with(EDITOR));
    let (rendered, headless): (Vec<_>, Vec<_>) =
        tests.into_iter().partition(|test| test.starts_with(RENDERED));
    let lifetime: Vec<_> = headless.iter().filter(|test| test.starts_with(LIFETIME)).cloned().collect();
    let engines = options.physics.map_or(Physics::ALL.to_vec(), |physics| vec![physics]);

    let run = |suffix: &str, engines: &[Physics], tests: &[String], launch: &Launch| {
        in_parallel(engines, |physics| {
            let label = format!("{}{suffix}", physics.name());
            let timeout = Duration::from_secs(options.timeout);
            Session { label, physics, timeout, launch, announce }.run(tests)
        })
    };
    let runner = |physics| {
        let mut godot = project.command(engine, physics);
        godot.arg(RUNNER_SCENE);
        godot
    };

    let mut verdicts = run("", &engines, &headless, &|physics| without_window(runner(physics)))?;
    let threaded: Vec<_> = lifetime.iter().filter(|test| test.starts_with(THREADED)).cloned().collect();
    verdicts.extend(run(", physics thread", &engines, &threaded, &|physics| {
        let mut godot = without_window(runner(physics));
        godot.env("GODOT_EDITOR_CUSTOM_FEATURES", format!("{},physics_thread", physics.name()));
        godot
    })?);
    if !lifetime.is_empty() {
        let game = Game::export(engine, project, RUNNER_SCENE)?;
        let launch = |physics| without_window(game.command(physics));
        verdicts.extend(run(", release template", &engines, &lifetime, &launch)?);
    }
    // The first renderer meets every physics engine. The others start slowly, and share them out.
    let [quickest, others @ ..] = RENDERERS;
    let firsts: Vec<_> = engines.iter().map(|&physics| (quickest, physics)).collect();
    for pairs in [firsts, others.into_iter().zip(engines.iter().copied().cycle()).collect()] {
        let is_wanted =
            |(renderer, _): &(&str, _)| options.renderer.as_ref().is_none_or(|only| only == renderer);
        let pairs: Vec<_> =
            pairs.into_iter().filter(|pair| !rendered.is_empty() && is_wanted(pair)).collect();
        verdicts.extend(in_parallel(&pairs, |(renderer, physics)| {
            let (display, label) = (Display::open()?, format!("{}, {renderer}", physics.name()));
            let launch = &|physics| {
                let mut godot = display.show_with(runner(physics), renderer);
                engine::poison_freed_memory(&mut godot).env("LEASH_RENDERER", renderer);
                godot
            };
            let timeout = Duration::from_secs(options.timeout * SHADER_PATIENCE);
            Session { label, physics, timeout, launch, announce }.run(&rendered)
        })?);
    }
    for &physics in engines.iter().filter(|_| !in_editor.is_empty()) {
        let (display, project) = (Display::open()?, EditorProject::new(project, physics)?);
        verdicts.extend(run(", editor", &[physics], &in_editor, &|_| display.show(project.command(engine)))?);
    }
    ensure!(!verdicts.is_empty(), "no test ran");
    Ok(verdicts)
}

/// Makes the command that starts the test runner.
type Launch<'a> = dyn Fn(Physics) -> Command + Sync + 'a;

fn without_window(mut godot: Command) -> Command {
    engine::poison_freed_memory(&mut godot).arg("--headless");
    godot
}

fn in_parallel<T: Copy + Send>(
    cases: &[T],
    job: impl Fn(T) -> Result<Vec<Verdict>> + Sync,
) -> Result<Vec<Verdict>> {
    thread::scope(|scope| {
        let job = &job;
        let jobs: Vec<_> = cases.iter().map(|&case| scope.spawn(move || job(case))).collect();
        let mut verdicts = Vec::new();
        for job in jobs {
            verdicts.extend(job.join().expect("a test session panicked")?);
        }
        Ok(verdicts)
    })
}
