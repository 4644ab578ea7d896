use std::ffi::CString;
use std::fmt;

use loopguard_sys as sys;

/// The WebGPU implementation that will compile the output. A verdict is only as good as that
/// compiler, so this decides what is read, what a proof may assume, and how a loop is protected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Consumer {
    /// One that keeps all of WGSL's meaning, which wgpu does not.
    Any = sys::LOOPGUARD_CONSUMER_ANY,
    /// Dawn, as in Chrome, whose own loop counters are on.
    Dawn = sys::LOOPGUARD_CONSUMER_DAWN,
    /// wgpu, with its loop counters turned off.
    Wgpu = sys::LOOPGUARD_CONSUMER_WGPU,
}

/// How to harden. Threads may share one.
///
/// ```
/// use loopguard::{Consumer, Options};
///
/// let shader = "override n: u32; fn f() { for (var i = 0u; i < n; i += 2u) {} }";
/// let options = Options::default().consumer(Consumer::Wgpu).override_value("n", 8);
/// assert_eq!(loopguard::analyze(shader, &options)?[0].trip_count, Some(4));
/// # Ok::<(), loopguard::Error>(())
/// ```
#[must_use]
pub struct Options(pub(crate) *mut sys::loopguard_options);

// SAFETY: the object belongs to no thread.
unsafe impl Send for Options {}
// SAFETY: threads may share it while none changes it, and a change takes `self`.
unsafe impl Sync for Options {}

/// No name or value of WGSL holds a null, and none matches what stands for it here.
fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("the nulls are gone")
}

/// Defines methods that each hand one plain value to a function of the C API.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($value:ident: $type:ty) => $function:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $value: $type) -> Self {
            // SAFETY: `self` owns the object.
            unsafe { sys::$function(self.0, $value as _) };
            self
        }
    )*};
}

impl Options {
    setters! {
        /// Who compiles the output; [`Consumer::Any`] by default.
        consumer(consumer: Consumer) => loopguard_options_set_consumer;
        /// Whether a conditional loop gets a test before it, as by default, or else a counter.
        entry_checks(enabled: bool) => loopguard_options_set_entry_checks;
        /// The trips that a counter allows; `u64::MAX` by default.
        counter_start(trips: u64) => loopguard_options_set_counter_start;
        /// Whether a proof may rely on signed arithmetic wrapping, as by default.
        signed_wrap(enabled: bool) => loopguard_options_set_signed_wrap;
        /// Whether functions may have callers beyond those in the shader; not by default.
        open_module(enabled: bool) => loopguard_options_set_open_module;
        /// Whether [`harden`](crate::harden) reports on the loops, as by default. It is faster if not.
        report(enabled: bool) => loopguard_options_set_report;
        /// Whether [`harden`](crate::harden) edits the WGSL, in place of printing it again. It is for
        /// text that you trust.
        keep_source(enabled: bool) => loopguard_options_set_keep_source;
    }

    /// What messages call the shader; `shader` by default.
    pub fn name(self, name: &str) -> Self {
        // SAFETY: `self` owns the object, which copies the string.
        unsafe { sys::loopguard_options_set_name(self.0, c_string(name).as_ptr()) };
        self
    }

    /// Fixes the value of the `override` with this name or `@id`, which may prove more loops. A
    /// pipeline can then no longer set it.
    pub fn override_value(self, name: &str, value: impl fmt::Display) -> Self {
        let (name, value) = (c_string(name), c_string(&value.to_string()));
        // SAFETY: `self` owns the object, which copies the strings.
        unsafe { sys::loopguard_options_add_override(self.0, name.as_ptr(), value.as_ptr()) };
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        // SAFETY: the call has no conditions.
        Self(unsafe { sys::loopguard_options_create() })
    }
}

impl Drop for Options {
    fn drop(&mut self) {
        // SAFETY: `self` owns the object, and is not used again.
        unsafe { sys::loopguard_options_destroy(self.0) };
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Options").finish_non_exhaustive()
    }
}
