/* The C API: bytes and options in; output, a report on each loop and diagnostics out.
 *
 * Every function may be called from any thread. Several threads may share one options or result
 * object while none changes it. Pointers must not be null unless a comment allows it. What a result
 * returns lives as long as the result. Strings are UTF-8 and end in a null byte.
 *
 * Later releases add functions and constants, and change none. */

#ifndef LOOPGUARD_LOOPGUARD_C_H
#define LOOPGUARD_LOOPGUARD_C_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* NOLINTBEGIN(readability-identifier-naming): C names. */

typedef struct loopguard_options loopguard_options;
typedef struct loopguard_result loopguard_result;
typedef struct loopguard_diagnostic loopguard_diagnostic;
typedef struct loopguard_loop loopguard_loop;
typedef struct loopguard_resource loopguard_resource;

/* The values are the command's exit statuses. */
typedef uint32_t loopguard_status;
enum {
  LOOPGUARD_STATUS_OK = 0,
  LOOPGUARD_STATUS_REFUSED = 1,     /* The input is invalid, or the target cannot express it. */
  LOOPGUARD_STATUS_BAD_OPTIONS = 2, /* No input could succeed with these options. */
  LOOPGUARD_STATUS_INTERNAL = 3     /* A fault in loopguard. */
};

typedef uint32_t loopguard_language;
enum {
  LOOPGUARD_LANGUAGE_WGSL = 0,
  LOOPGUARD_LANGUAGE_SPIRV = 1,
  LOOPGUARD_LANGUAGE_IR = 2,
  LOOPGUARD_LANGUAGE_MSL = 3, /* Output only. */
  LOOPGUARD_LANGUAGE_HLSL = 4 /* Output only. */
};

typedef uint32_t loopguard_guard;
enum { LOOPGUARD_GUARD_COUNTER = 0, LOOPGUARD_GUARD_VOLATILE = 1 };

typedef uint32_t loopguard_consumer;
enum { LOOPGUARD_CONSUMER_ANY = 0, LOOPGUARD_CONSUMER_DAWN = 1, LOOPGUARD_CONSUMER_WGPU = 2 };

typedef uint32_t loopguard_verdict;
enum {
  LOOPGUARD_VERDICT_UNKNOWN = 0,
  LOOPGUARD_VERDICT_CONDITIONAL = 1,
  LOOPGUARD_VERDICT_FINITE = 2
};

typedef uint32_t loopguard_action;
enum {
  LOOPGUARD_ACTION_NONE = 0,
  LOOPGUARD_ACTION_ENTRY_CHECK = 1,
  LOOPGUARD_ACTION_COUNTER = 2,
  LOOPGUARD_ACTION_VOLATILE = 3,
  LOOPGUARD_ACTION_RESPELLED = 4,
  LOOPGUARD_ACTION_CONSUMER_COUNTER = 5
};

/* A set of bits. Distrust a verdict that has a bit which you do not know. */
typedef uint32_t loopguard_assumptions;
enum { LOOPGUARD_ASSUMES_SIGNED_WRAP = 1, LOOPGUARD_ASSUMES_KNOWN_CALL_SITES = 2 };

/* For MSL and HLSL. bindings.h describes these. */
typedef uint32_t loopguard_resource_kind;
enum {
  LOOPGUARD_RESOURCE_UNIFORM_BUFFER = 0,
  LOOPGUARD_RESOURCE_READ_ONLY_BUFFER = 1,
  LOOPGUARD_RESOURCE_STORAGE_BUFFER = 2,
  LOOPGUARD_RESOURCE_TEXTURE = 3,
  LOOPGUARD_RESOURCE_STORAGE_TEXTURE = 4,
  LOOPGUARD_RESOURCE_SAMPLER = 5
};
#define LOOPGUARD_ADDED_GROUP UINT32_MAX
enum {
  LOOPGUARD_ADDED_IMMEDIATE_DATA = 0,
  LOOPGUARD_ADDED_BUFFER_SIZES = 1,
  LOOPGUARD_ADDED_WORKGROUP_COUNT = 2,
  LOOPGUARD_ADDED_DRAW_OFFSETS = 3
};

/* "MAJOR.MINOR.PATCH". */
const char* loopguard_version(void);

/* Options. Each is described at the member of the same name in the C++ API, and has the same
 * default. Strings are copied. A value out of range is reported by the call that uses it. */

loopguard_options* loopguard_options_create(void);
void loopguard_options_destroy(loopguard_options* options); /* Takes null. */

