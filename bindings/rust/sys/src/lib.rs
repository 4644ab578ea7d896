//! loopguard's C API, statically linked. The `loopguard` crate is its safe form.
//!
//! `include/loopguard/loopguard_c.h` gives each function's contract. This build reads and writes
//! WGSL, and answers any other language with [`LOOPGUARD_STATUS_BAD_OPTIONS`].
//!
//! ```
//! use loopguard_sys::*;
//!
//! let shader = "fn f() { loop { break; } }";
//! // SAFETY: the bytes outlive the call, and the result is destroyed once, after its last use.
//! unsafe {
//!     let result = loopguard_analyze(shader.as_ptr().cast(), shader.len(), std::ptr::null());
//!     assert_eq!(loopguard_result_loop_count(result), 1);
//!     loopguard_result_destroy(result);
//! }
//! ```

#![no_std]
#![allow(non_camel_case_types, missing_docs)]

extern crate link_cplusplus;

use core::ffi::{c_char, c_void};
use core::marker::{PhantomData, PhantomPinned};

macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0], PhantomData<(*mut u8, PhantomPinned)>);
    )*};
}
opaque!(
    loopguard_options,
    loopguard_result,
    loopguard_diagnostic,
    loopguard_loop,
    loopguard_resource
);

pub type loopguard_status = u32;
pub const LOOPGUARD_STATUS_OK: loopguard_status = 0;
pub const LOOPGUARD_STATUS_REFUSED: loopguard_status = 1;
pub const LOOPGUARD_STATUS_BAD_OPTIONS: loopguard_status = 2;
pub const LOOPGUARD_STATUS_INTERNAL: loopguard_status = 3;

pub type loopguard_language = u32;
pub const LOOPGUARD_LANGUAGE_WGSL: loopguard_language = 0;
pub const LOOPGUARD_LANGUAGE_SPIRV: loopguard_language = 1;
pub const LOOPGUARD_LANGUAGE_IR: loopguard_language = 2;
pub const LOOPGUARD_LANGUAGE_MSL: loopguard_language = 3;
pub const LOOPGUARD_LANGUAGE_HLSL: loopguard_language = 4;

pub type loopguard_guard = u32;
pub const LOOPGUARD_GUARD_COUNTER: loopguard_guard = 0;
pub const LOOPGUARD_GUARD_VOLATILE: loopguard_guard = 1;

pub type loopguard_consumer = u32;
pub const LOOPGUARD_CONSUMER_ANY: loopguard_consumer = 0;
pub const LOOPGUARD_CONSUMER_DAWN: loopguard_consumer = 1;
pub const LOOPGUARD_CONSUMER_WGPU: loopguard_consumer = 2;

pub type loopguard_verdict = u32;
pub const LOOPGUARD_VERDICT_UNKNOWN: loopguard_verdict = 0;
pub const LOOPGUARD_VERDICT_CONDITIONAL: loopguard_verdict = 1;
pub const LOOPGUARD_VERDICT_FINITE: loopguard_verdict = 2;

pub type loopguard_action = u32;
pub const LOOPGUARD_ACTION_NONE: loopguard_action = 0;
pub const LOOPGUARD_ACTION_ENTRY_CHECK: loopguard_action = 1;
pub const LOOPGUARD_ACTION_COUNTER: loopguard_action = 2;
pub const LOOPGUARD_ACTION_VOLATILE: loopguard_action = 3;
pub const LOOPGUARD_ACTION_RESPELLED: loopguard_action = 4;
pub const LOOPGUARD_ACTION_CONSUMER_COUNTER: loopguard_action = 5;

pub type loopguard_assumptions = u32;
pub const LOOPGUARD_ASSUMES_SIGNED_WRAP: loopguard_assumptions = 1;
pub const LOOPGUARD_ASSUMES_KNOWN_CALL_SITES: loopguard_assumptions = 2;

pub type loopguard_resource_kind = u32;
pub const LOOPGUARD_RESOURCE_UNIFORM_BUFFER: loopguard_resource_kind = 0;
pub const LOOPGUARD_RESOURCE_READ_ONLY_BUFFER: loopguard_resource_kind = 1;
pub const LOOPGUARD_RESOURCE_STORAGE_BUFFER: loopguard_resource_kind = 2;
pub const LOOPGUARD_RESOURCE_TEXTURE: loopguard_resource_kind = 3;
pub const LOOPGUARD_RESOURCE_STORAGE_TEXTURE: loopguard_resource_kind = 4;
pub const LOOPGUARD_RESOURCE_SAMPLER: loopguard_resource_kind = 5;

pub const LOOPGUARD_ADDED_GROUP: u32 = u32::MAX;
pub const LOOPGUARD_ADDED_IMMEDIATE_DATA: u32 = 0;
pub const LOOPGUARD_ADDED_BUFFER_SIZES: u32 = 1;
pub const LOOPGUARD_ADDED_WORKGROUP_COUNT: u32 = 2;
pub const LOOPGUARD_ADDED_DRAW_OFFSETS: u32 = 3;

