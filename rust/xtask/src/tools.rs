//! Finds the programs that the tasks need, and fetches them where it can.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use duct::cmd;

use crate::root;

const OLDEST_GODOT: &[u32] = &[4, 4];
const GET_GODOT: &str =
    "install Godot 4.4 or later from godotengine.org, and put it on the PATH or in $GODOT";

pub fn cache() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this account has no cache folder")?.join("hitcone"))
}

/// The PATH, with these folders first.
pub fn path_with(folders: &[PathBuf]) -> Result<OsString> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(folders.iter().cloned().chain(env::split_paths(&inherited)))?)
}

pub fn is_debian() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Installs those of the Debian packages that are missing. Elsewhere the caller's own error speaks.
pub fn install(packages: &[&str]) -> Result<()> {
    static APT: Mutex<()> = Mutex::new(());
    let _one_at_a_time = APT.lock();
    let installed = |package: &&str| {
        let status = cmd!("dpkg-query", "--show", "--showformat=${db:Status-Status}", package);
        status.stderr_null().read().is_ok_and(|status| status == "installed")
    };
    let missing: Vec<_> =
        packages.iter().copied().filter(|package| is_debian() && !installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing {}", missing.join(" "));
    let elevate: &[&str] = if cmd!("id", "-u").read()? == "0" { &["env"] } else { &["sudo", "env"] };
    for action in [vec!["update"], [&["install", "-y", "--no-install-recommends"], &missing[..]].concat()] {
        let arguments =
            [&elevate[1..], &["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"], &action].concat();
        cmd(elevate[0], arguments)
            .stdout_to_stderr()
            .run()
            .with_context(|| format!("install {}", missing.join(" ")))?;
    }
    Ok(())
}

pub fn godot() -> Result<&'static Path> {
    static FOUND: OnceLock<PathBuf> = OnceLock::new();
    if let Some(found) = FOUND.get() {
        return Ok(found);
    }
    let found = find_godot()?;
    Ok(FOUND.get_or_init(|| found))
}

/// Such as `4.6.3`.
pub fn godot_version() -> Result<String> {
    Ok(version_of(godot()?).iter().map(u32::to_string).collect::<Vec<_>>().join("."))
}

/// Empty for a program that is no Godot.
fn version_of(program: &Path) -> Vec<u32> {
    let version = cmd!(program, "--version").stderr_null().read().unwrap_or_default();
    version.lines().last().unwrap_or_default().split('.').map_while(|part| part.parse().ok()).collect()
}

fn find_godot() -> Result<PathBuf> {
    let is_recent = |program: &PathBuf| version_of(program).as_slice() >= OLDEST_GODOT;
    if let Some(chosen) = env::var_os("GODOT").filter(|chosen| !chosen.is_empty()) {
        let program = which::which(&chosen).ok().filter(is_recent);
        return program.with_context(|| format!("$GODOT ({}) is not Godot 4.4 or later", chosen.display()));
    }
    if let Some(program) = ["godot", "godot4"].into_iter().flat_map(which::which).find(is_recent) {
        return Ok(program);
    }
    ensure!(is_debian(), GET_GODOT);
    from_debian("godot-from-debian", "godot", &[]).context(GET_GODOT)
}

/// Runs one of the scripts in `tools` that unpack packages into a folder of the cache, and gives the path that it prints.
pub fn from_debian(script: &str, folder: &str, arguments: &[&str]) -> Result<PathBuf> {
    install(&["patchelf", "debian-archive-keyring"])?;
    let paths = [root().join("tools").join(script), cache()?.join(folder)].map(OsString::from);
    Ok(cmd("bash", paths.into_iter().chain(arguments.iter().map(Into::into))).read()?.into())
}

pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// The words that give a program a virtual screen, where there is no real one.
pub fn screen() -> Result<&'static [&'static str]> {
    if has_display() {
        return Ok(&[]);
    }
    install(&["xvfb", "xauth"])?;
    which::which("xvfb-run").context("there is no display: install Xvfb")?;
    Ok(&["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x900x24"])
}

/// A program of the cached virtual environment that holds `tools/<requirements>`.
pub fn python_tool(requirements: &str, program: &str) -> Result<PathBuf> {
    static PIP: Mutex<()> = Mutex::new(());
    let _one_at_a_time = PIP.lock();
    let list = root().join("tools").join(requirements);
    let home = cache()?.join(list.file_stem().context("a requirements file has a name")?);
    let programs = home.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let (wanted, stamp) = (fs::read(&list)?, home.join("installed.txt"));
    if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
        eprintln!("Installing {requirements} into {}", home.display());
        let create = |python: &PathBuf| {
            cmd!(python, "-m", "venv", "--clear", &home).stdout_null().stderr_null().run().is_ok()
        };
        let created = || {
            ["python3.11", "python3", "python"]
                .into_iter()
                .flat_map(which::which)
                .any(|python| create(&python))
        };
        if !created() && (install(&["python3-venv"]).is_err() || !created()) {
            bail!("install Python 3.11 with its venv module");
        }
        cmd!(programs.join("python"), "-m", "pip", "install", "--quiet", "--requirement", &list).run()?;
        fs::write(stamp, wanted)?;
    }
    Ok(programs.join(program))
}
