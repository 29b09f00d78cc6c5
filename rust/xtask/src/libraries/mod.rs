//! The libraries that are shipped: which there are, how each is built, and what each must be like.

mod inspect;
mod recipes;
mod toolchain;

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

pub use toolchain::{Cargo, emscripten};

use crate::addon;

/// The names are those of the folders in `addons/hitcone/bin`.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    LinuxIntel,
    LinuxArm64,
    #[value(name = "windows-x86_64")]
    Windows,
    Macos,
    Web,
    WebThreads,
    AndroidArm64,
    #[value(name = "android-x86_64")]
    AndroidIntel,
    Ios,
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

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Windows => "hitcone.dll",
            Self::Macos | Self::Ios => "libhitcone.dylib",
            Self::Web | Self::WebThreads => "hitcone.wasm",
            _ => "libhitcone.so",
        }
    }

    /// Where the addon keeps this platform's library.
    pub fn library(self) -> PathBuf {
        addon::folder().join("bin").join(self.name()).join(self.file_name())
    }

    /// Builds the release library, checks it, and puts it into the addon.
    pub fn build(self) -> Result<()> {
        eprintln!("Building the library for {}", self.name());
        let library = recipes::build(self)?;
        inspect::inspect(self, &library)?;
        addon::install(&library, self)
    }
}

/// Builds every library but those whose SDK this machine lacks.
pub fn build_all() -> Result<()> {
    for platform in Platform::value_variants() {
        match recipes::missing_sdk(*platform) {
            Some(advice) => eprintln!("Leaving out {}: {advice}", platform.name()),
            None => platform.build()?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gdextension_names_every_platforms_library() {
        let manifest = std::fs::read_to_string(addon::manifest()).unwrap();
        for platform in Platform::value_variants() {
            let path = format!("= \"bin/{}/{}\"", platform.name(), platform.file_name());
            assert_eq!(manifest.matches(&path).count(), 1, "{path}");
        }
    }
}
