# The limits are those of an optimised build: others have larger frames, and ASan's shadow memory
# does not fit in the address space that the test allows.
if(LOOPGUARD_COMMAND AND CMAKE_BUILD_TYPE MATCHES "Rel")
  add_test(NAME limits COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/limits.py $<TARGET_FILE:loopguard>)
  add_test(NAME limits_budget COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/budget.py $<TARGET_FILE:loopguard>)

  add_executable(out_of_memory out_of_memory.cc)
  loopguard_settings(out_of_memory)
  loopguard_gnu_options(out_of_memory -fexceptions)  # As an embedder that would catch.
  target_link_libraries(out_of_memory PRIVATE loopguard_api)
  add_test(NAME limits_out_of_memory COMMAND out_of_memory)
endif()
