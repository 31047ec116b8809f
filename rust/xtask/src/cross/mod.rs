//! Builds the libraries of every desktop system and the web on one Linux machine.

pub mod checks;
mod standard_library;
mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::addon::{self, Addon, Help, Profile};
use crate::platform::Platform;
use crate::{files, process};
use tools::Tool;

const WINDOWS: &str = "x86_64-pc-windows-gnu";
const WEB: &str = "wasm32-unknown-emscripten";
const LINUX: [&str; 2] = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"];
const MACOS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];
const OLDEST_GLIBC: &str = "2.28";
const MACOS_FLAGS: &str = "-Clinker=rust-lld -Clink-arg=-adhoc_codesign -Clink-arg=-install_name \
                           -Clink-arg=@rpath/libleash.dylib";
/// A side module takes the C library from the engine, and cannot unwind through it.
const WEB_FLAGS: &str =
    "-Clink-arg=-sSIDE_MODULE=2 -Cpanic=abort -Zdefault-visibility=hidden -Zlink-native-libraries=no";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum System {
    Windows,
    Web,
    Linux,
    LinuxArm,
    Macos,
}

impl System {
    pub const ALL: [Self; 5] = [Self::Windows, Self::Web, Self::Linux, Self::LinuxArm, Self::Macos];

    fn triples(self) -> &'static [&'static str] {
        match self {
            Self::Windows => &[WINDOWS],
            Self::Web => &[WEB],
            Self::Linux => &LINUX[..1],
            Self::LinuxArm => &LINUX[1..],
            Self::Macos => &MACOS,
        }
    }

    fn platform(self) -> Platform<'static> {
        Platform::of_triple(self.triples()[0]).expect("Leash ships for these")
    }

    /// Cargo, set to `build` or `test` for this system, with all that it needs fetched.
    fn cargo(self, action: &str, profile: Profile) -> Result<Command> {
        let mut cargo = process::cargo();
        let mut suffix = String::new();
        match self {
            Self::Web => {
                Tool::Emscripten.put_on_path(&mut cargo)?;
                cargo
                    .env("CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_RUSTFLAGS", WEB_FLAGS)
                    .args(["rustc", "--lib"]);
            }
            Self::Macos => {
                // Outside rustup's wrappers, the program that strips does not find its own library.
                cargo
                    .env("SDKROOT", macos_sdk()?)
                    .env("LD_LIBRARY_PATH", standard_library::sysroot()?.join("lib"));
                for triple in MACOS {
                    let triple = triple.to_uppercase().replace('-', "_");
                    cargo.env(format!("CARGO_TARGET_{triple}_RUSTFLAGS"), MACOS_FLAGS);
                }
                cargo.arg(action);
            }
            Self::Windows | Self::Linux | Self::LinuxArm => {
                cargo = Command::new(Tool::Zig.program("cargo-zigbuild")?);
                Tool::Zig.put_on_path(cargo.current_dir(files::root()))?;
                cargo.arg(if action == "build" { "zigbuild" } else { action });
                if self != Self::Windows {
                    suffix = format!(".{OLDEST_GLIBC}");
                }
            }
        }
        cargo.args(["--profile", profile.name()]).arg("--target-dir").arg(files::target_dir());
        cargo.args(self.triples().iter().map(|triple| format!("--target={triple}{suffix}")));
        standard_library::provide(&mut cargo, self.triples())?;
        Ok(cargo)
    }

    /// Its libraries, by the name that they ship under.
    pub fn libraries(self, profile: Profile) -> Result<Addon> {
        addon::name_libraries(self.platform(), Help::InEditor, |features| {
            let mut cargo = self.cargo("build", profile)?;
            cargo.args(["--package", "leash-godot"]).args(features);
            if self == Self::Web {
                // From -O2 on, the link runs wasm-opt, and conda-forge's is too old for its Emscripten.
                cargo.args(["--", "-Clink-arg=-O1"]);
            }
            process::run(&mut cargo)?;
            let outputs = self.triples().iter().map(|triple| addon::cargo_output(Some(triple), profile));
            match &outputs.collect::<Result<Vec<_>>>()?[..] {
                [library] => files::read(library),
                halves => join(halves),
            }
        })
    }
}

/// The addon with the libraries of all five.
pub fn build_all(profile: Profile) -> Result<Addon> {
    ensure!(cfg!(target_os = "linux"), "every system's libraries can be built only on Linux");
    // A missing tool is named before any of the long builds.
    [Tool::Zig, Tool::Llvm, Tool::Emscripten].into_iter().try_for_each(|tool| tool.get().map(drop))?;
    let libraries = System::ALL.into_iter().map(|system| system.libraries(profile));
    addon::assemble(libraries.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Type-checks the addon for every other target, which needs no linker. Its own folder lets it run beside a build.
pub fn check_targets() -> Result<()> {
    // The web goes alone: one call gives all its targets the same features, and the web has no threads.
    for triples in [&[WINDOWS, LINUX[1], MACOS[0], MACOS[1]][..], &[WEB]] {
        let mut cargo = process::cargo();
        cargo
            .args(["check", "--locked", "--package=leash-godot", "--target-dir"])
            .arg(files::target_dir().join("check"))
            .args(triples.iter().map(|triple| format!("--target={triple}")));
        standard_library::provide(&mut cargo, triples)?;
        process::run(&mut cargo)?;
    }
    Ok(())
}

fn join(halves: &[PathBuf]) -> Result<Vec<u8>> {
    let scratch = files::scratch()?;
    let joined = scratch.path().join("universal");
    process::run(
        Command::new(Tool::Llvm.program("llvm-lipo")?)
            .arg("-create")
            .args(halves)
            .arg("-output")
            .arg(&joined),
    )?;
    files::read(&joined)
}

/// The linker needs only the list of libSystem's symbols, which Zig carries. Apple's SDK is not used.
fn macos_sdk() -> Result<PathBuf> {
    let find = "import ziglang; print(ziglang.__path__[0])";
    let zig = process::stdout(Command::new(Tool::Zig.program("python3")?).args(["-c", find]))?;
    let (darwin, sdk) = (Path::new(zig.trim()).join("lib/libc/darwin"), tools::cache()?.join("macos-sdk"));
    for name in ["System", "c", "m", "iconv"] {
        files::copy(&darwin.join("libSystem.tbd"), &sdk.join(format!("usr/lib/lib{name}.tbd")))?;
    }
    files::copy(&darwin.join("SDKSettings.json"), &sdk.join("SDKSettings.json"))?;
    Ok(sdk)
}
