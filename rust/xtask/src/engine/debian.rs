//! Godot from Debian's packages, unpacked into a private folder with the libraries it needs.
//!
//! Debian's stable releases carry only Godot 3, so the packages come from a later suite on the
//! machine's own mirror. apt checks their signatures. No root is needed and the system is untouched.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

pub const TEMPLATE: &str = "godot-template-release";
const EDITOR: &str = "godot";
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// The system's OpenGL driver cannot be loaded beside the later suite's C library.
const SUPPORT_PACKAGES: [&str; 4] = ["libgl1", "libglx-mesa0", "libgl1-mesa-dri", "patchelf"];

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

pub fn editor(prefix: &Path) -> Result<PathBuf> {
    let _lock = files::lock(&prefix.join("lock"))?;
    let editor = prefix.join(EDITOR);
    if !editor.is_file() {
        eprintln!("Getting Godot from Debian {SUITE} into {}", prefix.display());
        let root = prefix.join("root");
        unpack_packages(&root)?;
        relocate(&root)?;
        // The editor comes last, since its presence says that all the rest is there.
        for program in [TEMPLATE, EDITOR] {
            let built = root.join("usr/bin").join(program);
            process::run(Command::new("ln").arg("-sf").arg(built).arg(prefix))?;
        }
    }
    Ok(editor)
}

fn mirror() -> Result<String> {
    let query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let sources = process::stdout(Command::new("apt-get").args(query))?;
    let mirror = sources.lines().find(|uri| uri.ends_with("/debian/"));
    Ok(mirror.context("apt's sources name no Debian mirror")?.into())
}

fn unpack_packages(root: &Path) -> Result<()> {
    let scratch = files::scratch()?;
    let state = scratch.path();
    for folder in ["lists/partial", "archives/partial", "no-sources"] {
        fs::create_dir_all(state.join(folder))?;
    }
    let source = format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?);
    files::write(&state.join("sources.list"), source)?;
    // With nothing recorded as installed, apt fetches every dependency down to the C library.
    files::write(&state.join("status"), "")?;

    let user = process::stdout(Command::new("id").arg("-un"))?;
    let apt = |args: &[&str]| {
        let mut apt = Command::new("apt-get");
        for (option, path) in [
            ("Etc::sourcelist", "sources.list"),
            ("Etc::sourceparts", "no-sources"),
            ("State::lists", "lists"),
            ("State::status", "status"),
            ("Cache", ""),
        ] {
            apt.arg(format!("-oDir::{option}={}", state.join(path).display()));
        }
        apt.arg(format!("-oAPT::Sandbox::User={}", user.trim()));
        process::stdout(apt.args(["-qq", "-oDebug::NoLocking=1"]).args(args))
    };
    apt(&["update", "--error-on=any"])?;
    let download = ["install", "--download-only", "--no-install-recommends", EDITOR, TEMPLATE];
    apt(&[&download[..], &SUPPORT_PACKAGES].concat())?;

    fs::create_dir_all(root)?;
    let archives = state.join("archives");
    for package in files::list(&archives)?.iter().filter(|file| file.ends_with(".deb")) {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(archives.join(package)).arg(root))?;
    }
    Ok(())
}

/// Binds the programs to the unpacked loader and libraries. A wrapper script would not do: the
/// editor starts copies of itself, and exports copy the template.
fn relocate(root: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let names = fs::read_dir(&libraries)?.map(|entry| entry.map(|entry| entry.file_name()));
    let names = names.collect::<Result<Vec<_>, _>>()?;
    let starting = |prefix: &'static str| {
        let matching = names.iter().filter(move |name| name.to_string_lossy().starts_with(prefix));
        matching.map(|name| libraries.join(name))
    };
    let loader = starting("ld-linux").next().context("the packages hold no dynamic loader")?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };

    // A library with a search path of its own ignores the program's.
    let with_own_path = starting("libpulse.so.0").chain(starting("libLLVM.so."));
    process::run(patchelf().arg("--remove-rpath").args(with_own_path))?;
    process::run(
        patchelf()
            .arg("--set-interpreter")
            .arg(&loader)
            .args(["--force-rpath", "--set-rpath"])
            .arg(format!("{0}:{0}/pulseaudio", libraries.display()))
            .args([TEMPLATE, EDITOR].map(|program| root.join("usr/bin").join(program))),
    )
}
