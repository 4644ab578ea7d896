# Installation, with files for find_package and pkg-config, and the CPack packages.

include(CMakePackageConfigHelpers)

get_directory_property(libraries LOOPGUARD_LIBRARIES)
set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/loopguard)

install(TARGETS ${libraries} EXPORT cxx INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT cxx NAMESPACE loopguard:: FILE cxx-targets.cmake DESTINATION ${cmake_dir})
install(DIRECTORY include/loopguard TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)
if(LOOPGUARD_COMMAND)
  install(TARGETS loopguard)
endif()

configure_package_config_file(cmake/loopguard-config.cmake.in loopguard-config.cmake
  INSTALL_DESTINATION ${cmake_dir})
# Every release keeps what the earlier ones promised.
write_basic_package_version_file(loopguard-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/loopguard-config.cmake
  ${PROJECT_BINARY_DIR}/loopguard-config-version.cmake
  DESTINATION ${cmake_dir})

# The paths in a .pc file start from the file itself, so that the installation can move.
function(loopguard_pkg_config name description requires libs)
  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/loopguard.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# The linker wants each library before its dependencies. Only the API was declared before its own.
list(REMOVE_ITEM libraries loopguard_api)
list(REVERSE libraries)
list(JOIN libraries " -l" libs)
if(LOOPGUARD_CROSS_WRITER)
  string(APPEND libs " -lspirv-cross-msl -lspirv-cross-hlsl -lspirv-cross-glsl -lspirv-cross-core")
  string(APPEND libs " -lSPIRV-Tools")
endif()
loopguard_pkg_config(loopguard-cxx "the C++20 API, as static libraries"
  "absl_flat_hash_map absl_flat_hash_set absl_statusor fmt" "-lloopguard_api -l${libs}")

if(LOOPGUARD_SHARED)
  install(TARGETS loopguard_c EXPORT c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT c NAMESPACE loopguard:: FILE c-targets.cmake DESTINATION ${cmake_dir})
  loopguard_pkg_config(loopguard "the C API" "" -lloopguard)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The loopguard authors")
  set(CPACK_PACKAGE_VENDOR "The loopguard authors")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Only the C++ API needs these.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libabsl-dev, libfmt-dev, libspirv-cross-c-shared-dev, spirv-tools")
  include(CPack)
endif()
