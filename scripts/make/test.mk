# `make test` runs every tests/*/test_*.c and test_*.sh; `make test ONLY=table` one folder of them.
# Tests run in the top folder, and find the binary through KPCA_PROGRAM.

TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/$(ONLY)/test_*.c)))
TEST_SCRIPTS := $(sort $(wildcard tests/$(ONLY)/test_*.sh))
TEST_SUPPORT := $(call objects_of,$(wildcard tests/support/*.c))
TEST_LIBS := $(shell $(PKG_CONFIG) --libs cmocka 2>/dev/null)
INTERNALS := $(BUILD)/libinternals.a

$(INTERNALS): $(LIBRARY_OBJECTS) $(filter-out $(MAIN_OBJECT),$(PROGRAM_OBJECTS))
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/libsupport.a: $(TEST_SUPPORT)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/tests/%: private KPCA_CPPFLAGS += -Itests \
	$(shell $(PKG_CONFIG) --cflags cmocka 2>/dev/null)
$(TEST_PROGRAMS:=.o) $(TEST_SUPPORT): | test-packages

$(TEST_PROGRAMS): %: %.o $(BUILD)/libsupport.a $(INTERNALS)
	$(LINK) $(TEST_LDFLAGS) -o $@ $^ $(KPCA_LIBS) $(TEST_LIBS)

.PHONY: test test-packages
test: test-packages $(TEST_PROGRAMS) $(if $(wildcard src/cli/main.c),$(PROGRAM))
	@KPCA_PROGRAM='$(abspath $(PROGRAM))' BUILD='$(BUILD)' \
		scripts/run_tests.sh $(TEST_PROGRAMS) $(TEST_SCRIPTS)

test-packages:
	@$(REQUIRE) build figures test

-include $(TEST_PROGRAMS:=.d) $(TEST_SUPPORT:.o=.d)
