//! Godot, Xvfb and software graphics drivers from Debian's packages, unpacked into a private folder.
//!
//! Debian's stable releases carry only Godot 3, so the packages come from a later suite on the
//! machine's own mirror. apt checks their signatures. No root is needed and the system is untouched.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::{files, process};

pub const TEMPLATE: &str = "godot-template-release";
const EDITOR: &str = "godot";
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: [&str; 8] = [
    EDITOR,
    TEMPLATE,
    // The system's OpenGL driver cannot be loaded beside the later suite's C library.
    "libgl1",
    "libglx-mesa0",
    "libgl1-mesa-dri",
    // Godot brings a Vulkan loader. The editor probes it under any renderer, and it needs a driver.
    "mesa-vulkan-drivers",
    "xvfb",
    "patchelf",
];
/// The libraries look for these on the system, where a machine with no desktop has none of them.
const DATA_VARIABLES: [(&str, &str); 4] = [
    ("VK_DRIVER_FILES", "usr/share/vulkan/icd.d/lvp_icd.json"),
    ("FONTCONFIG_PATH", "etc/fonts"),
    ("XKB_CONFIG_ROOT", KEYBOARDS),
    ("XLOCALEDIR", "usr/share/X11/locale"),
];
const KEYBOARDS: &str = "usr/share/X11/xkb";

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

pub type Variables = Vec<(&'static str, PathBuf)>;

/// What to run a Godot program with: nothing, unless it is an unpacked one. The user's own values stand.
pub fn variables_for(program: &Path) -> Result<Variables> {
    if !provides(program) {
        return Ok(Variables::new());
    }
    let root = Unpacked::get()?.root();
    let unset = DATA_VARIABLES.into_iter().filter(|(name, _)| env::var_os(name).is_none());
    Ok(unset.map(|(name, path)| (name, root.join(path))).collect())
}

/// `$GODOT` or a link on `PATH` may lead into the cache too.
fn provides(program: &Path) -> bool {
    let prefix = prefix().ok().and_then(|prefix| prefix.canonicalize().ok());
    prefix.zip(program.canonicalize().ok()).is_some_and(|(prefix, program)| program.starts_with(prefix))
}

fn prefix() -> Result<PathBuf> {
    Ok(files::cache_dir()?.join("debian-godot"))
}

/// The packages, ready to run.
pub struct Unpacked {
    prefix: PathBuf,
}

impl Unpacked {
    /// From the cache, or from the mirror if the cache holds another set of packages or none.
    pub fn get() -> Result<Self> {
        let unpacked = Self { prefix: prefix()? };
        let _lock = files::lock(&unpacked.prefix.join("lock"))?;
        let stamp = unpacked.root().join("packages.txt");
        let wanted = format!("{SUITE}: {}\n", PACKAGES.join(" "));
        if !fs::read_to_string(&stamp).is_ok_and(|held| held == wanted) {
            eprintln!("Getting Godot and Xvfb from Debian {SUITE} into {}", unpacked.prefix.display());
            unpack_packages(&unpacked.root(), &PACKAGES, None)?;
            search_path_for_xkbcomp(&unpacked.program("Xvfb"))?;
            unpacked.relocate()?;
            let programs = [TEMPLATE, EDITOR].map(|name| unpacked.program(name));
            process::run(Command::new("ln").arg("-sf").args(programs).arg(&unpacked.prefix))?;
            // Last, so that an interrupted fetch starts again.
            files::write(&stamp, wanted)?;
        }
        Ok(unpacked)
    }

    pub fn editor(&self) -> PathBuf {
        self.prefix.join(EDITOR)
    }

    /// Xvfb, set to use the unpacked keyboard compiler, keyboard layouts and OpenGL driver.
    pub fn xvfb(&self) -> Command {
        let mut xvfb = Command::new(self.program("Xvfb"));
        xvfb.arg("-xkbdir").arg(self.root().join(KEYBOARDS));
        xvfb.env("PATH", self.root().join("usr/bin")).env("LIBGL_DRIVERS_PATH", self.libraries().join("dri"));
        xvfb
    }

    fn root(&self) -> PathBuf {
        self.prefix.join("root")
    }

    fn program(&self, name: &str) -> PathBuf {
        self.root().join("usr/bin").join(name)
    }

    fn libraries(&self) -> PathBuf {
        self.root().join(format!("usr/lib/{}-linux-gnu", env::consts::ARCH))
    }

    /// Binds the programs to the unpacked loader and libraries. A wrapper script would not do: the
    /// editor starts copies of itself, and exports copy the template.
    fn relocate(&self) -> Result<()> {
        let libraries = self.libraries();
        let names = fs::read_dir(&libraries)?.map(|entry| entry.map(|entry| entry.file_name()));
        let names = names.collect::<Result<Vec<_>, _>>()?;
        let starting = |prefix: &'static str| {
            let matching = names.iter().filter(move |name| name.to_string_lossy().starts_with(prefix));
            matching.map(|name| libraries.join(name))
        };
        let loader = starting("ld-linux").next().context("the packages hold no dynamic loader")?;
        let patchelf = || {
            let mut command = Command::new(&loader);
            command.arg("--library-path").arg(&libraries).arg(self.program("patchelf"));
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
                .args([TEMPLATE, EDITOR, "Xvfb", "xkbcomp"].map(|name| self.program(name))),
        )
    }
}

