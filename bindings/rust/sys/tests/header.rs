//! Each declaration says what the C header says.

use std::collections::BTreeSet;
use std::ffi::CStr;

const HEADER: &str = include_str!("../../../../include/loopguard/loopguard_c.h");
const BINDINGS: &str = include_str!("../src/lib.rs");

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<String>().replace(",)", ")").replace("r#", "")
}

fn rust_type(c: &str) -> String {
    match (c.strip_suffix('*'), c) {
        (Some(pointee), _) => match pointee.strip_prefix("const ") {
            Some(pointee) => format!("*const {}", rust_type(pointee)),
            None => format!("*mut {}", rust_type(pointee)),
        },
        (_, "uint32_t") => "u32".into(),
        (_, "uint64_t") => "u64".into(),
        (_, "size_t") => "usize".into(),
        (_, "char" | "void") => format!("c_{c}"),
        _ => c.into(),
    }
}

/// The header without its comments.
fn code() -> String {
    HEADER.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)).collect()
}

/// The Rust form of the function that a piece of C declares, if it declares one.
fn rust_function(c: &str) -> Option<String> {
    let (head, parameters) = c.strip_suffix(')')?.rsplit_once('(')?;
    let (result, name) = head.lines().last()?.trim().rsplit_once(' ')?;
    let parameters: Vec<String> = parameters
        .split(',')
        .filter_map(|each| each.trim().rsplit_once(' '))
        .map(|(c, name)| format!("{name}: {}", rust_type(c)))
        .collect();
    let result = if result == "void" { String::new() } else { format!("->{}", rust_type(result)) };
    Some(squeeze(&format!("{name}({}){result}", parameters.join(","))))
}

fn assert_within(declared: &BTreeSet<String>, header: &BTreeSet<String>) {
    assert!(!declared.is_empty());
    assert_eq!(declared.difference(header).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn functions() {
    let header: BTreeSet<_> = code().split(';').filter_map(rust_function).collect();
    let declarations = BINDINGS.split("pub fn ").skip(1);
    let declared = declarations.map(|rest| squeeze(rest.split(';').next().unwrap())).collect();
    assert_within(&declared, &header);
}

#[test]
fn constants() {
    let code = code();
    let enumerators = code.split(['{', ',', '}']).filter(|piece| piece.contains(" = "));
    let header: BTreeSet<_> = enumerators.map(squeeze).collect();
    let declared: BTreeSet<_> = BINDINGS
        .split("pub const ")
        .filter_map(|rest| {
            let (name, rest) = rest.split_once(':')?;
            let value: u32 = rest.split(['=', ';']).nth(1)?.trim().parse().ok()?;
            Some(format!("{name}={value}"))
        })
        .collect();
    assert_within(&declared, &header);
}

#[test]
fn version() {
    // SAFETY: the version is a static string.
    let library = unsafe { CStr::from_ptr(loopguard_sys::loopguard_version()) };
    assert_eq!(library.to_str(), Ok(env!("CARGO_PKG_VERSION")));
}
