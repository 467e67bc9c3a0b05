//! Firmware in QEMU.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::baseline::{self, Figures, Table};
use crate::host::{AS_TESTED, Host, build_program};

#[derive(Clone, Copy)]
struct Chip {
    name: &'static str,
    target: &'static str,
}

/// Those whose cycles are modelled, and those of which only instructions are counted.
const CHIPS: [Chip; 2] =
    [Chip { name: "m4", target: "thumbv7em-none-eabihf" }, Chip { name: "m0", target: "thumbv6m-none-eabi" }];
const MORE_CHIPS: [Chip; 2] = [
    Chip { name: "m33", target: "thumbv8m.main-none-eabihf" },
    Chip { name: "rv32", target: "riscv32imc-unknown-none-elf" },
];

/// The firmware's binaries.
#[derive(Clone, Copy, PartialEq)]
enum Program {
    Scene,
    Animated,
    Demo,
    Views,
}

pub const SCENES: [&str; 5] = ["crate", "room", "spot-gouraud", "spot-textured", "spot-zoom"];
/// Made for the desktop, and slow to emulate.
const LARGE_SCENES: [&str; 3] = ["hall", "herd", "smoke"];
const FOLDER: &str = "benches/firmware";
const QUICKSTART: &str = "asset-baker/quickstart";
/// Seconds into an animated model's first clip.
const TIME: &str = "0.3";
const DEVICE: [&str; 4] = ["--format", "rgb565", "--size", "320x240"];
const MOST_RAM: u64 = 36 * 1024;
const MOST_CODE: u64 = 48 * 1024;

pub fn check(shell: &Shell, all: bool, record: bool) -> Result<()> {
    let (host, mut table) = (Host::as_tested(shell)?, Table::new());
    let benches = build_program(shell, &AS_TESTED, "tilebeam-benches")?;
    let _products = crate::share_firmware_builds(shell);
    let mut cases = vec![(Program::Animated, shell.current_dir().join(QUICKSTART).join("arm.glb"), CHIPS.to_vec())];
    if let Some(folder) = crate::corpus_scenes() {
        let case = |name, chips| (Program::Scene, folder.join(format!("{name}.glb")), chips);
        cases.extend(SCENES.map(|name| case(name, if all { [CHIPS, MORE_CHIPS].concat() } else { CHIPS.to_vec() })));
        cases.extend(LARGE_SCENES.into_iter().filter(|_| all).map(|name| case(name, CHIPS.to_vec())));
    }
    println!("{:24} {:>12} {:>16} {:>8} {:>8}", "", "instructions", "modelled cycles", "RAM", "code");
    for (program, scene, chips) in cases {
        let picture = shell.current_dir().join("target/firmware-frame.png");
        let render = ["render", &scene.to_string_lossy(), "-o", &picture.to_string_lossy()];
        let pose: &[&str] = if program == Program::Animated { &["--time", TIME] } else { &[] };
        let expected = host.report(&[&render[..], &DEVICE, pose].concat())?.crc32;
        for chip in chips {
            let name = format!("{} {}", scene.file_stem().unwrap_or_default().display(), chip.name);
            let Measured { instructions, cycles, ram, code } =
                chip.measure(shell, program, &scene, &expected).context(name.clone())?;
            let modelled = cycles.map(|cycles| cycles.to_string()).unwrap_or_default();
            println!("{name:24} {instructions:12} {modelled:>16} {ram:8} {code:8}");
            let Some(cycles) = cycles else { continue };
            if program == Program::Scene {
                ensure!(ram <= MOST_RAM, "{name} takes over {MOST_RAM} bytes of RAM");
                ensure!(code <= MOST_CODE, "{name} takes over {MOST_CODE} bytes of code");
            }
            table.insert(name, Figures { cycles, ram, code });
        }
    }
    if record { baseline::record(shell, table) } else { baseline::compare(shell, &table) }?;
    demos(shell, &host)?;
    routines(shell, &benches)?;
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
            let name = scene.file_stem().unwrap_or_default().display();
            let Measured { cycles, ram, code, .. } = chip.measure(shell, Program::Scene, scene, &expected.crc32)?;
            let figures = Figures { cycles: cycles.context("mcu_cycles.py printed no cycles")?, ram, code };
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
    let log = CHIPS[0].run(shell, Program::Demo, None)?.1;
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

/// The Cortex-M routines draw what the RV32IMC does, which has only the portable code.
fn routines(shell: &Shell, benches: &Path) -> Result<()> {
    let model = "target/medley.glb";
    cmd!(shell, "{benches} medley {model}").quiet().run()?;
    let draw = |chip: Chip| chip.run(shell, Program::Views, Some(&shell.current_dir().join(model))).map(|run| run.1);
    let portable = draw(MORE_CHIPS[1])?;
    let pictures = portable.lines().map(|line| field(line, "crc32")).collect::<Result<HashSet<_>>>()?.len();
    ensure!(pictures > 200, "the views gave only {pictures} different pictures");
    for chip in CHIPS {
        let log = draw(chip)?;
        let difference = log.lines().zip(portable.lines()).find(|(ours, expected)| ours != expected);
        ensure!(log == portable, "{} and the portable code differ: {difference:?}", chip.name);
    }
    println!("the Cortex-M routines draw {pictures} views as the portable code does");
    Ok(())
}

/// The value of `name=value` in a log.
pub fn field<'a>(log: &'a str, name: &str) -> Result<&'a str> {
    let value = log.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    value.with_context(|| format!("the firmware logged no {name}: {log}"))
}

