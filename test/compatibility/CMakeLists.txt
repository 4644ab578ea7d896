# Each folder holds a release's examples and IR text that it wrote. They are never edited. reader_text_test
# opens the IR text, and ../consumers/run builds dispatch.c, which needs a WebGPU implementation.
add_executable(front_end_0.1 0.1/front_end.cc)
target_link_libraries(front_end_0.1 PRIVATE loopguard::transform)
add_test(NAME compatibility COMMAND front_end_0.1)
