# The tests again, in builds of their own: under ASan and UBSan, and counting lines.

LEAST_COVERAGE := 90

.PHONY: sanitize coverage
sanitize:
	$(MAKE) test BUILD=build/asan \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

coverage:
	rm -f build/coverage/*/*/*.gcda
	$(MAKE) test BUILD=build/coverage CC=gcc CFLAGS='-Og --coverage -fprofile-update=atomic'
	gcovr --filter src/ --fail-under-line $(LEAST_COVERAGE) --print-summary --txt \
		--html-details build/coverage/index.html build/coverage/src
