//! Exports a project from the command line, as a game's build server would.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::engine::{Godot, Log};
use crate::libraries::Platform;
use crate::tools;

const GET_TEMPLATES: &str = "this Godot has no export templates. Install them with Editor > Manage Export \
    Templates, or put the Linux release template beside Godot's own program as `godot-template-release`";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Debug,
    Release,
    /// The game's data alone, which needs no template.
    Pack,
}

#[derive(Clone)]
pub struct Preset {
    pub platform: Platform,
    pub mode: Mode,
    /// Without one, Godot looks among the templates that it has installed.
    pub template: Option<PathBuf>,
    pub web_extensions: bool,
    /// Files that are no resources and must go in all the same.
    pub include_filter: &'static str,
}

impl Preset {
    pub fn new(platform: Platform, mode: Mode, template: Option<PathBuf>) -> Self {
        Self { platform, mode, template, web_extensions: true, include_filter: "" }
    }

    /// For this machine. Debian keeps its templates beside the editor.
    pub fn for_host(mode: Mode) -> Result<Self> {
        let template = template_beside(tools::godot()?, mode);
        Ok(Self::new(Platform::host()?, mode, template.exists().then_some(template)))
    }

    /// The preset's platform, and the name of the file to export to.
    fn names(&self) -> (&'static str, &'static str) {
        match self.platform {
            Platform::LinuxIntel | Platform::LinuxArm64 => ("Linux", "game"),
            Platform::Windows => ("Windows Desktop", "game.exe"),
            Platform::Macos => ("macOS", "game.app"),
            Platform::Web | Platform::WebThreads => ("Web", "index.html"),
            Platform::AndroidArm64 | Platform::AndroidIntel => ("Android", "game.apk"),
            Platform::Ios => ("iOS", "game.ipa"),
        }
    }

    fn text(&self) -> String {
        let Self { platform, web_extensions, include_filter, .. } = self;
        let template = self.template.clone().unwrap_or_default().display().to_string();
        let architecture = match platform {
            Platform::LinuxArm64 => "arm64",
            Platform::Macos => "universal",
            _ => "x86_64",
        };
        let (name, threads) = (self.names().0, *platform == Platform::WebThreads);
        format!(
            "[preset.0]\nname=\"Game\"\nplatform={name:?}\nrunnable=true\nexport_filter=\"all_resources\"\n\
             include_filter={include_filter:?}\nexclude_filter=\"\"\n\
             [preset.0.options]\ncustom_template/debug={template:?}\ncustom_template/release={template:?}\n\
             binary_format/architecture={architecture:?}\napplication/bundle_identifier=\"org.example.game\"\n\
             application/modify_resources=false\ndebug/export_console_wrapper=0\n\
             variant/extensions_support={web_extensions}\nvariant/thread_support={threads}\n"
        )
    }

    /// Exports into `folder`, and leaves judging the log to the caller.
    pub fn try_export(&self, project: &Path, folder: &Path) -> Result<Log> {
        fs::write(project.join("export_presets.cfg"), self.text())?;
        fs::create_dir_all(folder)?;
        let (flag, file) = match self.mode {
            Mode::Debug => ("--export-debug", self.names().1),
            Mode::Release => ("--export-release", self.names().1),
            Mode::Pack => ("--export-pack", "game.pck"),
        };
        let log = Godot::headless(project).args([flag, "Game"]).args([folder.join(file)]).run()?;
        if self.template.is_none() && log.lines.iter().any(|line| line.contains("No export template found")) {
            bail!(GET_TEMPLATES);
        }
        Ok(log)
    }

    /// Gives the exported game's path.
    pub fn export(&self, project: &Path, folder: &Path) -> Result<PathBuf> {
        self.try_export(project, folder)?.require_clean()?;
        Ok(folder.join(self.names().1))
    }
}

pub fn template_beside(editor: &Path, mode: Mode) -> PathBuf {
    editor.with_file_name(if mode == Mode::Debug { "godot-template-debug" } else { "godot-template-release" })
}
