//! What a user does with a release, and what every later release owes this one.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use duct::cmd;

use super::{Tally, docs, succeed, suites};
use crate::engine::Godot;
use crate::platforms::{OLDEST_GLIBC, Platform};
use crate::project::{self, Scratch};
use crate::{abuse, addon, package, root, tools};

pub fn run(tally: &mut Tally) {
    tally.group("promises", promises);
    tally.check("abuse/monkey", || abuse::monkey(1, 15_000).map(drop));
    tally.check("abuse/soak", || abuse::soak(120).map(drop));
    tally.check("shipping/zip", || from_zip(&package::write_zips(tempfile::tempdir()?.path())?[0]));
    tally.check("shipping/clone", from_clone);
    tally.check("shipping/core_crate", core_crate);
}

/// Each folder of `tests/fixtures` holds what users could store with one format version.
fn promises(tally: &mut Tally) -> Result<()> {
    let scratch = Scratch::new(&["tests/fixtures", "tests/projects/promises"])?;
    project::import(scratch.path())?;
    suites::count(
        tally,
        "promises",
        &Godot::headless(scratch.path()).args(["res://promises_check.tscn"]).run()?,
    );
    Ok(())
}

/// Unzips into a new project, imports it, plays the README's first example, and exports that game.
fn from_zip(zip: &Path) -> Result<()> {
    let scratch = Scratch::bare(&["tests/fixtures/1", "tests/projects/newcomer"])?;
    zip::ZipArchive::new(File::open(zip)?)?.extract(scratch.path())?;
    for file in ["LICENSE", "README.md", "icons/CombatHitbox3D.svg"] {
        ensure!(scratch.path().join("addons/hitcone").join(file).exists(), "the zip lacks {file}");
    }
    let readme = fs::read_to_string(root().join("README.md"))?;
    let example = *docs::blocks(&readme, "gdscript").first().context("the README has no example")?;
    scratch.write("main.gd", example)?;
    // Debian keeps its export template beside the editor. Elsewhere Godot finds the one that it installed.
    let template =
        Some(tools::godot()?.with_file_name("godot-template-release")).filter(|path| path.exists());
    let (platform, game) = match Platform::host()? {
        Platform::Windows => ("Windows Desktop", "game.exe"),
        Platform::Macos => ("macOS", "game.app"),
        _ => ("Linux", "game"),
    };
    let preset = fs::read_to_string(scratch.path().join("export_presets.cfg"))?.replace("Linux", platform);
    let template = template.unwrap_or_default();
    scratch.write(
        "export_presets.cfg",
        &format!("{preset}custom_template/release={:?}\n", template.display().to_string()),
    )?;
    project::import(scratch.path())?;

    let play = |godot: Godot| -> Result<Vec<String>> {
        let log = godot.args(["--fixed-fps", "60", "--quit-after", "120"]).run()?;
        log.require(&[&docs::promised_lines(example)[..], &["Épée", "burn", "hitbox:swing:2"]].concat())?;
        Ok(log.lines.into_iter().filter(|line| line.starts_with("Has ")).collect())
    };
    let (before, folder) = (play(Godot::headless(scratch.path()))?, tempfile::tempdir()?);
    let game = folder.path().join(game);
    Godot::headless(scratch.path())
        .args(["--export-release", "Game"])
        .args([&game])
        .run()?
        .require_clean()?;
    drop(scratch);
    let program = if game.is_dir() { game.join("Contents/MacOS/Newcomer") } else { game };
    ensure!(play(Godot::game(&program))? == before, "the export has other data than the project");
    Ok(())
}

/// The last commit, cloned and packaged. The place is fixed so that Cargo's work is kept.
fn from_clone() -> Result<()> {
    let (clone, target) = (tools::cache()?.join("clone"), addon::target_folder().join("clone"));
    if clone.exists() {
        fs::remove_dir_all(&clone)?;
    }
    succeed(cmd!("git", "clone", "--quiet", format!("file://{}", root().display()), &clone))?;
    succeed(cmd!(env!("CARGO"), "xtask", "package").dir(&clone).env("CARGO_TARGET_DIR", target))?;
    if cfg!(target_os = "linux") {
        let host = Platform::host()?;
        let library = clone.join("addons/hitcone/bin").join(host.folder()).join(host.library());
        let needs = succeed(cmd!("readelf", "--version-info", library))?;
        let minor = |version: &str| version.split(['.', ' ', ')', '\n']).nth(1)?.parse::<u32>().ok();
        let newest = needs.split("GLIBC_").skip(1).filter_map(minor).max();
        ensure!(newest.is_some() && newest <= minor(OLDEST_GLIBC), "the library needs glibc 2.{newest:?}");
    }
    from_zip(&clone.join("dist/hitcone.zip"))
}

fn core_crate() -> Result<()> {
    succeed(cmd!(env!("CARGO"), "package", "--allow-dirty", "--package", "hitcone-core"))?;
    let output =
        succeed(cmd!(env!("CARGO"), "run", "--quiet", "--package", "hitcone-core", "--example", "server"))?;
    ensure!(
        output.contains("sword struck goblin") && output.contains("rewound shot hits goblin"),
        "{output}"
    );
    Ok(())
}
