//! Runs Godot and judges what it printed. Its exit code alone says little.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::tools;

/// A test announces each error that it provokes with this, and a part of the error's text.
const EXPECT: &str = "EXPECT ";
/// What a virtual screen, few cores, or running as root, make Godot say about the machine, and where it says it.
const ABOUT_THE_MACHINE: [&str; 6] = [
    "Could not set V-Sync mode",
    "as `root`/superuser",
    "XOpenIM failed",
    "drivers/vulkan/",
    "Failed to load cached shader",
    // With --fixed-fps, ticks can outrun the threads that clear Jolt's jobs away. It then waits for them.
    "Jolt Physics job system exceeded the maximum number of jobs",
];

/// Godot without threads leaks its own worker pool's tasks, and says so as it quits.
const ENGINE_LEAK: &str = "at exit in PagedAllocator: N16WorkerThreadPool";

/// A suite whose script does not compile never quits.
const BROKEN_SUITE: &str = "_suite.gd\" with error";

const PATIENCE: Duration = Duration::from_secs(1200);

pub struct Godot {
    /// The words that start it. If there are none, it is the editor's own program.
    program: Vec<OsString>,
    arguments: Vec<OsString>,
    environment: Vec<(&'static str, OsString)>,
    needs_screen: bool,
    echo: bool,
    /// A run that takes longer is taken to hang, and is ended.
    patience: Duration,
}

impl Godot {
    /// An exported game, after the words of whatever runs it.
    pub fn command(program: Vec<OsString>) -> Self {
        Self {
            program,
            arguments: Vec::new(),
            environment: Vec::new(),
            needs_screen: false,
            echo: false,
            patience: PATIENCE,
        }
    }

    pub fn headless(project: &Path) -> Self {
        Self::command(Vec::new()).args(["--headless", "--path"]).args([project])
    }

    pub fn drawing(project: &Path) -> Self {
        Self::command(Vec::new()).with_window().args(["--path"]).args([project])
    }

    /// On the display, or else under Xvfb.
    pub fn with_window(self) -> Self {
        Self { needs_screen: true, ..self.args(["--audio-driver", "Dummy"]) }
    }

    /// Asks a room or a test game to save a frame. It must come after `--`.
    pub fn with_screenshot(self, file: &Path) -> Self {
        self.args([format!("--screenshot={}", file.display())])
    }

