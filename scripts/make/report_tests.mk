# This test makes each change to a results folder fail in turn.
$(BUILD)/tests/report/test_folder: TEST_LDFLAGS = -Wl,--wrap=renameat,--wrap=unlinkat
