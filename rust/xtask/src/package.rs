//! `cargo xtask package`: the two zips that users install.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::platforms::Platform;
use crate::{addon, project, root};

pub fn run(prebuilt: bool) -> Result<()> {
    if !prebuilt {
        Platform::host()?.build()?;
    }
    ensure!(addon::folder().join("bin").exists(), "no library has been built into the addon");
    addon::add_texts()?;
    write_zips(&root().join("dist"))?.iter().for_each(|zip| println!("{}", zip.display()));
    Ok(())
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
