//! One piece of a linker's command line, in rustc's terms.

/// A library to link.
#[derive(Debug, PartialEq)]
pub struct LinkItem<'a> {
    /// `static`, `dylib` or `framework`.
    pub kind: &'static str,
    pub name: &'a str,
    /// Where it lies, unless the linker knows. A relative path starts from the build folder.
    pub folder: Option<&'a str>,
}

impl<'a> LinkItem<'a> {
    /// The libraries that a fragment names. Those of Windows itself all come in one.
    pub fn all_in(fragment: &'a str) -> Vec<Self> {
        let is_one = fragment.starts_with('"') || fragment.starts_with("-framework");
        fragment.split(|each| each == ' ' && !is_one).filter_map(Self::parse).collect()
    }

    /// Gives nothing for a flag that names no library.
    fn parse(fragment: &'a str) -> Option<Self> {
        let fragment = fragment.trim_matches('"');
        let system = |kind, name| Some(Self { kind, name, folder: None });
        if let Some(name) = fragment.strip_prefix("-l") {
            return system("dylib", name);
        }
        if let Some(flag) = fragment.strip_prefix('-') {
            let name = flag.trim_start_matches("Wl,-").strip_prefix("framework")?;
            return system("framework", name.trim_start_matches([' ', ',']));
        }
        let (folder, file) = fragment.rsplit_once(['/', '\\']).unzip();
        let (stem, suffix) = file.unwrap_or(fragment).split_once('.')?;
        // MSVC's archives and import libraries look alike, and `dylib` hands on either.
        let name = if suffix == "lib" { stem } else { stem.strip_prefix("lib")? };
        Some(Self { kind: if suffix == "a" { "static" } else { "dylib" }, name, folder })
    }
}
