//! Godot projects: the rooms' own, and throwaway ones that hold a copy of the addon.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::engine::{Godot, Log};
use crate::libraries::Platform;
use crate::{addon, root, tools};

pub const JOLT: &str = "[physics]\n3d/physics_engine=\"Jolt Physics\"";

type Maker<'a, T> = Box<dyn FnOnce() -> Result<T> + Send + 'a>;

/// A project or a game that several checks use. The first to need it makes it, and the others wait.
pub struct Shared<'a, T>(LazyLock<Result<T>, Maker<'a, T>>);

impl<'a, T> Shared<'a, T> {
    pub fn new(make: impl FnOnce() -> Result<T> + Send + 'a) -> Self {
        Self(LazyLock::new(Box::new(make)))
    }

    pub fn get(&self) -> Result<&T> {
        self.0.as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

/// A copy of the rooms and the tests that uses Jolt Physics.
pub fn rooms_on_jolt() -> Result<Scratch> {
    let scratch = Scratch::new(&["godot_project"])?;
    copy_folder(&root().join("tests"), &scratch.path().join("tests"))?;
    scratch.add_settings(JOLT)?;
    import(scratch.path())?;
    Ok(scratch)
}

/// `godot_project`, with its links made and its files imported.
pub fn rooms() -> Result<PathBuf> {
    let project = root().join("godot_project");
    for name in ["addons", "tests"] {
        if !project.join(name).exists() {
            link(name, &project.join(name))?;
        }
    }
    import(&project)?;
    Ok(project)
}

#[cfg(unix)]
fn link(name: &str, at: &Path) -> Result<()> {
    Ok(std::os::unix::fs::symlink(Path::new("..").join(name), at)?)
}

/// A junction, because a symbolic link needs administrator's rights.
#[cfg(windows)]
fn link(name: &str, at: &Path) -> Result<()> {
    duct::cmd!("cmd", "/C", "mklink", "/J", at, root().join(name)).stdout_null().run()?;
    Ok(())
}

pub fn import(project: &Path) -> Result<()> {
    try_import(project)?.require_clean()
}

pub fn try_import(project: &Path) -> Result<Log> {
    let mut log = Godot::headless(project).args(["--import"]).run()?;
    // Godot 4.4 logs this for each model, as it tries to draw a preview with no screen.
    if tools::godot_version()?.starts_with("4.4") {
        log.lines.retain(|line| !line.contains("Parameter \"t\" is null"));
    }
    Ok(log)
}

/// The files below `folder` with one of these endings, in a fixed order. Links and caches are passed over.
pub fn files(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let is_ours = |entry: &walkdir::DirEntry| {
        !["target", "dist", ".godot", ".git"].iter().any(|name| entry.file_name() == *name)
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_ours).flatten();
    let paths = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    paths.filter(|path| endings.iter().any(|ending| path.to_string_lossy().ends_with(ending))).collect()
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    copy_files(files(from, &[""]).into_iter(), from, to)
}

fn copy_files(files: impl Iterator<Item = PathBuf>, from: &Path, to: &Path) -> Result<()> {
    for file in files {
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(file, copy)?;
    }
    Ok(())
}

/// A project outside the checkout, deleted when dropped.
pub struct Scratch(TempDir);

impl Scratch {
    /// A copy of these folders of the checkout, each laid over the one before, with no addon.
    pub fn bare(layers: &[&str]) -> Result<Self> {
        let scratch = Self(tempfile::Builder::new().prefix("hitcone-").tempdir()?);
        scratch.write(
            "project.godot",
            "config_version=5\n\n[rendering]\n\nrenderer/rendering_method=\"gl_compatibility\"\n",
        )?;
        for layer in layers {
            copy_folder(&root().join(layer), scratch.path())?;
        }
        Ok(scratch)
    }

    /// The same with the addon unzipped into it, as a user installs it.
    pub fn from_zip(zip: &Path, layers: &[&str]) -> Result<Self> {
        let scratch = Self::bare(layers)?;
        zip::ZipArchive::new(fs::File::open(zip)?)?.extract(scratch.path())?;
        Ok(scratch)
    }

    /// The same with the addon for this machine, and the scripts that the tests share, copied in.
    pub fn new(layers: &[&str]) -> Result<Self> {
        let scratch = Self::bare(layers)?;
        let (bin, own_library) = (addon::folder().join("bin"), Platform::host()?.library());
        let is_needed = |file: &PathBuf| !file.starts_with(&bin) || *file == own_library;
        let addon_files = files(&addon::folder(), &[""]).into_iter().filter(is_needed);
        copy_files(addon_files, root(), scratch.path())?;
        scratch.add_test_scripts()?;
        Ok(scratch)
    }

    pub fn add_test_scripts(&self) -> Result<()> {
        for shared in ["tests/support", "godot_project/common"] {
            copy_folder(
                &root().join(shared),
                &self.path().join(shared.trim_start_matches("godot_project/")),
            )?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.path().join(name), text)?)
    }

    pub fn add_settings(&self, settings: &str) -> Result<()> {
        let before = fs::read_to_string(self.path().join("project.godot"))?;
        self.write("project.godot", &format!("{before}\n{settings}\n"))
    }
}
