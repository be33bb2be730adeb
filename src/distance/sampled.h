/* The Hungarian method from the duals of a sample. */
#ifndef PD_SAMPLED_H
#define PD_SAMPLED_H

#include "distance/problem.h"

/* Lays out merged sides and sets `partner` as pd_wasserstein() does, or gives up and returns false.
 * `budget` is in scans. `is_far` fits the index to mass that moves far, which slows other searches.
 */
bool pd_solve_from_sample(pd_problem *problem, bool is_far, double budget, int *partner);

#endif
