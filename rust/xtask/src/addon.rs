//! Builds the library and completes `addons/hitcone`.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use duct::cmd;

use crate::root;

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// With every check of the bindings on. The tests use it.
    Debug,
    Release,
}

pub fn folder() -> PathBuf {
    root().join("addons/hitcone")
}

pub fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

pub fn build(profile: Profile) -> Result<()> {
    let (name, output) = if profile == Profile::Debug { ("dev", "debug") } else { ("release", "release") };
    cmd!(env!("CARGO"), "build", "--package", "hitcone", "--profile", name).dir(root()).run()?;
    let platform =
        if OS == "macos" { OS.to_owned() } else { format!("{OS}-{}", ARCH.replace("aarch64", "arm64")) };
    install(&target_folder().join(output).join(format!("{DLL_PREFIX}hitcone{DLL_SUFFIX}")), &platform)
}

/// Puts a built library in its place, beside the files whose home is elsewhere in the checkout.
pub fn install(library: &Path, platform: &str) -> Result<()> {
    let bin = folder().join("bin").join(platform);
    fs::create_dir_all(&bin)?;
    // A running Godot has the old file mapped, so it is replaced, never written over.
    let fresh = bin.join("fresh");
    fs::copy(library, &fresh).with_context(|| format!("copy {}", library.display()))?;
    fs::rename(fresh, bin.join(library.file_name().context("a library has a name")?))?;
    fs::copy(root().join("LICENSE"), folder().join("LICENSE"))?;
    fs::copy(root().join("rust/core/src/cone/weapons/weapons.ron"), folder().join("weapons.ron"))?;
    Ok(())
}
