//! The libraries that are shipped, each built so that it loads on old systems too.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use duct::cmd;

use crate::{addon, root, tools};

pub const OLDEST_GLIBC: &str = "2.31";
/// The oldest that Godot 4.4 supports.
const ANDROID_API: u32 = 21;

/// The names are those of the folders in `addons/hitcone/bin`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    LinuxIntel,
    LinuxArm64,
    #[value(name = "windows-x86_64")]
    Windows,
    Macos,
    AndroidArm64,
}

impl Platform {
    pub fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => Self::LinuxIntel,
            ("linux", "aarch64") => Self::LinuxArm64,
            ("windows", "x86_64") => Self::Windows,
            ("macos", _) => Self::Macos,
            _ => anyhow::bail!("Hitcone has no library for {OS} on {ARCH}"),
        })
    }

    pub fn folder(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn library(self) -> &'static str {
        match self {
            Self::Windows => "hitcone.dll",
            Self::Macos => "libhitcone.dylib",
            _ => "libhitcone.so",
        }
    }

    /// Builds the release library into the addon. Rust's library for the target must be installed.
    pub fn build(self) -> Result<()> {
        let library = match self {
            Self::LinuxIntel => self.build_with_zig("x86_64-unknown-linux-gnu")?,
            Self::LinuxArm64 => self.build_with_zig("aarch64-unknown-linux-gnu")?,
            Self::Windows => self.build_for("x86_64-pc-windows-msvc", |cargo| cargo)?,
            Self::Macos => {
                let [intel, arm] = ["x86_64-apple-darwin", "aarch64-apple-darwin"]
                    .map(|target| self.build_for(target, |cargo| cargo));
                let both = addon::target_folder().join(self.library());
                cmd!("lipo", "-create", intel?, arm?, "-output", &both).run()?;
                both
            }
            Self::AndroidArm64 => {
                let ndk = std::env::var_os("ANDROID_NDK_HOME")
                    .context("set ANDROID_NDK_HOME to the Android NDK")?;
                let (host, ending) = (OS.replace("macos", "darwin"), if cfg!(windows) { ".cmd" } else { "" });
                let linker = format!(
                    "toolchains/llvm/prebuilt/{host}-x86_64/bin/aarch64-linux-android{ANDROID_API}-clang{ending}"
                );
                self.build_for("aarch64-linux-android", |cargo| {
                    cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", PathBuf::from(ndk).join(linker))
                })?
            }
        };
        addon::install(&library, self)
    }

    fn built(self, target: &str) -> PathBuf {
        addon::target_folder().join(target).join("release").join(self.library())
    }

    fn build_for(
        self,
        target: &str,
        set_up: impl FnOnce(duct::Expression) -> duct::Expression,
    ) -> Result<PathBuf> {
        set_up(cmd!(env!("CARGO"), "build", "--release", "--package", "hitcone", "--target", target))
            .dir(root())
            .run()?;
        Ok(self.built(target))
    }

    /// Zig links against an old glibc's symbols, whatever this machine has.
    fn build_with_zig(self, target: &str) -> Result<PathBuf> {
        let tool = |program| tools::python_tool("package-requirements.txt", program);
        let versioned = format!("{target}.{OLDEST_GLIBC}");
        cmd!(tool("cargo-zigbuild")?, "zigbuild", "--release", "--package", "hitcone", "--target", versioned)
            .env("CARGO_ZIGBUILD_PYTHON_PATH", tool("python")?)
            .dir(root())
            .run()?;
        Ok(self.built(target))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gdextension_names_every_platforms_library() {
        let manifest = std::fs::read_to_string(addon::folder().join("hitcone.gdextension")).unwrap();
        for platform in Platform::value_variants() {
            let folder = platform.folder();
            let line = format!("{} = \"bin/{folder}/{}\"", folder.replace('-', "."), platform.library());
            assert!(manifest.contains(&line), "{line}");
        }
    }
}
