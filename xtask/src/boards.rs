//! Firmware for real boards, and one board's app on the CPUs that only QEMU offers here.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::firmware::field;
use crate::host::Host;

const BOARDS: [&str; 4] = ["rp2040", "rp2350", "stm32f411", "esp32c3"];
const EMULATED: [&str; 3] = ["thumbv6m-none-eabi", "thumbv8m.main-none-eabihf", "riscv32imc-unknown-none-elf"];
const MODEL: &str = "boards/rp2040/knot.glb";

pub fn check(shell: &Shell) -> Result<()> {
    let host = Host::as_tested(shell)?;
    let _products = crate::share_firmware_builds(shell);
    let _clippy = crate::lint_while_building(shell);
    for board in BOARDS {
        let _folder = shell.push_dir(format!("boards/{board}"));
        cmd!(shell, "cargo fmt --check").run()?;
        cmd!(shell, "cargo build --quiet --locked --release").run()?;
    }
    for target in EMULATED {
        let folder = shell.push_dir("boards/qemu");
        cmd!(shell, "cargo fmt --check").run()?;
        let log = cmd!(shell, "timeout 900 cargo run --quiet --release --target {target}").read()?;
        drop(folder);
        let expected = host
            .report(&["bench", MODEL, "--frames", "1", "--format", "rgb565", "--size", field(&log, "size")?])?
            .crc32;
        ensure!(field(&log, "crc32")? == expected, "the host's CRC is {expected}, but {target} logged {log}");
        println!("{target}: {log}");
    }
    Ok(())
}
