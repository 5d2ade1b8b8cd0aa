# libkpca, static and shared. Both export the KPCA_API functions of include/kpca/kpca.h alone.

OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
SONAME := libkpca.so.$(firstword $(subst ., ,$(VERSION)))
SHARED_NAME := libkpca.so.$(VERSION)

.PHONY: libraries
all: libraries
libraries: $(BUILD)/libkpca.a $(BUILD)/$(SHARED_NAME)

$(BUILD)/$(SHARED_NAME): $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--exclude-libs,ALL -o $@ $^ $(KPCA_LIBS)

# In an archive, hidden symbols stay global unless the objects are first joined into one.
$(BUILD)/libkpca.o: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib -o $@ $^
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/libkpca.a: $(BUILD)/libkpca.o
	rm -f $@
	$(AR) qcs $@ $^
