# The limits are those of an optimised build: others have larger frames, and ASan's shadow memory
# does not fit in the address space that the test allows.
if(LOOPGUARD_COMMAND AND CMAKE_BUILD_TYPE MATCHES "Rel")
  add_test(NAME limits COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/limits.py $<TARGET_FILE:loopguard>)
endif()
