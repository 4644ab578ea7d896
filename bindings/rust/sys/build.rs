//! Builds the C++ library with CMake, and tells rustc what to link.

use std::collections::HashSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

#[path = "build/link_item.rs"]
mod link_item;
use link_item::LinkItem;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The folder through which CMake describes a build, once asked by a file in `query`.
const FILE_API: &str = ".cmake/api/v1";

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={error}");
    }
}

fn build() -> Result<()> {
    let here = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = here.ancestors().nth(3).filter(|root| root.join("include/loopguard").is_dir());
    let root = root.ok_or("loopguard-sys builds only inside loopguard's repository")?;
    println!("cargo::rerun-if-changed=CMakeLists.txt");
    for part in ["CMakeLists.txt", "cmake", "include", "src"] {
        println!("cargo::rerun-if-changed={}", root.join(part).display());
    }
    println!("cargo::rerun-if-env-changed=CMAKE_PREFIX_PATH");
    println!("cargo::metadata=include={}", root.join("include").display());

    require_cmake()?;

    let folder = Path::new(&env::var("OUT_DIR")?).join("build");
    fs::create_dir_all(folder.join(FILE_API).join("query"))?;
    fs::write(folder.join(FILE_API).join("query/codemodel-v2"), "")?;
    cmake::Config::new(&here)
        // In every profile: the library's budget of stack is that of an optimised build, and Rust
        // never links MSVC's debug runtime.
        .profile("Release")
        .define("VENDORED", if cfg!(feature = "vendored") { "ON" } else { "OFF" })
        .build_target("probe")
        .build();

    let mut said = HashSet::new();
    for item in link_fragments(&folder)?.iter().flat_map(|each| LinkItem::all_in(each)) {
        let search = item.folder.map(|at| format!("search=native={}", folder.join(at).display()));
        for line in search.into_iter().chain([format!("lib={}={}", item.kind, item.name)]) {
            if said.insert(line.clone()) {
                println!("cargo::rustc-link-{line}");
            }
        }
    }
    Ok(())
}

/// A missing compiler has been named by now, by the build script of `link-cplusplus`.
fn require_cmake() -> Result<()> {
    println!("cargo::rerun-if-env-changed=CMAKE");
    let cmake = env::var("CMAKE").unwrap_or("cmake".into());
    let advice =
        |error| format!("loopguard needs CMake: install it, or set CMAKE (`{cmake}`: {error})");
    Command::new(&cmake).arg("--version").output().map_err(advice)?;
    Ok(())
}

/// The libraries on the probe's link line, as CMake spells them.
fn link_fragments(folder: &Path) -> Result<Vec<String>> {
    for entry in fs::read_dir(folder.join(FILE_API).join("reply"))? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with("target-probe-Release-") {
            let target: Value = serde_json::from_slice(&fs::read(entry.path())?)?;
            let fragments = target["link"]["commandFragments"].as_array().into_iter().flatten();
            let libraries = fragments.filter(|each| each["role"] == "libraries");
            return Ok(libraries
                .filter_map(|each| Some(each["fragment"].as_str()?.into()))
                .collect());
        }
    }
    Err("CMake did not describe its build; loopguard needs CMake 3.21 or later".into())
}
