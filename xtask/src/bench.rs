//! The desktop benchmarks.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use xshell::{Shell, cmd};

use crate::host::Host;

const SCENES: [&str; 3] = ["hall", "herd", "smoke"];
const SIZE: &str = "1920x1080";
/// Instruction set and threads.
const SETTINGS: [(&str, &str); 4] = [("avx512", "1"), ("avx2", "1"), ("auto", "1"), ("auto", "2")];
const RESULTS: &str = "target/bench.json";

pub fn run(shell: &Shell, turns: u32) -> Result<()> {
    cmd!(shell, "cargo run --quiet --release --package tilebeam-benches").run()?;
    let Some(folder) = crate::corpus_scenes() else { return Ok(()) };
    let (host, mut rows) = (Host::release(shell)?, Vec::new());
    println!("\n{:8} {:8} {:>7} {:>9} {:>12} {:>6}", "scene", "simd", "threads", "best ms", "llvmpipe ms", "ratio");
    for name in SCENES {
        let scene = folder.join(format!("{name}.glb"));
        // Times on a shared machine drift, so all take turns and the best of each counts.
        let (mut ours, mut theirs) = ([f64::INFINITY; SETTINGS.len()], [f64::INFINITY; 2]);
        for _ in 0..turns {
            for (best, (simd, threads)) in ours.iter_mut().zip(SETTINGS) {
                let arguments = [
                    "bench",
                    &scene.to_string_lossy(),
                    "--size",
                    SIZE,
                    "--frames",
                    "20",
                    "--simd",
                    simd,
                    "--threads",
                    threads,
                ];
                // An instruction set that this CPU lacks is refused, and gets no row.
                *best =
                    host.report(&arguments).ok().and_then(|report| report.min_ms).map_or(*best, |time| time.min(*best));
            }
            for (best, threads) in theirs.iter_mut().zip(["0", "2"]) {
                *best = llvmpipe(shell, &scene, threads).map_or(*best, |time| time.min(*best));
            }
        }
        anyhow::ensure!(ours.iter().any(|time| time.is_finite()), "{} could not be drawn", scene.display());
        for (time, (simd, threads)) in ours.into_iter().zip(SETTINGS).filter(|(time, _)| time.is_finite()) {
            let peer = Some(theirs[usize::from(threads == "2")]).filter(|time| time.is_finite());
            let columns = peer.map_or("not installed".into(), |peer| format!("{peer:12.1} {:6.1}", peer / time));
            println!("{name:8} {simd:8} {threads:>7} {time:9.1} {columns}");
            rows.push(
                json!({ "scene": name, "simd": simd, "threads": threads, "best_ms": time, "llvmpipe_best_ms": peer }),
            );
        }
    }
    Ok(shell.write_file(RESULTS, serde_json::to_string_pretty(&rows)?)?)
}

/// Its best time. With 0 threads it draws on the caller's alone.
fn llvmpipe(shell: &Shell, scene: &Path, threads: &str) -> Option<f64> {
    let command = cmd!(shell, "python3 -B tools/mesa_ref.py {scene} {SIZE} 5").env("LP_NUM_THREADS", threads);
    command.quiet().ignore_stderr().read().ok()?.split_whitespace().next()?.parse().ok()
}
