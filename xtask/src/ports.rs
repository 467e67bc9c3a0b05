//! The Full profile's back ends for other CPUs, in emulators.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::host::{AS_TESTED, build_program};

struct Port {
    simd: &'static str,
    target: &'static str,
    /// Cargo's settings for that target.
    settings: [&'static str; 2],
}

const PORTS: [Port; 2] = [
    Port {
        simd: "neon",
        target: "aarch64-unknown-linux-gnu",
        settings: ["linker='aarch64-linux-gnu-gcc'", "runner='qemu-aarch64 -L /usr/aarch64-linux-gnu'"],
    },
    Port {
        simd: "simd128",
        target: "wasm32-unknown-unknown",
        settings: ["rustflags='-C target-feature=+simd128'", "runner='node tools/run_wasm.mjs'"],
    },
];

/// Each port must choose its vector back end, and draw every benchmark case with the host's CRC.
pub fn check(shell: &Shell) -> Result<()> {
    let program = build_program(shell, &AS_TESTED, "crcs")?;
    let on_host = cmd!(shell, "{program}").quiet().read()?;
    let (host_simd, expected) = on_host.split_once('\n').context("the host printed no CRCs")?;
    for Port { simd, target, settings } in PORTS {
        let settings = settings.map(|setting| format!("--config=target.{target}.{setting}"));
        let example = ["--package", "tilebeam-benches", "--no-default-features", "--example", "crcs"];
        let printed = cmd!(shell, "cargo run --quiet {example...} --target {target} {settings...}").quiet().read()?;
        let (chosen, crcs) = printed.split_once('\n').with_context(|| format!("{target} printed no CRCs"))?;
        ensure!(chosen == simd, "{target} drew with {chosen}, not {simd}");
        ensure!(crcs == expected, "{simd} gave\n{crcs}\nbut {host_simd} gave\n{expected}");
        println!("{simd}: {} pictures have the CRC of {host_simd}", crcs.lines().count());
    }
    Ok(())
}
