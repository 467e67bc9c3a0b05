//! Firmware in QEMU.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::baseline::{self, Figures, Table};
use crate::host::Host;

#[derive(Clone, Copy)]
struct Chip {
    name: &'static str,
    target: &'static str,
    machine: &'static str,
}

const CHIPS: [Chip; 2] = [
    Chip { name: "m4", target: "thumbv7em-none-eabihf", machine: "mps2-an386" },
    Chip { name: "m0", target: "thumbv6m-none-eabi", machine: "mps2-an385" },
];

/// The firmware's binaries.
#[derive(Clone, Copy, PartialEq)]
enum Program {
    Scene,
    Animated,
    Demo,
}

pub const SCENES: [&str; 5] = ["crate", "room", "spot-gouraud", "spot-textured", "spot-zoom"];
const FOLDER: &str = "benches/firmware";
const QUICKSTART: &str = "asset-baker/quickstart";
/// Seconds into an animated model's first clip.
const TIME: &str = "0.3";
const DEVICE: [&str; 4] = ["--format", "rgb565", "--size", "320x240"];
const MOST_RAM: u64 = 36 * 1024;

pub fn check(shell: &Shell, record: bool) -> Result<()> {
    let (host, mut table) = (Host::as_tested(shell)?, Table::new());
    let _products = crate::share_firmware_builds(shell);
    let own = (Program::Animated, shell.current_dir().join(QUICKSTART).join("arm.glb"));
    let corpus = crate::corpus_scenes()
        .into_iter()
        .flat_map(|folder| SCENES.map(|name| (Program::Scene, folder.join(format!("{name}.glb")))));
    println!("{:24} {:>16} {:>8} {:>8}", "", "modelled cycles", "RAM", "code");
    for (program, scene) in corpus.chain([own]) {
        let picture = shell.current_dir().join("target/firmware-frame.png");
        let render = ["render", &scene.to_string_lossy(), "-o", &picture.to_string_lossy()];
        let pose: &[&str] = if program == Program::Animated { &["--time", TIME] } else { &[] };
        let expected = host.report(&[&render[..], &DEVICE, pose].concat())?.crc32;
        for chip in CHIPS {
            let name = format!("{} {}", scene.file_stem().unwrap_or_default().display(), chip.name);
            let figures = chip.measure(shell, program, &scene, &expected).context(name.clone())?;
            println!("{name:24} {:16} {:8} {:8}", figures.cycles, figures.ram, figures.code);
            ensure!(program != Program::Scene || figures.ram <= MOST_RAM, "{name} takes over {MOST_RAM} bytes of RAM");
            table.insert(name, figures);
        }
    }
    if record { baseline::record(shell, table) } else { baseline::compare(shell, &table) }?;
    demos(shell, &host)?;
    quickstart(shell)?;

    let (_folder, target) = (shell.push_dir(FOLDER), CHIPS[0].target);
    cmd!(shell, "cargo fmt --check").run()?;
    cmd!(shell, "cargo clippy --release --target {target} -- -D warnings").run()?;
    Ok(())
}

/// Prints and returns the figures of each scene on each chip.
pub fn measure_scenes(shell: &Shell, host: &Host, scenes: &[PathBuf]) -> Result<Table> {
    let (_products, mut table) = (crate::share_firmware_builds(shell), Table::new());
    println!("\n| Scene | Chip | Modelled cycles | RAM | Code |\n|---|---|--:|--:|--:|");
    for scene in scenes {
        let expected = host.report(&[&["bench", &scene.to_string_lossy(), "--frames", "1"], &DEVICE[..]].concat())?;
        for chip in CHIPS {
            let (name, figures) = (
                scene.file_stem().unwrap_or_default().display(),
                chip.measure(shell, Program::Scene, scene, &expected.crc32)?,
            );
            println!("| {name:13} | {} | {:8} | {} | {} |", chip.name, figures.cycles, figures.ram, figures.code);
            table.insert(format!("{name} {}", chip.name), figures);
        }
    }
    Ok(table)
}

/// The manual's crate, which is outside the workspace, prints a picture.
fn quickstart(shell: &Shell) -> Result<()> {
    let _folder = shell.push_dir(QUICKSTART);
    cmd!(shell, "cargo fmt --check").run()?;
    let _clippy = crate::lint_while_building(shell);
    // Unoptimised and with a named target, the baker is the one that the firmware has built already.
    let _baker = shell.push_env("CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_OPT_LEVEL", "0");
    let picture = cmd!(shell, "cargo run --quiet --release --target host-tuple").read()?;
    ensure!(picture.contains(['.', '+', '#']), "{QUICKSTART} printed an empty picture");
    Ok(())
}

/// Every demo gives the host's CRC.
fn demos(shell: &Shell, host: &Host) -> Result<()> {
    let log = CHIPS[0].run(shell, &CHIPS[0].build(shell, Program::Demo, None)?)?;
    for line in log.lines() {
        let name = field(line, "demo")?;
        let (logged, expected) =
            (field(line, "crc32")?, host.report(&[&["demo", name, "--time", "1"], &DEVICE[..]].concat())?.crc32);
        ensure!(logged == expected, "demo {name} has the CRC {logged} in firmware, and {expected} on the host");
    }
    ensure!(!log.is_empty(), "the demo firmware logged nothing");
    println!("{} demos have the host's CRC", log.lines().count());
    Ok(())
}

/// The value of `name=value` in a log.
pub fn field<'a>(log: &'a str, name: &str) -> Result<&'a str> {
    let value = log.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    value.with_context(|| format!("the firmware logged no {name}: {log}"))
}

impl Chip {
    fn build(self, shell: &Shell, program: Program, scene: Option<&Path>) -> Result<PathBuf> {
        let (_folder, target) = (shell.push_dir(FOLDER), self.target);
        let binary = match program {
            Program::Scene => "scene",
            Program::Animated => "animated",
            Program::Demo => "demo",
        };
        let build = cmd!(shell, "cargo build --quiet --release --bin {binary} --target {target}").env("TIME", TIME);
        build.envs(scene.map(|scene| ("SCENE", scene))).quiet().run()?;
        Ok(PathBuf::from(shell.var("CARGO_TARGET_DIR")?).join(format!("{target}/release/{binary}")))
    }

    fn run(self, shell: &Shell, elf: &Path) -> Result<String> {
        let machine = self.machine;
        Ok(cmd!(shell, "timeout 300 {FOLDER}/run {machine} {elf}").quiet().read()?)
    }

    fn measure(self, shell: &Shell, program: Program, scene: &Path, expected: &str) -> Result<Figures> {
        let (elf, name) = (self.build(shell, program, Some(scene))?, self.name);
        let log = self.run(shell, &elf)?;
        ensure!(field(&log, "crc32")? == expected, "the host's CRC is {expected}, but the firmware logged {log}");

        let sizes = cmd!(shell, "arm-none-eabi-size {elf}").quiet().read()?;
        let sizes: Vec<u64> = sizes.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let [text, data, bss] = *sizes.first_chunk().context("arm-none-eabi-size printed no sizes")?;
        let counts = cmd!(shell, "python3 tools/mcu_cycles.py {name} {elf} --top 0").quiet().read()?;
        Ok(Figures {
            cycles: counts.split_whitespace().last().unwrap_or_default().parse()?,
            ram: data + bss + field(&log, "stack")?.parse::<u64>()?,
            code: text - field(&log, "asset")?.parse::<u64>()?,
        })
    }
}
