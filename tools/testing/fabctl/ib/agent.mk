# SPDX-License-Identifier: GPL-2.0
# The simulated nodes, traffic and clock. The demo and the benchmark build them with this file alone.

agent := $(O)/ib/agent.so $(O)/ib/agentctl $(O)/ib/clock.so $(O)/ib/flows $(O)/ib/safe-fork.so

agent: $(agent)

$(O)/ib/agent.so: ib/agent-ibsim.c ib/agent.c
$(O)/ib/clock.so: ib/clock.c
$(O)/ib/flows: ib/flows.c
$(O)/ib/safe-fork.so: ib/safe-fork.c
$(O)/ib/agent.so $(O)/ib/clock.so $(O)/ib/safe-fork.so: AGENT_FLAGS := -shared -fPIC
$(O)/ib/agentctl: ib/agentctl.c
$(agent): ib/agent.h
	@mkdir -p $(@D)
	gcc -D_GNU_SOURCE -O2 -Wall -Werror $(AGENT_FLAGS) -o $@ $(filter %.c,$^)

.PHONY: agent
