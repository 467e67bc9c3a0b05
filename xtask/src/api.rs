//! The listing of the libraries' public API, which makes each change to it show in a diff.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const LIBRARIES: [&str; 5] = ["tilebeam-core", "tilebeam-mcu", "tilebeam-bake", "tilebeam-desktop", "tilebeam-demos"];
const FOLDER: &str = "tests/api";
/// Auto traits that are unstable, or that nobody asks of these types.
const UNLISTED_TRAITS: [&str; 6] =
    ["Freeze", "StructuralPartialEq", "UnsafeUnpin", "Unpin", "UnwindSafe", "RefUnwindSafe"];

/// Also fails at any warning from rustdoc.
pub fn check(shell: &Shell, record: bool) -> Result<()> {
    let products = shell.current_dir().join("target/lint");
    let packages = LIBRARIES.iter().flat_map(|&name| ["--package", name]);
    cmd!(shell, "cargo doc --locked --lib --no-deps --all-features {packages...}")
        .env("CARGO_TARGET_DIR", &products)
        .env("RUSTDOC", shell.current_dir().join("tools/unstable-rustdoc"))
        .env("RUSTDOCFLAGS", "-D warnings -Z unstable-options --output-format json")
        .run()?;

    let mut changes = String::new();
    for name in LIBRARIES {
        let found = list(&products.join("doc").join(name.replace('-', "_") + ".json"))?;
        let file = format!("{FOLDER}/{name}.txt");
        if record {
            shell.write_file(&file, &found)?;
        }
        changes += &differences(&shell.read_file(&file)?, &found);
    }
    ensure!(
        changes.is_empty(),
        "the public API is not what {FOLDER} lists:\n{changes}\
         A line that goes can break users. If all this is meant, run `cargo xtask api --record`"
    );
    Ok(())
}

/// One item a line. A trait's methods stand under the trait, and not again under each type that has it.
fn list(json: &Path) -> Result<String> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.context("cannot read rustdoc's JSON: xtask needs the version of public-api that suits this Rust")?;
    let items: Vec<_> = api.items().map(|item| (item, item.to_string())).collect();
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: HashSet<_> =
        items.iter().filter(|(_, line)| is_trait_impl(line)).map(|(item, _)| item.id()).collect();
    let listed = items.iter().filter(|(item, line)| {
        let repeated = item.parent_id().is_some_and(|id| trait_impls.contains(&id)) && !line.starts_with("pub type");
        !repeated && !UNLISTED_TRAITS.iter().any(|name| line.contains(&format!("::{name} for ")))
    });
    Ok(listed.map(|(_, line)| format!("{line}\n")).collect())
}

fn differences(recorded: &str, found: &str) -> String {
    let [recorded, found] = [recorded, found].map(|text| text.lines().collect::<BTreeSet<_>>());
    let gone = recorded.difference(&found).map(|line| format!("- {line}\n"));
    gone.chain(found.difference(&recorded).map(|line| format!("+ {line}\n"))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_goes_and_what_comes_is_named_and_order_is_not() {
        assert_eq!(super::differences("a\nb\nc\n", "d\nc\na\n"), "- b\n+ d\n");
    }
}
