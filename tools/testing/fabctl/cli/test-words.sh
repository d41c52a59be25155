# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The source and the manual use the words that an operator would search for: worker, config,
# fix, sampler, counter, context, directory, and NIC or HCA, in place of these.

AVOIDED='errand|wish|mend|looker|tally|tallies|patient|folder|card'

# A released JSON key, a text that older versions saved in their files, and a guest test's name
# shellcheck disable=SC2016
RELEASED='["`]card["`]|the card held that up|`doctor-card`'

# avoided_words PATH...: the lines that have one, also as a part of an identifier
avoided_words()
{
	matches -rniP "(?:$RELEASED)(*SKIP)(*FAIL)|(?<![a-z])($AVOIDED)(s|es|ed|ing)?(?![a-z])" "$@"
}

test_the_usual_words_are_used()
{
	(cd "$TOP" && avoided_words tools/fabctl README.md Documentation) | diff /dev/null -

	printf '%s\n' 'Mend that.' 'MAX_ERRANDS' '"card", a card' '"card"' 'discards' 'amended' >planted
	expect "the planted words" "$(avoided_words planted | cut -d: -f1 | paste -sd,)" 1,2,3
}
