//! The runner's own test: in the real engine, each kind of broken test must fail.

use super::*;
use crate::files;

/// Each test, in order, with how many failures it must have and some of the first one's text.
const OUTCOMES: [(&str, usize, &str); 16] = [
    ("test_passes", 0, ""),
    ("test_comparisons", 6, "first: check failed"),
    ("test_nan", 6, "tests/gates/test_gates.gd"),
    ("test_no_assertion", 1, "made no assertion"),
    ("test_script_error", 1, "SCRIPT ERROR"),
    ("test_warning", 1, "WARNING: careful"),
    ("test_print_is_no_error", 1, "unexpected output: hello"),
    ("test_missing_error", 1, "expected 1 more"),
    ("test_extra_error", 1, "ERROR: once"),
    ("test_error_while_freed", 1, "ERROR: late"),
    ("test_crash", 1, "during the test"),
    // The second is for the coroutines that it leaks.
    ("test_quit", 2, "during the test"),
    ("test_orphan", 1, "1 orphan"),
    // A leak shows only when its process ends.
    ("test_leak", 0, ""),
    ("outside any test", 1, "leaked"),
    ("test_hang", 1, "timed out"),
];

#[test]
fn every_gate_can_fail() -> Result<()> {
    let (engine, dir) = (Engine::find()?, files::scratch()?);
    let tests = dir.path().join("tests");
    files::copy_dir(&files::root().join("godot_project/tests/runner"), &tests.join("runner"))?;
    files::copy_dir(&files::root().join("rust/xtask/projects/gates"), &tests.join("gates"))?;
    files::write(&tests.join("test_hang.gd"), "extends LeashTest\nfunc test_hang():\n\tawait renamed\n")?;
    files::write(&tests.join("test_typo.gd"), "extends LeashTest\nfunc test_typo():\n\tchek(true)\n")?;
    let settings = "config_version=5\n[application]\nrun/flush_stdout_on_print=true\n";
    files::write(&dir.path().join("project.godot"), settings)?;
    let project = Project::open(dir.path())?;
    project.import(&engine)?;

    let run = |filter: &str, physics, timeout| {
        let options = Options {
            filter: Some(filter.into()),
            engine_only: true,
            physics: Some(physics),
            renderer: None,
            timeout,
        };
        run_in_engine(&engine, &project, &options, &|_| {})
    };
    let mut verdicts = run("gates/", Physics::Godot, 60)?;
    verdicts.extend(run("test_hang", Physics::Godot, 5)?);

    assert_eq!(verdicts.len(), OUTCOMES.len());
    for (Verdict { test, failures, .. }, (name, count, text)) in verdicts.iter().zip(OUTCOMES) {
        assert!(test.ends_with(name), "{test} came in place of {name}");
        assert_eq!(failures.len(), count, "{test}: {failures:?}");
        assert!(failures.first().is_none_or(|first| first.contains(text)), "{test}: {failures:?}");
    }

    let typo = run("test_typo", Physics::Godot, 60)?;
    assert!(typo[0].failures[0].contains("does not compile"));
    // This project has no setting that selects Jolt.
    let wrong_engine = run("test_passes", Physics::Jolt, 60)?;
    assert!(wrong_engine[0].failures[0].contains("after 0 of 1 tests"));
    assert!(run("no such test", Physics::Godot, 60).is_err());
    Ok(())
}
