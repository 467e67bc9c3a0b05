//! The guard that every Rust sample in the manual is compiled.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// A page is compiled if a crate includes it as documentation. A block marked `rs` is a copy of a file that is built.
pub fn check(shell: &Shell) -> Result<()> {
    let included = cmd!(shell, "git grep -h '^#.doc = include_str' -- '*.rs'").quiet().read()?;
    for page in cmd!(shell, "git grep -l '^```rust' -- '*.md'").quiet().read()?.lines() {
        ensure!(included.contains(&format!("/{page}\"")), "{page} has Rust samples, and no crate includes it");
    }
    let ignored = cmd!(shell, "git grep -nE '```[a-z_,]*ignore' -- '*.md' '*.rs'").quiet().ignore_status().read()?;
    ensure!(ignored.is_empty(), "these samples are not compiled:\n{ignored}");
    Ok(())
}