    pub fn args<T: Into<OsString>>(mut self, more: impl IntoIterator<Item = T>) -> Self {
        self.arguments.extend(more.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    /// With the editor's settings as they come, whatever this account has made of them.
    pub fn with_settings_in(self, folder: &Path) -> Self {
        self.env("XDG_CONFIG_HOME", folder).env("APPDATA", folder)
    }

    /// For an emulated processor, on which a suite takes up to thirty times as long.
    pub fn emulated(self) -> Self {
        Self { patience: 3 * PATIENCE, ..self }
    }

    /// Shows the output as it comes.
    pub fn echoing(self) -> Self {
        Self { echo: true, ..self }
    }

    pub fn run(self) -> Result<Log> {
        let mut words: Vec<OsString> = if self.needs_screen {
            tools::screen()?.iter().map(OsString::from).collect()
        } else {
            Vec::new()
        };
        // Ending the virtual screen's wrapper would leave a hung Godot running.
        if !words.is_empty() {
            words.extend([
                "timeout".into(),
                "--foreground".into(),
                self.patience.as_secs().to_string().into(),
            ]);
        }
        if self.program.is_empty() {
            words.push(tools::godot()?.into());
        }
        words.extend(self.program);
        words.extend(self.arguments);
        let (mut command, own_data) = (duct::cmd(&words[0], &words[1..]), tempfile::tempdir()?);
        // Two games that draw at once would otherwise read each other's half-written shader caches. Programs
        // that share a Wine also share the display of the first of them, which may have none.
        if self.needs_screen {
            command = command.env("XDG_DATA_HOME", own_data.path()).env("HITCONE_WINE_HOME", own_data.path());
        }
        let command =
            self.environment.iter().fold(command, |command, (name, value)| command.env(name, value));
        let process = command.stdin_null().stderr_to_stdout().unchecked().reader()?;
        let mut log = Log::default();
        thread::scope(|scope| {
            let (done, wait) = mpsc::channel::<()>();
            let watched = &process;
            scope.spawn(move || {
                if wait.recv_timeout(self.patience) == Err(mpsc::RecvTimeoutError::Timeout) {
                    _ = watched.kill();
                }
            });
            for line in BufReader::new(&process).split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line).trim_end().to_owned();
                if self.echo {
                    println!("{line}");
                }
                if line.contains(BROKEN_SUITE) {
                    _ = process.kill();
                }
                log.lines.push(line);
            }
            drop(done);
        });
        log.exit = process
            .try_wait()?
            .map(|output| output.status)
            .filter(|status| !status.success())
            .map(|status| status.to_string());
        Ok(log)
    }
}

#[derive(Default)]
pub struct Log {
    pub lines: Vec<String>,
    /// How the process ended, if badly.
    pub exit: Option<String>,
}

/// Unannounced errors, warnings and panics among `lines`, and announced ones that never came.
pub fn faults(lines: &[String]) -> Vec<String> {
    let (mut expected, mut faults) = (Vec::new(), Vec::new());
    for (place, line) in lines.iter().enumerate() {
        if let Some(text) = line.strip_prefix(EXPECT) {
            expected.push(text);
        } else if ["ERROR:", "WARNING:", "panicked"].iter().any(|mark| line.contains(mark))
            && !line.contains(ENGINE_LEAK)
            && !lines[place..].iter().take(2).enumerate().any(|(below, line)| {
                (below == 0 || line.starts_with(' '))
                    && ABOUT_THE_MACHINE.iter().any(|text| line.contains(text))
            })
        {
            match expected.iter().position(|text| line.contains(text) && !line.contains("panic")) {
                Some(found) => _ = expected.remove(found),
                None => {
                    let trace = lines[place + 1..].iter().take_while(|line| line.starts_with(' ')).take(6);
                    faults.push([line].into_iter().chain(trace).cloned().collect::<Vec<_>>().join("\n"));
                }
            }
        }
    }
    faults.extend(expected.iter().map(|text| format!("an expected error never came: {text}")));
    faults
}

impl Log {
    /// Announces errors on behalf of a run that cannot.
    pub fn expecting(mut self, texts: &[&str]) -> Self {
        self.lines.splice(..0, texts.iter().map(|text| format!("{EXPECT}{text}")));
        self
    }

    pub fn require_clean(&self) -> Result<()> {
        let faults = faults(&self.lines);
        ensure!(faults.is_empty(), "{}", faults[..faults.len().min(12)].join("\n"));
        ensure!(
            self.exit.is_none(),
            "Godot ended with {}:\n{}",
            self.exit.as_deref().unwrap_or_default(),
            self.tail()
        );
        Ok(())
    }

    /// Requires a clean run in which a line holds each of these texts.
    pub fn require(&self, texts: &[&str]) -> Result<()> {
        self.require_clean()?;
        for text in texts {
            ensure!(
                self.lines.iter().any(|line| line.contains(text)),
                "`{text}` was never printed:\n{}",
                self.tail()
            );
        }
        Ok(())
    }

    /// Requires a run that logged this error and ended with a code other than 0.
    pub fn require_failure(&self, error: &str) -> Result<()> {
        let is_logged = self.lines.iter().any(|line| line.contains("ERROR:") && line.contains(error));
        ensure!(is_logged, "`{error}` was never logged:\n{}", self.tail());
        ensure!(self.exit.is_some(), "it logged `{error}`, but exited with 0");
        Ok(())
    }

    pub fn tail(&self) -> String {
        self.lines[self.lines.len().saturating_sub(40)..].join("\n")
    }
}

#[cfg(test)]
mod tests {
    fn count(log: &str) -> usize {
        super::faults(&log.lines().map(str::to_owned).collect::<Vec<_>>()).len()
    }

    #[test]
    fn an_error_is_excused_once_for_each_announcement() {
        assert_eq!(count("EXPECT no shape\nERROR: Box: no shape"), 0);
        assert_eq!(count("EXPECT no shape\nERROR: Box: no shape\nERROR: Box: no shape"), 1);
        assert_eq!(count("EXPECT no shape"), 1);
        assert_eq!(count("SCRIPT ERROR: Invalid call"), 1);
        assert_eq!(count("EXPECT no shape\nERROR: [panic] no shape"), 2);
    }
}
