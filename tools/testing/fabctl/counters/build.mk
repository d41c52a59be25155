# SPDX-License-Identifier: GPL-2.0

all: $(O)/counters/fake-kernel.so

$(O)/counters/fake-kernel.so: counters/fake-kernel.c counters/fake-sysfs.c counters/fake.h
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) -O1 -g -Werror -shared -fPIC -o $@ $(filter %.c,$^) -lmnl
