//! Checks each system's libraries in a zip, as far as an x86_64 Linux machine can.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::tools::Tool;
use super::{OLDEST_GLIBC, System};
use crate::addon::Profile;
use crate::engine::Engine;
use crate::package::trial;
use crate::project::{Physics, Project};
use crate::{debian, files, process};

const ENTRY: &str = "leash_library_init";

pub fn run(zip: &Path, only: Option<System>) -> Result<()> {
    let (_dir, project) = trial::unzip_and_run(&Engine::find()?, zip)?;
    for system in System::ALL.into_iter().filter(|system| only.is_none_or(|only| only == *system)) {
        let names = system.platform().editor_library().into_iter().chain([system.platform().game_library()]);
        let libraries: Vec<_> = names.map(|name| project.addon_dir().join("bin").join(name)).collect();
        let each = |check: fn(&Path) -> Result<()>| libraries.iter().try_for_each(|library| check(library));
        let checked = match system {
            System::Windows => {
                under_wine(&libraries).map(|()| "Windows: loads, and passes the Rust tests, under Wine")
            }
            System::Web => each(as_side_module).map(|()| "the web: a valid side module with no threads"),
            System::Linux => each(on_old_glibc).map(|()| "Linux x86_64: runs, and loads on the oldest glibc"),
            System::LinuxArm => under_qemu(&project).map(|()| "Linux arm64: runs under qemu"),
            System::Macos => {
                each(as_universal).map(|()| "macOS: two signed halves that export only the entry")
            }
        };
        println!("ok: {}", checked?);
    }
    Ok(())
}

fn probe(file: &str) -> PathBuf {
    files::root().join("rust/xtask/probes").join(file)
}

/// Compiles a C file of the probes for one of Zig's targets.
fn compile(source: &str, target: &str, options: &[&str], output: &Path) -> Result<()> {
    let mut zig = Command::new(Tool::Zig.program("python3")?);
    process::run(
        zig.args(["-m", "ziglang", "cc", "-target", target])
            .arg(probe(source))
            .args(options)
            .arg("-o")
            .arg(output),
    )
}

fn on_old_glibc(library: &Path) -> Result<()> {
    let (scratch, glibc) =
        (files::scratch()?, Tool::OldGlibc.get()?.join("x86_64-conda-linux-gnu/sysroot/lib64"));
    let loader = scratch.path().join("load");
    compile("load.c", &format!("x86_64-linux-gnu.{OLDEST_GLIBC}"), &[], &loader)?;
    let mut command = Command::new(glibc.join("ld-linux-x86-64.so.2"));
    process::run(command.arg("--library-path").arg(&glibc).arg(loader).arg(library).arg(ENTRY))
}

fn under_qemu(project: &Project) -> Result<()> {
    Physics::ALL.into_iter().try_for_each(|physics| {
        let mut godot = debian::arm_godot()?;
        godot.arg("--path").arg(&project.dir).env("GODOT_EDITOR_CUSTOM_FEATURES", physics.name());
        trial::play(godot, &[])
    })
}

fn under_wine(libraries: &[PathBuf]) -> Result<()> {
    let wine = process::find_on_path("wine").context("install Wine, which the check for Windows needs")?;
    let scratch = files::scratch()?;
    let (loader, prefix) = (scratch.path().join("load.exe"), scratch.path().join("wine"));
    compile("load.c", "x86_64-windows-gnu", &[], &loader)?;
    compile(
        "random.c",
        "x86_64-windows-gnu",
        &["-shared", "-ladvapi32"],
        &scratch.path().join("bcryptprimitives.dll"),
    )?;
    let variables =
        [("WINEPREFIX", prefix.as_path()), ("WINEPATH", scratch.path()), ("WINEDEBUG", Path::new("-all"))];
    for library in libraries {
        process::run(Command::new(&wine).envs(variables).arg(&loader).arg(library).arg(ENTRY))?;
    }
    let mut cargo = System::Windows.cargo("test", Profile::Dev)?;
    cargo.envs(variables).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", wine);
    process::run(cargo.args(["--quiet", "--tests", "-pleash-core", "-pleash-world", "-pleash-format"]))
}

fn as_universal(library: &Path) -> Result<()> {
    let read = |program, options: &[&str]| {
        process::stdout(Command::new(Tool::Llvm.program(program)?).args(options).arg(library))
    };
    for processor in ["arm64", "x86_64"] {
        let processor = format!("--arch={processor}");
        let exports =
            read("llvm-nm", &[&processor, "--extern-only", "--defined-only", "--just-symbol-name"])?;
        let exports: Vec<_> = exports.lines().filter(|line| line.starts_with('_')).collect();
        ensure!(
            exports == [format!("_{ENTRY}")],
            "{} {processor} has {} exports",
            library.display(),
            exports.len()
        );
        let headers = read("llvm-objdump", &[&processor, "--macho", "--private-headers"])?;
        ensure!(headers.contains("LC_CODE_SIGNATURE"), "{} {processor} is not signed", library.display());
        let names = headers.lines().filter_map(|line| line.trim().strip_prefix("name "));
        let foreign: Vec<_> =
            names.filter(|name| !name.starts_with("@rpath/") && !name.contains("/libSystem.")).collect();
        ensure!(foreign.is_empty(), "{} needs {foreign:?}", library.display());
    }
    Ok(())
}

fn as_side_module(library: &Path) -> Result<()> {
    process::run(
        Command::new(Tool::Emscripten.program("node")?).arg(probe("side_module.js")).arg(library).arg(ENTRY),
    )
}
