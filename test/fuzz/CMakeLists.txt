if(NOT LOOPGUARD_FUZZERS)
  return()
endif()

add_custom_target(fuzzers)

function(loopguard_fuzzer name language)
  loopguard_executable(${name} test/fuzz loopguard_api test_reference)
  target_sources(${name} PRIVATE ../harness/read_back.cc)
  target_compile_definitions(${name} PRIVATE LOOPGUARD_FUZZED_LANGUAGE=${language})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endfunction()

loopguard_fuzzer(wgsl_fuzzer kWgsl)
loopguard_fuzzer(text_fuzzer kIr)
loopguard_fuzzer(spirv_fuzzer kSpirv)
