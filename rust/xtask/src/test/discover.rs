//! Finding the engine tests. Reading the source here means that one which never runs is noticed.

use anyhow::{Result, ensure};

use crate::files;
use crate::project::Project;

/// The `folder/file::test_name` of every test that contains `filter`.
pub fn tests(project: &Project, filter: &str) -> Result<Vec<String>> {
    let dir = project.dir.join("tests");
    let mut tests = Vec::new();
    for file in files::list(&dir)? {
        let is_test = file.rsplit('/').next().is_some_and(|name| name.starts_with("test_"));
        let Some(stem) = file.strip_suffix(".gd").filter(|_| is_test) else {
            continue;
        };
        let mut source = files::read_text(&dir.join(&file))?;
        // A file that extends another by its path runs that one's tests too.
        let parent = source.strip_prefix("extends \"res://tests/").and_then(|rest| rest.split_once('"'));
        if let Some((parent, _)) = parent {
            source = files::read_text(&dir.join(parent))? + &source;
        }
        let before = tests.len();
        tests.extend(source.lines().filter_map(test_name).map(|name| format!("{stem}::{name}")));
        ensure!(tests.len() > before, "tests/{file} has no `func test_*`");
    }
    tests.retain(|test| test.contains(filter));
    ensure!(!tests.is_empty(), "no engine test matches '{filter}'");
    Ok(tests)
}

fn test_name(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("func ")?.split_once('(')?;
    name.starts_with("test_").then_some(name.trim())
}