struct Measured {
    instructions: u64,
    cycles: Option<u64>,
    ram: u64,
    code: u64,
}

impl Chip {
    /// Builds and runs a program, and returns its image and its log.
    fn run(self, shell: &Shell, program: Program, scene: Option<&Path>) -> Result<(PathBuf, String)> {
        let (_folder, target) = (shell.push_dir(FOLDER), self.target);
        let binary = match program {
            Program::Scene => "scene",
            Program::Animated => "animated",
            Program::Demo => "demo",
            Program::Views => "views",
        };
        let run = cmd!(shell, "cargo run --quiet --release --bin {binary} --target {target}").env("TIME", TIME);
        let log = run.envs(scene.map(|scene| ("SCENE", scene))).quiet().read()?;
        Ok((PathBuf::from(shell.var("CARGO_TARGET_DIR")?).join(format!("{target}/release/{binary}")), log))
    }

    fn measure(self, shell: &Shell, program: Program, scene: &Path, expected: &str) -> Result<Measured> {
        let ((elf, log), name) = (self.run(shell, program, Some(scene))?, self.name);
        ensure!(field(&log, "crc32")? == expected, "the host's CRC is {expected}, but the firmware logged {log}");

        let sizes = cmd!(shell, "arm-none-eabi-size {elf}").quiet().read()?;
        let sizes: Vec<u64> = sizes.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let [text, data, bss] = *sizes.first_chunk().context("arm-none-eabi-size printed no sizes")?;
        // `riscv-rt` makes all free RAM a section, which counts as bss.
        let sections = cmd!(shell, "arm-none-eabi-size -A {elf}").quiet().read()?;
        let free = sections.split_whitespace().skip_while(|&word| word != ".stack").nth(1).map_or(Ok(0), str::parse)?;
        let counts = cmd!(shell, "python3 tools/mcu_cycles.py {name} {elf} --top 0").quiet().read()?;
        let mut counts = counts.split_whitespace().filter_map(|word| word.parse().ok());
        Ok(Measured {
            instructions: counts.next().context("mcu_cycles.py printed no count")?,
            cycles: counts.next(),
            ram: data + bss - free + field(&log, "stack")?.parse::<u64>()?,
            code: text - field(&log, "asset")?.parse::<u64>()?,
        })
    }
}
