if(LOOPGUARD_COMMAND)
  foreach(name IN ITEMS cli gate guides hints keep_source)
    add_test(NAME ${name}
      COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:loopguard>)
  endforeach()
endif()
