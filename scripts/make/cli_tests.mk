# The allocation sweep takes over the program's calls to the allocator.
$(BUILD)/tests/cli/test_allocation: TEST_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
