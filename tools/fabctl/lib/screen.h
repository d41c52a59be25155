/* SPDX-License-Identifier: GPL-2.0 */
/* Redrawing a terminal. */
#ifndef FABCTL_LIB_SCREEN_H
#define FABCTL_LIB_SCREEN_H

/* Put the text that @print prints in the place of all that the terminal shows. */
void screen_redraw(void (*print)(void *context), void *context);

#endif
