# SPIRV-Headers gives the opcodes, and the grammar from which the reader's tables are generated. Set
# LOOPGUARD_SPIRV_HEADERS to its include folder to use a copy that is not installed.
if(SPIRV-Headers_SOURCE_DIR)
  set(hint ${SPIRV-Headers_SOURCE_DIR}/include)
endif()
find_path(LOOPGUARD_SPIRV_HEADERS spirv/unified1/spirv.core.grammar.json HINTS ${hint} REQUIRED
  DOC "The include folder of SPIRV-Headers")
target_include_directories(loopguard_spirv SYSTEM PUBLIC
  $<BUILD_INTERFACE:${LOOPGUARD_SPIRV_HEADERS}>)

if(LOOPGUARD_SPIRV_READER)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  set(script ${PROJECT_SOURCE_DIR}/src/reader/spirv/make_grammar.py)
  set(grammar ${LOOPGUARD_SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json)
  set(tables ${PROJECT_BINARY_DIR}/generated/spirv_grammar.inc)
  add_custom_command(OUTPUT ${tables} DEPENDS ${script} ${grammar}
    COMMAND Python3::Interpreter ${script} ${grammar} ${tables} VERBATIM)
  target_sources(loopguard_spirv_reader PRIVATE ${tables})
  target_include_directories(loopguard_spirv_reader PRIVATE ${PROJECT_BINARY_DIR}/generated)
endif()
