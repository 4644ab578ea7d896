//! Hardens the shader into `OUT_DIR`. A shader that is invalid fails the build.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use loopguard::{Consumer, Options, Verdict};

const SHADER: &str = "src/search.wgsl";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHADER}");
    let options = Options::default().consumer(Consumer::Wgpu).name(SHADER);
    let hardened = loopguard::harden(&fs::read_to_string(SHADER)?, &options)
        .inspect_err(|error| eprintln!("{error}"))?;
    for each in hardened.loops.iter().filter(|each| each.verdict == Verdict::Unknown) {
        println!(
            "cargo::warning={SHADER}:{}: needs a counter: {}",
            each.position.line, each.reason
        );
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("search.wgsl"), hardened.output)?;
    Ok(())
}
