# SPDX-License-Identifier: GPL-2.0
# What fabctl and its tests need, whatever CFLAGS and LDLIBS say.

VERSION_FILE := $(dir $(lastword $(MAKEFILE_LIST)))../../dkms.conf
FABCTL_FLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes \
		-Wno-unused-parameter -Wno-missing-field-initializers \
		-DFABCTL_VERSION=$(shell sed -n 's/^PACKAGE_VERSION=//p' $(VERSION_FILE))
FABCTL_LIBS := -libmad -libumad -ljson-c -lmnl
