//! For the build script of firmware that runs in QEMU.

use std::error::Error;
use std::{env, fs};

const RISC_V_REGIONS: &str = r#"
REGION_ALIAS("REGION_TEXT", FLASH); REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM); REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM); REGION_ALIAS("REGION_STACK", RAM);
PROVIDE(_stack_end = __ebss);
"#;

/// Lays out the memory of the machine that runs this target. Armv6-M code runs on a micro:bit or an mps2 board.
pub fn link(microbit: bool) -> Result<(), Box<dyn Error>> {
    let (flash, ram, more) = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" if microbit => ("0, LENGTH = 256K", "0x20000000, LENGTH = 16K", ""),
        "thumbv6m-none-eabi" | "thumbv7em-none-eabihf" => ("0, LENGTH = 4M", "0x20000000, LENGTH = 4M", ""),
        "thumbv8m.main-none-eabihf" => ("0x10000000, LENGTH = 4M", "0x38000000, LENGTH = 2M", ""),
        "riscv32imc-unknown-none-elf" => ("0x80000000, LENGTH = 4M", "0x80400000, LENGTH = 4M", RISC_V_REGIONS),
        other => return Err(format!("no machine for {other}: give a --target from .cargo/config.toml").into()),
    };
    let folder = env::var("OUT_DIR")?;
    let script = format!("MEMORY {{\nFLASH : ORIGIN = {flash}\nRAM : ORIGIN = {ram}\n}}\n{more}");
    fs::write(format!("{folder}/memory.x"), script + "_ram_start = ORIGIN(RAM);\n")?;
    println!("cargo::rustc-link-search={folder}");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    Ok(())
}
