//! `cargo xtask package`: the two zips that users install.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use duct::cmd;
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::platforms::Platform;
use crate::{addon, project, root};

pub fn run(prebuilt: bool) -> Result<()> {
    if !prebuilt {
        Platform::host()?.build()?;
    }
    ensure!(addon::folder().join("bin").exists(), "no library has been built into the addon");
    let debug_builds = project::files(&addon::folder(), &[addon::DEBUG_MARK]);
    ensure!(debug_builds.is_empty(), "the addon holds the tests' debug library: run `cargo xtask build`");
    addon::add_texts()?;
    fs::write(addon::folder().join("THIRD-PARTY.txt"), notices()?)?;
    write_zips(&root().join("dist"))?.iter().for_each(|zip| println!("{}", zip.display()));
    Ok(())
}

/// The licence of each crate that is linked into the library.
fn notices() -> Result<String> {
    let cargo = |arguments: &str| cmd(env!("CARGO"), arguments.split(' ')).dir(root()).read();
    let linked = cargo("tree --package hitcone --edges normal,no-proc-macro --target all --prefix none")?;
    let metadata: Value = serde_json::from_str(&cargo("metadata --format-version 1")?)?;
    let mut notices = String::new();
    for package in
        metadata["packages"].as_array().into_iter().flatten().filter(|package| !package["source"].is_null())
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        if linked.lines().any(|line| line.starts_with(&title)) {
            notices +=
                &format!("==== {title}, under {}. Source: {}\n\n", field("license"), field("repository"));
            let is_licence = |file: &PathBuf| {
                file.file_name()
                    .is_some_and(|name| name.to_string_lossy().to_uppercase().starts_with("LICEN"))
            };
            for file in project::files(&Path::new(field("manifest_path")).with_file_name(""), &[""])
                .into_iter()
                .filter(is_licence)
            {
                notices += &(fs::read_to_string(file)? + "\n");
            }
        }
    }
    Ok(notices)
}

/// Zips whatever libraries have been built into the addon, for one platform or for all.
pub fn write_zips(folder: &Path) -> Result<[PathBuf; 2]> {
    let godot = write_zip(folder.join("hitcone.zip"), root(), project::files(&addon::folder(), &[""]))?;
    Ok([godot, write_blender_zip(folder)?])
}

pub fn write_blender_zip(folder: &Path) -> Result<PathBuf> {
    let source = root().join("tools/blender");
    let files = [project::files(&source, &[".py", ".toml"]), vec![root().join("LICENSE")]].concat();
    write_zip(folder.join("hitcone-blender.zip"), &source, files)
}

/// A file that is not below `base` goes to the top of the archive.
fn write_zip(path: PathBuf, base: &Path, files: Vec<PathBuf>) -> Result<PathBuf> {
    fs::create_dir_all(path.parent().unwrap_or(base))?;
    let mut zip = ZipWriter::new(File::create(&path)?);
    for file in files {
        let name = file.strip_prefix(base).unwrap_or(Path::new(file.file_name().unwrap_or_default()));
        zip.start_file_from_path(name, SimpleFileOptions::default())?;
        zip.write_all(&fs::read(&file)?)?;
    }
    zip.finish()?;
    Ok(path)
}
