//! Compilers and linkers for other platforms, fetched into the cache when they are first needed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use duct::cmd;

use super::Platform;
use crate::{root, tools};

/// The web build uses unstable flags, which come and go between versions of Rust.
const CROSS_RUST: &str = "1.94.0";
const EMSCRIPTEN: &str = "4.0.9";
/// The targets whose standard library is taken from conda-forge. For others it is built from source.
const CONDA_TARGETS: [&str; 4] =
    ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "x86_64-apple-darwin", "aarch64-apple-darwin"];

/// A Cargo command for one platform, with the tools and flags that it needs.
pub struct Cargo {
    program: PathBuf,
    /// Folders that go before the others on the PATH.
    tool_folders: Vec<PathBuf>,
    /// Cargo's name for the target, with the oldest glibc where Zig links.
    pub target: String,
    arguments: Vec<String>,
    environment: Vec<(String, OsString)>,
    uses_zig: bool,
}

impl Cargo {
    /// This machine's own platform is built with the Rust at hand, and any other with the pinned one.
    /// `triples` are the targets that `target` is made of.
    pub fn new(platform: Platform, target: &str, triples: &[&str]) -> Result<Self> {
        let own = PathBuf::from(env!("CARGO"));
        let is_at_hand =
            platform == Platform::host()? && triples.iter().all(|triple| has_standard_library(&own, triple));
        let program = if is_at_hand { own } else { cross_cargo(triples)? };
        let mut cargo = Self {
            tool_folders: program.parent().map(Path::to_owned).into_iter().collect(),
            program,
            target: target.to_owned(),
            arguments: Vec::new(),
            environment: Vec::new(),
            uses_zig: false,
        };
        if !is_at_hand {
            // Only some targets need this, but they all share their macros, which Cargo would build anew,
            // with all that uses them, each time that it changed.
            cargo = cargo.env("RUSTC_BOOTSTRAP", "1");
        }
        if platform == Platform::Macos && cfg!(target_os = "linux") {
            // rustc strips these with `rust-objcopy`, which finds its LLVM only by a path that rustup's proxy sets.
            let libraries = cargo.program.with_file_name("../lib");
            cargo = cargo.env("LD_LIBRARY_PATH", libraries);
        }
        if triples.iter().all(|triple| has_standard_library(&cargo.program, triple)) {
            Ok(cargo)
        } else {
            Ok(cargo.building_std("std,panic_unwind"))
        }
    }

    /// Compiles these crates of the standard library from source, with our flags.
    pub fn building_std(mut self, crates: &str) -> Self {
        self.arguments.retain(|argument| !argument.starts_with("-Zbuild-std"));
        self.arguments.push(format!("-Zbuild-std={crates}"));
        self.env("RUSTC_BOOTSTRAP", "1")
    }

    /// Zig links against an old glibc, and against macOS's system library with no SDK.
    pub fn linking_with_zig(self) -> Result<Self> {
        let python = tools::python_tool("package-requirements.txt", "python")?;
        Ok(Self { uses_zig: true, ..self.env("CARGO_ZIGBUILD_PYTHON_PATH", python) })
    }

    pub fn with_tools_in(mut self, folder: Option<PathBuf>) -> Self {
        self.tool_folders.extend(folder);
        self
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.to_owned(), value.into()));
        self
    }

    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.arguments.extend(arguments.iter().map(|argument| argument.to_string()));
        self
    }

    /// Adds to the flags of `.cargo/config.toml`, which `$RUSTFLAGS` would replace.
    pub fn rustflags(self, flags: &[&str]) -> Self {
        self.args(&["--config", &format!("target.'cfg(all())'.rustflags={flags:?}")])
    }

    /// Sets the target's `linker` or `runner`.
    pub fn target_setting(self, setting: &str, value: impl Into<OsString>) -> Self {
        let name = format!("CARGO_TARGET_{}_{setting}", self.triple()).replace('-', "_").to_uppercase();
        self.env(&name, value)
    }

    /// The name of the target's folder under Cargo's own.
    pub fn triple(&self) -> &str {
        self.target.split('.').next().unwrap_or_default()
    }

    /// `action` is `build` or `test`.
    pub fn command(&self, action: &str) -> Result<duct::Expression> {
        let (program, action) = if self.uses_zig {
            let zigbuild = tools::python_tool("package-requirements.txt", "cargo-zigbuild")?;
            (zigbuild, if action == "build" { "zigbuild" } else { action })
        } else {
            (self.program.clone(), action)
        };
        let arguments = [action, "--target", &self.target].map(String::from).into_iter();
        let mut command = cmd(program, arguments.chain(self.arguments.clone()))
            .env("PATH", tools::path_with(&self.tool_folders)?)
            .env("CARGO", &self.program)
            .dir(root());
        for (name, value) in &self.environment {
            command = command.env(name, value);
        }
        Ok(command)
    }
}

fn has_standard_library(cargo: &Path, triple: &str) -> bool {
    let folder = cmd!(cargo.with_file_name("rustc"), "--print", "target-libdir", "--target", triple).read();
    folder.is_ok_and(|folder| Path::new(&folder).exists())
}

/// The pinned Cargo: rustup's, or where rustup cannot fetch it, conda-forge's copy of the same build.
fn cross_cargo(triples: &[&str]) -> Result<PathBuf> {
    let name = format!("rust-{CROSS_RUST}");
    if !is_in_cache(&name)? {
        let options = ["--no-self-update", "--profile", "minimal", "--component", "rust-src", "--target"];
        let targets = triples.join(",");
        let install = [&["toolchain", "install", CROSS_RUST], &options[..], &[&targets]].concat();
        if cmd("rustup", install).stdout_to_stderr().run().is_ok() {
            return Ok(cmd!("rustup", "which", "--toolchain", CROSS_RUST, "cargo").read()?.into());
        }
    }
    let mut packages =
        vec!["--no-deps".into(), format!("rust={CROSS_RUST}"), format!("rust-src={CROSS_RUST}")];
    packages.extend(CONDA_TARGETS.map(|triple| format!("rust-std-{triple}={CROSS_RUST}")));
    let programs =
        from_conda(&name, &packages).with_context(|| format!("rustup cannot fetch Rust {CROSS_RUST}"))?;
    Ok(programs.join("cargo"))
}

/// The folder of Emscripten's programs, unless they are on the PATH already.
pub fn emscripten() -> Result<Option<PathBuf>> {
    if which::which("emcc").is_ok() {
        return Ok(None);
    }
    let packages = [format!("emscripten={EMSCRIPTEN}"), "python=3.12".into()];
    from_conda(&format!("emscripten-{EMSCRIPTEN}"), &packages).context("emcc is not on the PATH").map(Some)
}

fn is_in_cache(name: &str) -> Result<bool> {
    Ok(tools::cache()?.join(name).join("complete").exists())
}

/// The folder of programs of a cached environment that holds these conda-forge packages.
fn from_conda(name: &str, packages: &[String]) -> Result<PathBuf> {
    let home = tools::cache()?.join(name);
    if !is_in_cache(name)? {
        let micromamba =
            which::which("micromamba").context("install micromamba, which can fetch it instead")?;
        eprintln!("Installing {name} into {}", home.display());
        if home.exists() {
            fs::remove_dir_all(&home)?;
        }
        let options =
            ["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"].map(OsString::from);
        let arguments =
            options.into_iter().chain([home.clone().into()]).chain(packages.iter().map(Into::into));
        cmd(micromamba, arguments).stdout_to_stderr().run()?;
        fs::write(home.join("complete"), "")?;
    }
    Ok(home.join("bin"))
}
