//! Bakes the model, and lays out the memory of the machine that runs this target.

use std::error::Error;
use std::{env, fs};

const RISC_V_REGIONS: &str = r#"
REGION_ALIAS("REGION_TEXT", FLASH); REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM); REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM); REGION_ALIAS("REGION_STACK", RAM);
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let (flash, ram, more) = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" => ("0, LENGTH = 256K", "0x20000000, LENGTH = 16K", ""),
        "thumbv7em-none-eabihf" => ("0, LENGTH = 4M", "0x20000000, LENGTH = 128K", ""),
        "thumbv8m.main-none-eabihf" => ("0x10000000, LENGTH = 4M", "0x38000000, LENGTH = 128K", ""),
        "riscv32imc-unknown-none-elf" => ("0x80000000, LENGTH = 4M", "0x80400000, LENGTH = 128K", RISC_V_REGIONS),
        other => return Err(format!("no machine for {other}: give a --target from .cargo/config.toml").into()),
    };
    let folder = env::var("OUT_DIR")?;
    let script = format!("MEMORY {{\nFLASH : ORIGIN = {flash}\nRAM : ORIGIN = {ram}\n}}\n{more}");
    fs::write(format!("{folder}/memory.x"), script + "_ram_start = ORIGIN(RAM);\n")?;
    println!("cargo::rustc-link-search={folder}");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    Ok(tilebeam_bake::Baker::new().build(option_env!("MODEL").unwrap_or("../rp2040/knot.glb"), "model")?)
}
