//! How each platform's library is built, so that it loads on old systems too.

use std::env::consts::OS;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Cargo, Platform, emscripten};
use crate::{addon, tools};

pub const OLDEST_GLIBC: u32 = 31;
pub const OLDEST_MACOS: u32 = 11;
/// The oldest that Godot 4.4 supports.
const OLDEST_ANDROID_API: u32 = 21;
const OLDEST_IOS: &str = "12.0";
const WASM: &str = "wasm32-unknown-emscripten";

/// Godot loads an extension as a side module, and its own module has no support for exceptions.
const SIDE_MODULE: [&str; 5] = [
    "-Clink-args=-sSIDE_MODULE=2",
    "-Cllvm-args=-enable-emscripten-cxx-exceptions=0",
    "-Zdefault-visibility=hidden",
    "-Zlink-native-libraries=no",
    "-Zemscripten-wasm-eh=false",
];
const WASM_THREADS: [&str; 2] = ["-Clink-args=-pthread", "-Ctarget-feature=+atomics,+bulk-memory"];

/// What to install, if this machine lacks an SDK that cannot be fetched.
pub fn missing_sdk(platform: Platform) -> Option<&'static str> {
    match platform {
        Platform::AndroidArm64 | Platform::AndroidIntel if android_ndk().is_none() => {
            Some("set ANDROID_NDK_HOME to the Android NDK")
        }
        Platform::Ios if OS != "macos" => Some("it needs Xcode, on a Mac"),
        _ => None,
    }
}

fn android_ndk() -> Option<PathBuf> {
    std::env::var_os("ANDROID_NDK_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

impl Platform {
    /// Cargo, ready to compile and link any crate for this platform.
    pub fn cargo(self) -> Result<Cargo> {
        let for_triple = |triple: &str| Cargo::new(self, triple, &[triple]);
        let for_linux = |triple: &str| {
            Cargo::new(self, &format!("{triple}.2.{OLDEST_GLIBC}"), &[triple])?.linking_with_zig()
        };
        let for_android = |triple: &str| {
            let host = OS.replace("macos", "darwin");
            let ending = if cfg!(windows) { ".cmd" } else { "" };
            let clang = format!(
                "toolchains/llvm/prebuilt/{host}-x86_64/bin/{triple}{OLDEST_ANDROID_API}-clang{ending}"
            );
            Ok(for_triple(triple)?.target_setting("linker", android_ndk().unwrap_or_default().join(clang)))
        };
        match self {
            Self::LinuxIntel => for_linux("x86_64-unknown-linux-gnu"),
            Self::LinuxArm64 => for_linux("aarch64-unknown-linux-gnu"),
            Self::Windows if cfg!(windows) => for_triple("x86_64-pc-windows-msvc"),
            Self::Windows => {
                tools::install(&["gcc-mingw-w64-x86-64-posix"])?;
                for_triple("x86_64-pc-windows-gnu")
            }
            Self::Macos => {
                Cargo::new(self, "universal2-apple-darwin", &["x86_64-apple-darwin", "aarch64-apple-darwin"])?
                    .env("MACOSX_DEPLOYMENT_TARGET", format!("{OLDEST_MACOS}.0"))
                    .linking_with_zig()
            }
            Self::Web | Self::WebThreads => Ok(for_triple(WASM)?.with_tools_in(emscripten()?)),
            Self::AndroidArm64 => for_android("aarch64-linux-android"),
            Self::AndroidIntel => for_android("x86_64-linux-android"),
            Self::Ios => Ok(for_triple("aarch64-apple-ios")?.env("IPHONEOS_DEPLOYMENT_TARGET", OLDEST_IOS)),
        }
    }
}

/// Gives the path at which Cargo left the library.
pub fn build(platform: Platform) -> Result<PathBuf> {
    if let Some(advice) = missing_sdk(platform) {
        bail!("cannot build for {}: {advice}", platform.name());
    }
    let (profile, features) = match platform {
        Platform::Web => ("web", "single-thread-web"),
        Platform::WebThreads => ("web", "threads"),
        Platform::AndroidArm64 | Platform::AndroidIntel | Platform::Ios => ("ship", "threads"),
        _ => ("ship", "threads,editor"),
    };
    let mut cargo = platform.cargo()?.args(&["--package", "hitcone", "--profile", profile]);
    cargo = cargo.args(&["--no-default-features", "--features", features]);
    if profile == "web" {
        cargo = cargo.building_std("std,panic_abort").rustflags(&SIDE_MODULE);
    }
    if platform == Platform::WebThreads {
        cargo = cargo.rustflags(&WASM_THREADS);
    }
    cargo.command("build")?.run()?;
    Ok(addon::target_folder().join(cargo.triple()).join(profile).join(platform.file_name()))
}
