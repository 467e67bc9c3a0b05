//! `--help` and the shells' completions.

use crate::{printed, tilebeam};

fn subcommands() -> Vec<String> {
    let help = printed(&mut tilebeam("--help"));
    let lines = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    lines.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").map(Into::into).collect()
}

#[test]
fn every_subcommand_has_examples_that_parse() {
    assert!(subcommands().len() >= 7);
    for name in subcommands() {
        let help = printed(&mut tilebeam(&format!("{name} --help")));
        let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  tilebeam ")).collect();
        assert!(examples.iter().any(|example| example.starts_with(&name)), "{help}");
        for example in examples {
            // Words are parsed in order, so a bad one is refused before the help is printed.
            printed(tilebeam(example.split('>').next().unwrap()).arg("--help"));
        }
    }
}

#[test]
fn completions_know_the_subcommands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = printed(&mut tilebeam(&format!("completions {shell}")));
        assert!(subcommands().iter().all(|name| script.contains(name)) && script.contains("spi-mhz"), "{shell}");
    }
}
