//! What each feature costs a chip, in modelled cycles.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::chip::{Image, M0, M4};
use super::tables::{markdown, millions};
use crate::host::{AS_TESTED, build_program};

/// Prints a table for `docs/performance.md`, from one image for each chip. The two must draw the same pictures.
pub fn print(shell: &Shell) -> Result<()> {
    let benches = build_program(shell, &AS_TESTED, "tilebeam-benches")?;
    let _products = crate::share_firmware_builds(shell);
    let rig = shell.create_dir(super::GENERATED)?.join("rig.glb");
    cmd!(shell, "{benches} rig {rig}").quiet().run()?;

    let image = Image::new("costs").with_scene(&rig);
    let (m4_file, log) = M4.run(shell, &image)?;
    let (m0_file, m0_log) = M0.run(shell, &image)?;
    let difference = log.lines().zip(m0_log.lines()).find(|(m4, m0)| m4 != m0);
    ensure!(log == m0_log, "the M4 and the M0 draw different pictures: {difference:?}");

    // Each feature has a frame of small triangles and then one of large, and logs its name after a hash for each.
    let m4 = M4.cycles_of_each_frame(shell, &m4_file)?;
    let m0 = M0.cycles_of_each_frame(shell, &m0_file)?;
    ensure!([m4.len(), m0.len()] == [log.lines().count(); 2], "the frames that were counted are not those logged");
    let row = |(frame, line): (usize, &str)| {
        let name = line.split_once(' ').map_or(line, |(_, name)| name).to_string();
        [name].into_iter().chain([m4[frame], m4[frame + 1], m0[frame], m0[frame + 1]].map(millions)).collect()
    };
    let rows: Vec<_> = log.lines().enumerate().step_by(2).map(row).collect();
    println!(
        "Millions of modelled cycles for a frame at 320x240, with run-time pipelines. Small is a ring of 5,856 \
         triangles, and large is a room that covers each pixel once. Each row changes the bold one above it.\n"
    );
    print!("{}", markdown(&["", "M4, small", "M4, large", "M0, small", "M0, large"], &rows));
    Ok(())
}
