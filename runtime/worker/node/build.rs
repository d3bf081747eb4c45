fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // QuickJS keeps a script's calls on this stack.
        println!("cargo:rustc-link-arg=-zstack-size=8388608");
        // Leads to `clock.rs`.
        println!("cargo:rustc-link-arg=--wrap=localtime_r");
    }
}
