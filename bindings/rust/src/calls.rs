//! Calls the library, and copies its results into Rust's types.

use std::ffi::{CStr, c_char, c_void};
use std::slice;

use loopguard_sys as sys;

use crate::{Action, Error, ErrorKind, Hardened, Loop, Options, Position, Verdict};

/// Makes every loop of a WGSL shader end.
///
/// For wgpu with its counters off, the options must name [`Consumer::Wgpu`](crate::Consumer::Wgpu).
///
/// # Errors
///
/// If the shader is invalid or past a limit, or the options are bad. The shader is then not safe to
/// run without counters.
///
/// ```
/// use loopguard::{Options, Verdict};
///
/// let shader = "fn f(n: u32) { for (var i = 0u; i <= n; i++) {} }";
/// let hardened = loopguard::harden(shader, &Options::default())?;
/// assert_eq!(hardened.loops[0].verdict, Verdict::Conditional);
/// assert!(hardened.output.contains("if n < 4294967295u"));
/// # Ok::<(), loopguard::Error>(())
/// ```
pub fn harden(source: &str, options: &Options) -> Result<Hardened, Error> {
    run(sys::loopguard_harden, source, options)
}

/// Reports on the loops of a WGSL shader, in source order.
///
/// # Errors
///
/// As for [`harden`].
///
/// ```
/// let shader = "fn f() { for (var i = 0; i < 10; i += 3) {} }";
/// let loops = loopguard::analyze(shader, &Default::default())?;
/// assert_eq!(loops[0].trip_count, Some(4));
/// # Ok::<(), loopguard::Error>(())
/// ```
pub fn analyze(source: &str, options: &Options) -> Result<Vec<Loop>, Error> {
    Ok(run(sys::loopguard_analyze, source, options)?.loops)
}

type Call = unsafe extern "C" fn(
    *const c_void,
    usize,
    *const sys::loopguard_options,
) -> *mut sys::loopguard_result;

fn run(call: Call, source: &str, options: &Options) -> Result<Hardened, Error> {
    // SAFETY: the arguments outlive the call, and nothing that is copied refers to the result.
    unsafe {
        let result = call(source.as_ptr().cast(), source.len(), options.0);
        let copy = copy_result(result);
        sys::loopguard_result_destroy(result);
        copy
    }
}

unsafe fn copy_result(result: *const sys::loopguard_result) -> Result<Hardened, Error> {
    // SAFETY: the caller's result is alive. Each index is in range, as a failure has a diagnostic.
    unsafe {
        let kind = match sys::loopguard_result_status(result) {
            sys::LOOPGUARD_STATUS_OK => {
                let output = slice::from_raw_parts(
                    sys::loopguard_result_output(result).cast(),
                    sys::loopguard_result_output_size(result),
                );
                let loops = (0..sys::loopguard_result_loop_count(result))
                    .map(|index| copy_loop(sys::loopguard_result_loop(result, index)));
                let output = str::from_utf8(output).expect("WGSL is written in UTF-8");
                return Ok(Hardened { output: output.into(), loops: loops.collect() });
            }
            sys::LOOPGUARD_STATUS_REFUSED => ErrorKind::Refused,
            sys::LOOPGUARD_STATUS_BAD_OPTIONS => ErrorKind::BadOptions,
            _ => ErrorKind::Internal,
        };
        let diagnostic = sys::loopguard_result_diagnostic(result, 0);
        let line = sys::loopguard_diagnostic_line(diagnostic);
        let column = sys::loopguard_diagnostic_column(diagnostic);
        let file = copy_unless_empty(sys::loopguard_diagnostic_file(diagnostic));
        Err(Error {
            kind,
            position: (line != 0).then_some(Position { file, line, column }),
            message: copy_string(sys::loopguard_diagnostic_message(diagnostic)),
            text: copy_string(sys::loopguard_diagnostic_text(diagnostic)),
        })
    }
}

unsafe fn copy_loop(report: *const sys::loopguard_loop) -> Loop {
    // SAFETY: the caller's report is alive.
    unsafe {
        let count = |get: unsafe extern "C" fn(*const sys::loopguard_loop, *mut u64) -> bool| {
            let mut count = 0;
            get(report, &mut count).then_some(count)
        };
        let assumptions = sys::loopguard_loop_assumptions(report);
        Loop {
            function: copy_string(sys::loopguard_loop_function(report)),
            position: Position {
                file: copy_unless_empty(sys::loopguard_loop_file(report)),
                line: sys::loopguard_loop_line(report),
                column: sys::loopguard_loop_column(report),
            },
            input_line: sys::loopguard_loop_input_line(report),
            depth: sys::loopguard_loop_depth(report),
            verdict: match sys::loopguard_loop_verdict(report) {
                sys::LOOPGUARD_VERDICT_FINITE => Verdict::Finite,
                sys::LOOPGUARD_VERDICT_CONDITIONAL => Verdict::Conditional,
                _ => Verdict::Unknown,
            },
            trip_count: count(sys::loopguard_loop_trip_count),
            max_trip_count: count(sys::loopguard_loop_max_trip_count),
            assumes_signed_wrap: assumptions & sys::LOOPGUARD_ASSUMES_SIGNED_WRAP != 0,
            assumes_known_call_sites: assumptions & sys::LOOPGUARD_ASSUMES_KNOWN_CALL_SITES != 0,
            reason: copy_string(sys::loopguard_loop_reason(report)),
            action: match sys::loopguard_loop_action(report) {
                sys::LOOPGUARD_ACTION_NONE => Action::None,
                sys::LOOPGUARD_ACTION_ENTRY_CHECK => Action::EntryCheck,
                sys::LOOPGUARD_ACTION_COUNTER => Action::Counter,
                sys::LOOPGUARD_ACTION_RESPELLED => Action::Respelled,
                sys::LOOPGUARD_ACTION_CONSUMER_COUNTER => Action::ConsumerCounter,
                other => unreachable!("no option of this crate asks for action {other}"),
            },
            action_reason: copy_string(sys::loopguard_loop_action_reason(report)),
        }
    }
}

unsafe fn copy_string(text: *const c_char) -> String {
    // SAFETY: the library's strings end in a null byte.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

unsafe fn copy_unless_empty(text: *const c_char) -> Option<String> {
    // SAFETY: as for `copy_string`.
    Some(unsafe { copy_string(text) }).filter(|text| !text.is_empty())
}