fn mirror() -> Result<String> {
    let query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let sources = process::stdout(Command::new("apt-get").args(query))?;
    let mirror = sources.lines().find(|uri| uri.ends_with("/debian/"));
    Ok(mirror.context("apt's sources name no Debian mirror")?.into())
}

/// The editor for arm64, set to run under qemu.
pub fn arm_godot() -> Result<Command> {
    let prefix = files::cache_dir()?.join("debian-godot-arm64");
    let _lock = files::lock(&prefix.join("lock"))?;
    let (root, emulator) = (prefix.join("root"), prefix.join("qemu"));
    if !root.join("lib").exists() {
        eprintln!("Getting Godot for arm64 and qemu from Debian {SUITE} into {}", prefix.display());
        unpack_packages(&emulator, &["qemu-user"], None)?;
        unpack_packages(&root, &[EDITOR], Some("arm64"))?;
        process::run(Command::new("ln").args(["-s", "usr/lib"]).arg(root.join("lib")))?;
    }
    let mut qemu = Command::new(emulator.join("usr/bin/qemu-aarch64"));
    qemu.arg("-L").arg(&root).arg(root.join("usr/bin").join(EDITOR));
    Ok(qemu)
}

/// With no `architecture`, they are this machine's.
fn unpack_packages(root: &Path, packages: &[&str], architecture: Option<&str>) -> Result<()> {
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
        apt.args(
            architecture
                .iter()
                .flat_map(|name| ["", "s"].map(|plural| format!("-oAPT::Architecture{plural}={name}"))),
        );
        apt.arg(format!("-oAPT::Sandbox::User={}", user.trim()));
        process::stdout(apt.args(["-qq", "-oDebug::NoLocking=1"]).args(args))
    };
    apt(&["update", "--error-on=any"])?;
    apt(&[&["install", "--download-only", "--no-install-recommends"], packages].concat())?;

    // The suite moves on, and an older library left here could be loaded beside the new ones.
    if root.exists() {
        fs::remove_dir_all(root)?;
    }
    fs::create_dir_all(root)?;
    let archives = state.join("archives");
    for package in files::list(&archives)?.iter().filter(|file| file.ends_with(".deb")) {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(archives.join(package)).arg(root))?;
    }
    Ok(())
}

/// Xvfb cannot start without `xkbcomp`, and has no option for where that is. With the built-in
/// folder cut to an empty string, it leaves the search to the shell.
fn search_path_for_xkbcomp(xvfb: &Path) -> Result<()> {
    const FOLDER: &[u8] = b"\0/usr/bin\0";
    let mut program = files::read(xvfb)?;
    let start = program.windows(FOLDER.len()).position(|bytes| bytes == FOLDER);
    program[start.context("Xvfb does not name the folder of xkbcomp")? + 1] = 0;
    // In place, to keep it executable.
    Ok(fs::write(xvfb, program)?)
}
