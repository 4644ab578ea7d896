// The guide's examples use wgpu.
#![cfg_attr(feature = "wgpu", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "wgpu"),
    doc = "Makes every loop of a WGSL shader provably end. The `wgpu` feature adds the guide."
)]

// There is no C++ library on WebAssembly, where only the `wgpu` module exists.
#[cfg(not(target_family = "wasm"))]
mod calls;
mod error;
#[cfg(not(target_family = "wasm"))]
mod options;
mod report;
#[cfg(feature = "wgpu")]
pub mod wgpu;

pub use error::{Error, ErrorKind, Position};
pub use report::{Action, Hardened, Loop, Verdict};
#[cfg(not(target_family = "wasm"))]
pub use {
    calls::{analyze, harden},
    options::{Consumer, Options},
};
