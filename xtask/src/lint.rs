//! Lints.

use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo clippy --locked -p tilebeam-mcu --all-features --target thumbv6m-none-eabi -- -D warnings")
        .run()?;
    cmd!(shell, "cargo doc --locked --workspace --lib --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;
    let _tools = shell.push_dir("tools");
    cmd!(shell, "ruff format --check .").run()?;
    cmd!(shell, "ruff check .").run()?;
    cmd!(shell, "mypy .").run()?;
    Ok(())
}
