# SPDX-License-Identifier: GPL-2.0
#
# usage: make O=DIRECTORY
#
# fabctl, its unit tests and its fuzz targets, under ASan and UBSan. An area's
# build.mk may add to "all" and to TEST_FLAGS.

FABCTL := ../../fabctl
SANITIZE := -O1 -g -Werror -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

include $(FABCTL)/flags.mk

TEST_FLAGS := $(FABCTL_FLAGS) -I$(FABCTL) -I.
library := $(O)/objects/libfabctl.a
programs = $(patsubst %.c,$(O)/%,$(wildcard */$(1)-*.c))

all: $(call programs,unit) $(call programs,fuzz) $(library)

include $(wildcard */build.mk)

$(library): FORCE
	$(MAKE) -C $(FABCTL) O=$(@D) CC=clang CFLAGS='$(SANITIZE)' all $@

$(call programs,fuzz): LINK_FLAGS := -fsanitize=fuzzer
$(call programs,unit) $(call programs,fuzz): $(O)/%: %.c $(library) $(wildcard *.h */*.h)
	@mkdir -p $(@D)
	clang $(TEST_FLAGS) $(SANITIZE) $(LINK_FLAGS) -o $@ $(filter %.c,$^) $(library) $(FABCTL_LIBS)

flags:
	@echo $(TEST_FLAGS)

.PHONY: all flags FORCE
.DELETE_ON_ERROR:
