//! Records the README's pictures, by playing `demo/autopilot/reel.gd`.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::addon::Profile;
use crate::display::Display;
use crate::engine::Engine;
use crate::project::{Physics, Project};
use crate::{files, output, process};

/// A whole number of physics ticks fits in each frame.
const FRAME_RATE: u32 = 15;
const WIDTH: u32 = 640;
const COLORS: u32 = 128;
/// The README must load quickly.
const MOST_BYTES: usize = 3_000_000;
/// With no GPU, drawing takes minutes.
const TIME_LIMIT: Duration = Duration::from_secs(1200);

pub fn run() -> Result<()> {
    let ffmpeg = process::find_on_path("ffmpeg").context("recording needs ffmpeg: install it")?;
    let engine = Engine::find()?;
    let project = Project::prepare(&engine, Profile::Dev)?;
    let scratch = files::scratch()?;
    let [still, animation] = ["demo_yard.png", "demo.gif"].map(|name| scratch.path().join(name));

    let display = Display::open()?;
    let mut godot = display.show(project.command(&engine, Physics::Jolt));
    godot.arg("--write-movie").arg(scratch.path().join("frame.png"));
    godot.args(["--fixed-fps", &FRAME_RATE.to_string(), "res://demo/autopilot/reel.tscn", "--"]).arg(&still);
    let shots = shots(&output::run_clean(godot, TIME_LIMIT)?);
    ensure!(!shots.is_empty(), "the reel filmed nothing");

    let filter = format!(
        "select='{shots}',setpts=N/{FRAME_RATE}/TB,scale={WIDTH}:-1:flags=area,split[a][b];\
         [a]palettegen=max_colors={COLORS}[palette];[b][palette]paletteuse=dither=none"
    );
    let mut convert = Command::new(ffmpeg);
    convert.args(["-v", "error", "-framerate", &FRAME_RATE.to_string(), "-i"]);
    process::run(convert.arg(scratch.path().join("frame%08d.png")).args(["-vf", &filter]).arg(&animation))?;
    let bytes = files::read(&animation)?.len();
    ensure!(bytes <= MOST_BYTES, "the animation is {bytes} bytes, over {MOST_BYTES}: shorten the reel");

    for picture in [still, animation] {
        let kept = files::root().join("docs/images").join(picture.file_name().expect("named above"));
        files::copy(&picture, &kept)?;
        println!("{}", kept.display());
    }
    Ok(())
}

/// The reel's `shot FIRST LAST` lines, as an ffmpeg expression that is true for those frames.
fn shots(lines: &[String]) -> String {
    let ranges = lines.iter().filter_map(|line| line.strip_prefix("shot ")?.split_once(' '));
    ranges.map(|(first, last)| format!("between(n,{first},{last})")).collect::<Vec<_>>().join("+")
}
