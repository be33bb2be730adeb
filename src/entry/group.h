/* The .Call entries of group.c. */
#ifndef PD_ENTRY_GROUP_H
#define PD_ENTRY_GROUP_H

#include "entry/entry.h"

SEXP joint_loss_call(SEXP list);
SEXP permuted_losses_call(SEXP list, SEXP streams);
SEXP all_losses_call(SEXP list, SEXP count);
#define PD_GROUP_CALLS PD_CALL(joint_loss, 1), PD_CALL(permuted_losses, 2), PD_CALL(all_losses, 2),

#endif
