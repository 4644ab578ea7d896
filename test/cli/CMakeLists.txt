if(LOOPGUARD_COMMAND)
  add_test(NAME cli COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/cli_test.py $<TARGET_FILE:loopguard>)
endif()
