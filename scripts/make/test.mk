# `make test` builds and runs every tests/*/test_*.c; `make test ONLY=table` one folder of them.
# Tests run in the top folder, and find the binary through KPCA_PROGRAM.

ONLY ?= *
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/$(ONLY)/test_*.c)))
TEST_SUPPORT := $(call objects_of,$(wildcard tests/support/*.c))
TEST_LIBS := $(shell $(PKG_CONFIG) --libs cmocka 2>/dev/null)
INTERNALS := $(BUILD)/libinternals.a

$(INTERNALS): $(LIBRARY_OBJECTS) $(filter-out $(MAIN_OBJECT),$(PROGRAM_OBJECTS))
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/libsupport.a: $(TEST_SUPPORT)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/tests/%.o: KPCA_CPPFLAGS += -Itests

$(TEST_PROGRAMS): %: %.o $(BUILD)/libsupport.a $(INTERNALS)
	$(LINK) $(TEST_LDFLAGS) -o $@ $^ $(KPCA_LIBS) $(TEST_LIBS)

.PHONY: test
test: $(TEST_PROGRAMS) $(if $(wildcard src/cli/main.c),$(PROGRAM))
	@failed=; for test in $(TEST_PROGRAMS); do \
		KPCA_PROGRAM=$(abspath $(PROGRAM)) $$test || failed="$$failed $$test"; \
	done; \
	if [ -n "$$failed" ]; then echo "FAILED:$$failed" >&2; exit 1; fi

-include $(TEST_PROGRAMS:=.d) $(TEST_SUPPORT:.o=.d)
