function(command_test name)
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py
    $<TARGET_FILE:loopguard> ${ARGN})
endfunction()

if(LOOPGUARD_COMMAND)
  foreach(name IN ITEMS cli gate hints keep_source)
    command_test(${name})
  endforeach()
  command_test(guides command-line.md dawn.md gate.md keep-source.md wgpu.md)
endif()
