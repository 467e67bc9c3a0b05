//! Tells the crate when it is built for a core without divide, count-leading-zeros or long multiply instructions.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(baseline_thumb)");
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv6m") || target.starts_with("thumbv8m.base"))
    {
        println!("cargo::rustc-cfg=baseline_thumb");
    }
}
