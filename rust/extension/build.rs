fn main() {
    // Apple's linker would otherwise write the path of the build into the library as its name.
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libhitcone.dylib");
    }
    // Above this level Emscripten runs Binaryen's optimiser, and conda-forge pairs it with one that is too old.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "emscripten") {
        println!("cargo::rustc-link-arg-cdylib=-O1");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
