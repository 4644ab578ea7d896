use std::fmt;

/// A place in the shader. Both numbers count from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The file that a `#line` names, if one is in force.
    pub file: Option<String>,
    /// The line, as any `#line` has it.
    pub line: u32,
    /// The column, in `char`s.
    pub column: u32,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader's: it is invalid, or past a limit.
    Refused,
    /// The options': no shader could succeed with them.
    BadOptions,
    /// loopguard's.
    Internal,
}

/// Why a call failed. It displays as a compiler's message, with the shader's line.
///
/// ```
/// let error = loopguard::harden("fn f() { g(); }", &Default::default()).unwrap_err();
/// assert_eq!(error.kind, loopguard::ErrorKind::Refused);
/// assert!(error.to_string().starts_with("shader:1:10: error: "));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// Where in the shader, if it is about one place.
    pub position: Option<Position>,
    /// What is wrong, without the position.
    pub message: String,
    pub(crate) text: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl std::error::Error for Error {}