unsafe extern "C" {
    pub fn loopguard_version() -> *const c_char;

    pub fn loopguard_options_create() -> *mut loopguard_options;
    pub fn loopguard_options_destroy(options: *mut loopguard_options);
    pub fn loopguard_options_set_name(options: *mut loopguard_options, name: *const c_char);
    pub fn loopguard_options_set_from(
        options: *mut loopguard_options,
        language: loopguard_language,
    );
    pub fn loopguard_options_set_to(options: *mut loopguard_options, language: loopguard_language);
    pub fn loopguard_options_set_consumer(
        options: *mut loopguard_options,
        consumer: loopguard_consumer,
    );
    pub fn loopguard_options_set_guard(options: *mut loopguard_options, guard: loopguard_guard);
    pub fn loopguard_options_set_entry_checks(options: *mut loopguard_options, enabled: bool);
    pub fn loopguard_options_set_counter_start(options: *mut loopguard_options, trips: u64);
    pub fn loopguard_options_set_signed_wrap(options: *mut loopguard_options, enabled: bool);
    pub fn loopguard_options_set_open_module(options: *mut loopguard_options, enabled: bool);
    pub fn loopguard_options_set_entry_point(options: *mut loopguard_options, name: *const c_char);
    pub fn loopguard_options_set_report(options: *mut loopguard_options, enabled: bool);
    pub fn loopguard_options_set_keep_source(options: *mut loopguard_options, enabled: bool);
    pub fn loopguard_options_add_override(
        options: *mut loopguard_options,
        name: *const c_char,
        value: *const c_char,
    );
    pub fn loopguard_options_add_binding(
        options: *mut loopguard_options,
        group: u32,
        binding: u32,
        slot: u32,
        space: u32,
    );

    pub fn loopguard_harden(
        bytes: *const c_void,
        size: usize,
        options: *const loopguard_options,
    ) -> *mut loopguard_result;
    pub fn loopguard_analyze(
        bytes: *const c_void,
        size: usize,
        options: *const loopguard_options,
    ) -> *mut loopguard_result;

    pub fn loopguard_result_destroy(result: *mut loopguard_result);
    pub fn loopguard_result_status(result: *const loopguard_result) -> loopguard_status;
    pub fn loopguard_result_output(result: *const loopguard_result) -> *const c_void;
    pub fn loopguard_result_output_size(result: *const loopguard_result) -> usize;
    pub fn loopguard_result_diagnostic_count(result: *const loopguard_result) -> usize;
    pub fn loopguard_result_diagnostic(
        result: *const loopguard_result,
        index: usize,
    ) -> *const loopguard_diagnostic;
    pub fn loopguard_result_loop_count(result: *const loopguard_result) -> usize;
    pub fn loopguard_result_loop(
        result: *const loopguard_result,
        index: usize,
    ) -> *const loopguard_loop;
    pub fn loopguard_result_resource_count(result: *const loopguard_result) -> usize;
    pub fn loopguard_result_resource(
        result: *const loopguard_result,
        index: usize,
    ) -> *const loopguard_resource;

    pub fn loopguard_diagnostic_line(diagnostic: *const loopguard_diagnostic) -> u32;
    pub fn loopguard_diagnostic_column(diagnostic: *const loopguard_diagnostic) -> u32;
    pub fn loopguard_diagnostic_file(diagnostic: *const loopguard_diagnostic) -> *const c_char;
    pub fn loopguard_diagnostic_message(diagnostic: *const loopguard_diagnostic) -> *const c_char;
    pub fn loopguard_diagnostic_text(diagnostic: *const loopguard_diagnostic) -> *const c_char;

    pub fn loopguard_loop_function(r#loop: *const loopguard_loop) -> *const c_char;
    pub fn loopguard_loop_line(r#loop: *const loopguard_loop) -> u32;
    pub fn loopguard_loop_column(r#loop: *const loopguard_loop) -> u32;
    pub fn loopguard_loop_file(r#loop: *const loopguard_loop) -> *const c_char;
    pub fn loopguard_loop_input_line(r#loop: *const loopguard_loop) -> u32;
    pub fn loopguard_loop_depth(r#loop: *const loopguard_loop) -> u32;
    pub fn loopguard_loop_verdict(r#loop: *const loopguard_loop) -> loopguard_verdict;
    pub fn loopguard_loop_assumptions(r#loop: *const loopguard_loop) -> loopguard_assumptions;
    pub fn loopguard_loop_reason(r#loop: *const loopguard_loop) -> *const c_char;
    pub fn loopguard_loop_action(r#loop: *const loopguard_loop) -> loopguard_action;
    pub fn loopguard_loop_action_reason(r#loop: *const loopguard_loop) -> *const c_char;
    pub fn loopguard_loop_trip_count(r#loop: *const loopguard_loop, count: *mut u64) -> bool;
    pub fn loopguard_loop_max_trip_count(r#loop: *const loopguard_loop, count: *mut u64) -> bool;

    pub fn loopguard_resource_name(resource: *const loopguard_resource) -> *const c_char;
    pub fn loopguard_resource_kind_of(
        resource: *const loopguard_resource,
    ) -> loopguard_resource_kind;
    pub fn loopguard_resource_group(resource: *const loopguard_resource) -> u32;
    pub fn loopguard_resource_binding(resource: *const loopguard_resource) -> u32;
    pub fn loopguard_resource_slot(resource: *const loopguard_resource) -> u32;
    pub fn loopguard_resource_space(resource: *const loopguard_resource) -> u32;
    pub fn loopguard_resource_slot_count(resource: *const loopguard_resource) -> u32;
}
