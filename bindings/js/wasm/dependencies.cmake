# What the library links of Abseil 20220623 and of fmt, in two units. Their own builds take
# longer than the library's, mostly for code that it never calls.

set(ABSEIL_SOURCES "" CACHE PATH "Abseil's sources")
set(FMT_SOURCES "" CACHE PATH "fmt's sources")

set(files
  base/internal/raw_logging base/internal/throw_delegate container/internal/raw_hash_set
  hash/internal/city hash/internal/hash status/status status/status_payload_printer status/statusor
  strings/ascii strings/charconv strings/cord strings/escaping strings/internal/charconv_bigint
  strings/internal/charconv_parse strings/internal/cord_internal strings/internal/cord_rep_btree
  strings/internal/cord_rep_consume strings/internal/cord_rep_crc strings/internal/cord_rep_ring
  strings/internal/memutil strings/numbers strings/str_cat strings/str_replace strings/str_split)
list(TRANSFORM files REPLACE .+ "${ABSEIL_SOURCES}/absl/\\0.cc")

add_library(dependencies STATIC ${files} ${FMT_SOURCES}/src/format.cc)
set_target_properties(dependencies PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# It shares a file-local name with charconv_parse.cc.
set_property(SOURCE ${ABSEIL_SOURCES}/absl/strings/numbers.cc PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(dependencies SYSTEM PUBLIC ${ABSEIL_SOURCES} ${FMT_SOURCES}/include)
target_compile_options(dependencies PRIVATE -w -ffile-prefix-map=${ABSEIL_SOURCES}/=)
# Without these, fmt links the C++ library's locales, and formats types that nothing here prints.
target_compile_definitions(dependencies PUBLIC
  "FMT_STATIC_THOUSANDS_SEPARATOR=','" FMT_USE_LONG_DOUBLE=0 FMT_USE_INT128=0)

add_library(fmt::fmt ALIAS dependencies)
foreach(name cord fixed_array flat_hash_map flat_hash_set inlined_vector span status statusor strings)
  add_library(absl::${name} ALIAS dependencies)
endforeach()
