use crate::Position;

/// A shader whose loops all end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardened {
    /// Its WGSL.
    pub output: String,
    /// The loops of the input, in source order.
    pub loops: Vec<Loop>,
}

/// What is known of whether a loop ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// It ends on every execution, and needs no guard.
    Finite,
    /// It ends exactly when a test before it holds.
    Conditional,
    /// There is no proof, so it needs a counter.
    Unknown,
}

/// What hardening does to a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Nothing, and it runs without a guard.
    None,
    /// It gets one test before it.
    EntryCheck,
    /// It gets loopguard's counter.
    Counter,
    /// It is written so that the consumer proves it, and adds no counter.
    Respelled,
    /// Nothing, and the consumer adds its own counter.
    ConsumerCounter,
}

/// The report on one loop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    /// The function that holds it.
    pub function: String,
    /// Of its keyword.
    pub position: Position,
    /// The keyword's line in the text that was given, whatever a `#line` says.
    pub input_line: u32,
    /// 1 for a loop that no other loop of its function holds.
    pub depth: u32,
    /// Whether it ends.
    pub verdict: Verdict,
    /// How often it enters its continuing block, if that is always the same.
    pub trip_count: Option<u64>,
    /// How often it does so at most, if a bound is known.
    pub max_trip_count: Option<u64>,
    /// Whether the proof needs signed arithmetic to wrap.
    pub assumes_signed_wrap: bool,
    /// Whether the proof needs the shader to hold every call of the function.
    pub assumes_known_call_sites: bool,
    /// Why it has its verdict, for people. The wording may change.
    pub reason: String,
    /// What hardening does to it, under the same options.
    pub action: Action,
    /// Why, for people. It may be empty, and the wording may change.
    pub action_reason: String,
}