/* What messages call the input; "shader" by default. */
void loopguard_options_set_name(loopguard_options* options, const char* name);
void loopguard_options_set_from(loopguard_options* options, loopguard_language language);
void loopguard_options_set_to(loopguard_options* options, loopguard_language language);
void loopguard_options_set_consumer(loopguard_options* options, loopguard_consumer consumer);
void loopguard_options_set_guard(loopguard_options* options, loopguard_guard guard);
void loopguard_options_set_entry_checks(loopguard_options* options, bool enabled);
void loopguard_options_set_counter_start(loopguard_options* options, uint64_t trips);
void loopguard_options_set_signed_wrap(loopguard_options* options, bool enabled);
void loopguard_options_set_open_module(loopguard_options* options, bool enabled);
void loopguard_options_set_entry_point(loopguard_options* options, const char* name);
void loopguard_options_set_report(loopguard_options* options, bool enabled);
void loopguard_options_set_keep_source(loopguard_options* options, bool enabled);
void loopguard_options_add_override(loopguard_options* options, const char* name,
                                    const char* value);
void loopguard_options_add_binding(loopguard_options* options, uint32_t group, uint32_t binding,
                                   uint32_t slot, uint32_t space);

/* The calls. `options` may be null for the defaults, and `bytes` if `size` is 0. `bytes` needs no
 * alignment or terminator. The result is never null. */

loopguard_result* loopguard_harden(const void* bytes, size_t size,
                                   const loopguard_options* options);
/* Reports on the loops, and writes no output. */
loopguard_result* loopguard_analyze(const void* bytes, size_t size,
                                    const loopguard_options* options);

/* Results. An index out of range gives null. */

void loopguard_result_destroy(loopguard_result* result); /* Takes null. */
loopguard_status loopguard_result_status(const loopguard_result* result);

/* Empty unless the status is OK. A null byte follows it, which the size leaves out. SPIR-V is
 * aligned for uint32_t. */
const void* loopguard_result_output(const loopguard_result* result);
size_t loopguard_result_output_size(const loopguard_result* result);

/* There is at least one unless the status is OK. */
size_t loopguard_result_diagnostic_count(const loopguard_result* result);
const loopguard_diagnostic* loopguard_result_diagnostic(const loopguard_result* result,
                                                        size_t index);

/* The loops of the input, in source order. */
size_t loopguard_result_loop_count(const loopguard_result* result);
const loopguard_loop* loopguard_result_loop(const loopguard_result* result, size_t index);

/* For MSL and HLSL, the resources that the entry point uses. */
size_t loopguard_result_resource_count(const loopguard_result* result);
const loopguard_resource* loopguard_result_resource(const loopguard_result* result, size_t index);

/* Diagnostics, loops and resources. Lines and columns count from 1, in Unicode code points, and are
 * 0 where there is no position. */

uint32_t loopguard_diagnostic_line(const loopguard_diagnostic* diagnostic);
uint32_t loopguard_diagnostic_column(const loopguard_diagnostic* diagnostic);
/* What a `#line` says that the line is of, or empty for the input itself. So for a loop. */
const char* loopguard_diagnostic_file(const loopguard_diagnostic* diagnostic);
const char* loopguard_diagnostic_message(const loopguard_diagnostic* diagnostic);
/* "name:line:column: error: message", and the source line. */
const char* loopguard_diagnostic_text(const loopguard_diagnostic* diagnostic);

const char* loopguard_loop_function(const loopguard_loop* loop);
uint32_t loopguard_loop_line(const loopguard_loop* loop);
uint32_t loopguard_loop_column(const loopguard_loop* loop);
const char* loopguard_loop_file(const loopguard_loop* loop);
uint32_t loopguard_loop_input_line(const loopguard_loop* loop); /* Whatever a `#line` says. */
uint32_t loopguard_loop_depth(const loopguard_loop* loop);
loopguard_verdict loopguard_loop_verdict(const loopguard_loop* loop);
loopguard_assumptions loopguard_loop_assumptions(const loopguard_loop* loop);
const char* loopguard_loop_reason(const loopguard_loop* loop);
loopguard_action loopguard_loop_action(const loopguard_loop* loop);
const char* loopguard_loop_action_reason(const loopguard_loop* loop);
/* These two return whether the count is known, and store it only then. */
bool loopguard_loop_trip_count(const loopguard_loop* loop, uint64_t* count);
bool loopguard_loop_max_trip_count(const loopguard_loop* loop, uint64_t* count);

const char* loopguard_resource_name(const loopguard_resource* resource);
loopguard_resource_kind loopguard_resource_kind_of(const loopguard_resource* resource);
uint32_t loopguard_resource_group(const loopguard_resource* resource);
uint32_t loopguard_resource_binding(const loopguard_resource* resource);
uint32_t loopguard_resource_slot(const loopguard_resource* resource);
uint32_t loopguard_resource_space(const loopguard_resource* resource);
uint32_t loopguard_resource_slot_count(const loopguard_resource* resource);

/* NOLINTEND(readability-identifier-naming) */

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif /* LOOPGUARD_LOOPGUARD_C_H */
