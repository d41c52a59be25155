# SPDX-License-Identifier: GPL-2.0
#
# usage: make O=FOLDER [all | install [DESTDIR=ROOT] [prefix=/usr]]
#
# Each folder here is a part of fabctl. Its sources, man pages, systemd units,
# udev rules, alert rules and dashboards are found by their suffixes.

ifeq ($(O),)
$(error Name a folder for the objects with O=FOLDER)
endif

prefix = /usr/local
bindir = $(prefix)/bin
datadir = $(prefix)/share
unitdir = $(prefix)/lib/systemd/system
udevdir = $(prefix)/lib/udev

CFLAGS ?= -O2 -g

include flags.mk

found = $(sort $(wildcard $(1) */$(1)))
objects := $(patsubst %.c,$(O)/%.o,$(sort $(wildcard */*.c)))
units := $(call found,*.service) $(call found,*.timer)

all: $(O)/fabctl

$(O)/fabctl: $(O)/main.o $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(FABCTL_LIBS) $(LDLIBS)

# For the tests, which bring their own main()
$(O)/libfabctl.a: $(objects)
	$(RM) $@
	$(AR) qcs $@ $^

$(O)/%.o: %.c Makefile flags.mk $(VERSION_FILE)
	@mkdir -p $(@D)
	$(CC) $(FABCTL_FLAGS) -I. $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# $(call put,FILES,FOLDER)
put = $(if $(strip $(1)),install -Dm644 -t '$(DESTDIR)$(2)' $(1))

install: all
	install -Dm755 -t '$(DESTDIR)$(bindir)' $(O)/fabctl
	install -Dm755 -t '$(DESTDIR)$(datadir)/fabctl' fleet/slurm-health-check
	install -Dm644 completion.bash '$(DESTDIR)$(datadir)/bash-completion/completions/fabctl'
	$(call put,$(call found,*.8),$(datadir)/man/man8)
	$(call put,$(call found,*.yml) $(call found,*.json),$(datadir)/fabctl)
	$(call put,$(call found,*.rules),$(udevdir)/rules.d)
	$(call put,$(units),$(unitdir))
	$(foreach unit,$(notdir $(units)), \
		sed -i 's|/usr/bin/fabctl|$(bindir)/fabctl|' '$(DESTDIR)$(unitdir)/$(unit)' &&) true

-include $(O)/main.d $(objects:.o=.d)

.PHONY: all install
.DELETE_ON_ERROR:
