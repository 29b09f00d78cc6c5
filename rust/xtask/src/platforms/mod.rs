//! `cargo xtask platforms`: the zip's libraries at work in exported games, on every platform that
//! Linux can stand in for. `cargo xtask serve` shows the rooms in a browser.

mod machine;
mod templates;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use duct::cmd;

use crate::checks::suites::{self, SuiteRun};
use crate::checks::{DEMOS, count_cargo_tests, require_picture};
use crate::export::{Mode, Preset};
use crate::libraries::Platform;
use crate::project::{self, Scratch, Shared};
use crate::tally::{Plan, Tally};
use crate::{package, rooms, root, tools};
use machine::Machine;

const RUNNABLE: [Platform; 5] =
    [Platform::LinuxArm64, Platform::Windows, Platform::Web, Platform::WebThreads, Platform::LinuxIntel];

/// The games that several checks of one platform play.
struct Games<'a> {
    machine: &'a Machine,
    /// The rooms and the suites, on Godot's own physics and on Jolt.
    tests: [Shared<'a, PathBuf>; 2],
}

fn output_folder() -> PathBuf {
    root().join("target/platforms")
}

/// A filter that starts with a platform's name and a slash sets up that platform alone.
pub fn run(filter: &str) -> Result<()> {
    ensure!(tools::is_debian() && Platform::host()? == Platform::LinuxIntel, "this needs Debian on x86_64");
    let named = RUNNABLE.into_iter().find(|platform| filter.starts_with(&format!("{}/", platform.name())));
    let chosen = named.map_or(RUNNABLE.to_vec(), |platform| vec![platform]);
    // The editor that exports needs this machine's library. Building a library also inspects it.
    Platform::LinuxIntel.build()?;
    if named.is_none() {
        Platform::Macos.build()?;
    }
    let mut machines = Vec::new();
    for platform in chosen {
        platform.build()?;
        machines.push(Machine::set_up(platform)?);
    }
    let [zip, _] = &package::write_zips(&output_folder())?;
    let games: Vec<_> = machines.iter().map(|machine| Games::new(machine, zip)).collect();
    let mut plan = Plan::new(filter);
    for games in &games {
        add_checks(&mut plan, games, zip)?;
    }
    println!("Screenshots go to {}", output_folder().display());
    plan.run()
}

/// Plays a game on a web library that has been built, in a template from elsewhere, such as an official one.
pub fn try_web(platform: Platform, template: &Path) -> Result<()> {
    ensure!(matches!(platform, Platform::Web | Platform::WebThreads), "the platform must be a web one");
    let machine = Machine::browser(platform, fs::canonicalize(template)?)?;
    let [zip, _] = package::write_zips(&output_folder())?;
    original_game(&machine, &zip)
}

impl<'a> Games<'a> {
    fn new(machine: &'a Machine, zip: &'a Path) -> Self {
        let export = move |name: &str, settings: &str| {
            let scratch = Scratch::from_zip(zip, &["godot_project"])?;
            project::copy_folder(&root().join("tests"), &scratch.path().join("tests"))?;
            scratch.add_settings("[application]\nrun/main_scene=\"res://tests/support/launcher.tscn\"")?;
            scratch.add_settings(settings)?;
            project::import(scratch.path())?;
            let preset = Preset { include_filter: "*.ron", ..machine.debug.clone() };
            preset.export(scratch.path(), &output_folder().join(machine.platform.name()).join(name))
        };
        let tests = [("tests", ""), ("tests-jolt", project::JOLT)];
        Self { machine, tests: tests.map(|(name, settings)| Shared::new(move || export(name, settings))) }
    }
}

