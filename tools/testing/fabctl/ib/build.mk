# SPDX-License-Identifier: GPL-2.0

all: $(O)/ib/list-top

$(O)/ib/list-top: ib/list-top.c $(library)
	@mkdir -p $(@D)
	clang $(TEST_FLAGS) $(SANITIZE) -o $@ $^ $(FABCTL_LIBS)
