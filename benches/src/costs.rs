//! What each feature costs, and how time and memory grow with the load. All on one thread.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tilebeam_benches::{Case, Load, Scene, cases};
use tilebeam_core::{Command, CompactRenderer, Full, FullRenderer, Rgb565, Rgba8, Samples, Simd, Target, TexelFormat};

const TURNS: usize = 7;
const LARGE: Target = Target::new(1920, 1080).with_tiles(128, 64);
const SMALL: Target = Target::new(320, 240);
const BIN_BYTES: usize = 256 << 20;

/// Prints the tables, and returns their figures.
pub fn measure() -> Result<Value> {
    Ok(json!({ "simd": Simd::best().name(), "features": features()?, "scaling": scaling()? }))
}

/// Keeps in `best` the fewest milliseconds that a frame has taken.
fn timed<T>(best: &mut f64, frame: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), frame());
    *best = best.min(start.elapsed().as_secs_f64() * 1e3);
    result
}

fn features() -> Result<Vec<Value>> {
    let most = |target: Target| target.with_samples(Samples::Four).with_stencil(true);
    let mut full_memory = vec![0; FullRenderer::memory_words(most(LARGE), BIN_BYTES)];
    let mut compact_memory = vec![0; CompactRenderer::<Rgb565>::memory_words(most(SMALL), 64 << 10)];
    let (mut full, mut compact) =
        (FullRenderer::new(&mut full_memory), CompactRenderer::<Rgb565>::new(&mut compact_memory));
    let (mut wide, mut narrow) = (vec![Rgba8::BLACK; LARGE.area().area()], vec![Rgb565::BLACK; SMALL.area().area()]);

    let mut runs = Vec::new();
    for (name, case) in cases() {
        let scenes = [Scene::new(case, TexelFormat::Rgba8)?, Scene::new(case, TexelFormat::Rgb565)?];
        runs.push((name, scenes, [f64::INFINITY; 2]));
    }
    for _ in 0..TURNS {
        for (_, scenes, best) in &mut runs {
            timed(&mut best[0], || scenes[0].draw(&mut full, LARGE, &mut wide))?;
            timed(&mut best[1], || scenes[1].draw(&mut compact, SMALL, &mut narrow))?;
        }
    }
    println!("Best of {TURNS} turns: Full at 1920x1080 with {}, and Compact at 320x240.\n", Simd::best().name());
    println!("| {:26} | Full, ms | times | Compact, ms | times |\n|---|--:|--:|--:|--:|", "");
    let (plain, mut rows) = (runs[0].2, Vec::new());
    for (name, _, [full, compact]) in runs {
        println!("| {name:26} | {full:8.1} | {:5.1} | {compact:11.1} | {:5.1} |", full / plain[0], compact / plain[1]);
        rows.push(json!({ "case": name, "full_ms": full, "compact_ms": compact }));
    }
    Ok(rows)
}

fn scaling() -> Result<Vec<Value>> {
    let steps = [
        ("Triangles, from 250,000", [(Load::Rings(100), LARGE), (Load::Rings(316), LARGE)]),
        (
            "Pixels, from 1920x1080",
            [LARGE, Target::new(6072, 3415).with_tiles(128, 64)].map(|to| (Load::Rings(32), to)),
        ),
        ("Draws, from 10,000", [(Load::Draws(10_000), LARGE), (Load::Draws(100_000), LARGE)]),
    ];
    println!(
        "\n| {:26} | Full, ms | then | times | MB | then | times |\n|---|--:|--:|--:|--:|--:|--:|",
        "Ten times the"
    );
    let mut rows = Vec::new();
    for (name, sizes) in steps {
        let largest = sizes[1].1;
        let mut memory = vec![0; FullRenderer::memory_words(largest, BIN_BYTES)];
        let (mut renderer, mut pixels) = (FullRenderer::new(&mut memory), vec![Rgba8::BLACK; largest.area().area()]);
        let [first, second] = sizes.map(|(load, _)| Scene::new(Case::of(load), TexelFormat::Rgba8));
        let (scenes, mut ms, mut mb) = ([first?, second?], [f64::INFINITY; 2], [0.0; 2]);
        for size in (0..2).cycle().take(2 * TURNS) {
            let (scene, target) = (&scenes[size], sizes[size].1);
            let work = timed(&mut ms[size], || scene.draw(&mut renderer, target, &mut pixels))?;
            ensure!(work.cache_misses == 0, "{name}: the bins are too small");
            let own = 4 * FullRenderer::memory_words(target, work.cache_bytes as usize);
            mb[size] = (own + scene.command_count() * size_of::<Command<Full>>()) as f64 / 1e6;
        }
        let columns = [ms, mb].map(|[first, then]| format!("{first:8.1} | {then:5.1} | {:4.1}", then / first));
        println!("| {name:26} | {} |", columns.join(" | "));
        rows.push(json!({ "ten_times": name, "ms": ms, "megabytes": mb }));
    }
    Ok(rows)
}