fn add_checks<'a>(plan: &mut Plan<'a>, games: &'a Games, zip: &'a Path) -> Result<()> {
    let machine = games.machine;
    let name = |check: &str| format!("{}/{check}", machine.platform.name());
    // The two web libraries differ only in the extension.
    if machine.platform != Platform::WebThreads {
        let label = name("core");
        plan.group(&name("core"), move |tally| core_tests(tally, &label, machine));
    }
    plan.check(&name("original_game"), move || original_game(machine, zip));
    // The editor that exports cannot do without this machine's own library.
    if machine.platform != Platform::LinuxIntel {
        plan.check(&name("export_without_its_library_fails"), move || broken_export(machine, zip));
    }
    for mut run in SuiteRun::all()? {
        run.label = name(&run.label);
        if !run.keep_wanted(plan) {
            continue;
        }
        if let Some(lack) = run.needs.iter().find(|need| !machine.abilities.contains(&need.as_str())) {
            println!("skip  {}: the template has no {lack}", run.label);
        } else if run.is_drawn() && !machine.can_draw() {
            println!("skip  {}: nothing is drawn there", run.label);
        } else {
            plan.job(&run.label.clone(), move |tally| {
                let game = games.tests[usize::from(run.is_on_jolt())].get()?;
                let godot = machine.play(game, run.is_drawn()).args(run.pace());
                let log =
                    godot.args(["--", &format!("--scene={}", run.scene)]).args(run.arguments()).run()?;
                suites::count(tally, &run.label, &log);
                Ok(())
            });
        }
    }
    for (room, events) in DEMOS.iter().filter(|_| machine.platform == Platform::Web) {
        plan.check(&name(&format!("rooms/{room}")), move || {
            let picture = picture_path(machine, room)?;
            let arguments = ["--fixed-fps", "60", "--", "--demo", &format!("--scene={}", rooms::scene(room))];
            let godot = machine.play(games.tests[0].get()?, true).args(arguments).with_screenshot(&picture);
            godot.run()?.require(&[events, &["Demo over"][..]].concat())?;
            require_picture(&picture)
        });
    }
    Ok(())
}

/// Among these is the long fight that is pinned to one hash. The web's run in Node, on Chromium's own V8.
fn core_tests(tally: &Tally, label: &str, machine: &Machine) -> Result<()> {
    let arguments = ["--package", "hitcone-core", "--profile", "ship-tests", "--tests", "--no-fail-fast"];
    let mut cargo = machine.platform.cargo()?.args(&arguments);
    if machine.platform == Platform::Web {
        let flags = ["-Clink-args=-sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -O1"];
        cargo = cargo.rustflags(&flags).target_setting("runner", "node");
    } else if machine.platform != Platform::LinuxIntel {
        cargo = cargo.target_setting("runner", machine.runner());
    }
    count_cargo_tests(tally, label, cargo.command("test")?)
}

fn picture_path(machine: &Machine, name: &str) -> Result<PathBuf> {
    let path = output_folder().join(format!("{}-{name}.png", machine.platform.name()));
    if path.exists() {
        fs::remove_file(&path)?;
    }
    Ok(path)
}

fn original_game_from(zip: &Path) -> Result<Scratch> {
    let scratch = Scratch::from_zip(zip, &["tests/projects/original_game"])?;
    fs::copy(root().join("tests/support/scripted_enemy.gd"), scratch.path().join("enemy.gd"))?;
    project::import(scratch.path())?;
    Ok(scratch)
}

fn original_game(machine: &Machine, zip: &Path) -> Result<()> {
    let (scratch, folder) = (original_game_from(zip)?, tempfile::tempdir()?);
    let (game, picture) =
        (machine.release.export(scratch.path(), folder.path())?, picture_path(machine, "original_game")?);
    let godot = machine.play(&game, machine.can_draw()).args(["--fixed-fps", "60", "--"]);
    if !machine.can_draw() {
        return godot.run()?.require(&["The game runs"]);
    }
    godot.with_screenshot(&machine.path_of(&picture)).run()?.require(&["Picture taken", "The game runs"])?;
    ensure!(picture.exists(), "no screenshot was saved");
    Ok(())
}

/// `cargo xtask test` tries the same with a pack, which needs no template.
fn broken_export(machine: &Machine, zip: &Path) -> Result<()> {
    let (scratch, folder) = (original_game_from(zip)?, tempfile::tempdir()?);
    fs::remove_dir_all(scratch.path().join("addons/hitcone/bin").join(machine.platform.name()))?;
    machine
        .release
        .try_export(scratch.path(), folder.path())?
        .require_failure("Hitcone: there is no library for")
}

pub fn serve(port: u16) -> Result<()> {
    Platform::host()?.build()?;
    Platform::Web.build()?;
    let [zip, _] = package::write_zips(&output_folder())?;
    let (scratch, folder) = (Scratch::from_zip(&zip, &["godot_project"])?, output_folder().join("rooms"));
    project::import(scratch.path())?;
    let template = templates::template(Platform::Web)?;
    Preset::new(Platform::Web, Mode::Debug, Some(template)).export(scratch.path(), &folder)?;
    let python = tools::python_tool("platform-requirements.txt", "python")?;
    cmd!(python, root().join("tools/web/serve.py"), folder, port.to_string()).run()?;
    Ok(())
}
