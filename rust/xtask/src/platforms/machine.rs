//! How a game for each platform is exported and run on this Linux machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::templates::template;
use crate::engine::Godot;
use crate::export::{Mode, Preset, template_beside};
use crate::libraries::Platform;
use crate::{root, tools};

const QEMU: &str = "qemu-aarch64-static";

pub struct Machine {
    pub platform: Platform,
    pub debug: Preset,
    /// The same as `debug` where we build the template ourselves.
    pub release: Preset,
    /// What the template has of the things that a suite may need.
    pub abilities: &'static [&'static str],
    /// The words that go before a program's path to run it.
    runner: Vec<OsString>,
}

impl Machine {
    /// Fetches or builds all that the platform needs.
    pub fn set_up(platform: Platform) -> Result<Self> {
        let of_debian = |editor: &Path, runner| {
            let preset = |mode| Preset::new(platform, mode, Some(template_beside(editor, mode)));
            let abilities = &["threads", "jolt", "enet", "physics_2d"];
            Self { platform, debug: preset(Mode::Debug), release: preset(Mode::Release), abilities, runner }
        };
        let of_our_own = |abilities, runner| {
            let preset = Preset::new(platform, Mode::Debug, Some(template(platform)?));
            Ok(Self { platform, debug: preset.clone(), release: preset, abilities, runner })
        };
        match platform {
            Platform::LinuxArm64 => {
                tools::install(&["qemu-user-static"])?;
                let editor = tools::from_debian("godot-from-debian", "godot-arm64", &["arm64"])?;
                let system: PathBuf = editor.ancestors().nth(3).into_iter().collect();
                Ok(of_debian(&editor, vec![QEMU.into(), "-L".into(), system.into()]))
            }
            Platform::Windows => of_our_own(
                &["threads", "physics_2d"],
                vec![tools::from_debian("wine-from-debian", "wine", &[])?.into()],
            ),
            Platform::Web | Platform::WebThreads => Self::browser(platform, template(platform)?),
            _ => Ok(of_debian(tools::godot()?, Vec::new())),
        }
    }

    /// `platform` is one of the two for the web, and `template` a debug template for it.
    pub fn browser(platform: Platform, template: PathBuf) -> Result<Self> {
        tools::install(&["chromium"])?;
        let python = tools::python_tool("platform-requirements.txt", "python")?;
        let abilities: &[&str] = if platform == Platform::Web { &["physics_2d"] } else { &["threads"] };
        let preset = Preset::new(platform, Mode::Debug, Some(template));
        let runner = vec![python.into(), root().join("tools/web/play.py").into()];
        Ok(Self { platform, debug: preset.clone(), release: preset, abilities, runner })
    }

    fn is_web(&self) -> bool {
        matches!(self.platform, Platform::Web | Platform::WebThreads)
    }

    /// Under qemu the software renderer is emulated too, and is too slow to be of use.
    pub fn can_draw(&self) -> bool {
        self.platform != Platform::LinuxArm64
    }

    /// The runner as one line, for Cargo and for a suite that starts other processes.
    pub fn runner(&self) -> OsString {
        self.runner.join(" ".as_ref())
    }

    /// The name by which a game knows a file of this machine.
    pub fn path_of(&self, file: &Path) -> PathBuf {
        if self.platform == Platform::Windows { format!("Z:{}", file.display()).into() } else { file.into() }
    }

    pub fn play(&self, game: &Path, drawn: bool) -> Godot {
        let path = if self.is_web() { game.with_file_name("") } else { game.to_owned() };
        let godot = Godot::command([self.runner.clone(), vec![path.into()]].concat())
            .env("HITCONE_RUNNER", self.runner());
        match drawn {
            // As it quits, Godot waits for its audio thread, and logs an error if that never started.
            false if self.platform == Platform::WebThreads => {
                godot.args(["--headless", "--audio-driver", "AudioWorklet"])
            }
            false if self.platform == Platform::LinuxArm64 => godot.args(["--headless"]).emulated(),
            false => godot.args(["--headless"]),
            true if self.is_web() => godot,
            true => godot.with_window(),
        }
    }
}
