/* An assignment problem, laid out for the solvers. */
#ifndef PD_PROBLEM_H
#define PD_PROBLEM_H

#include "distance/side.h"

typedef struct {
  pd_work *work;
  const pd_cost *cost;
  const pd_budgets *budgets;
  const pd_points *x, *y;        /* x has no more points than y */
  const double *x_lean, *y_lean; /* for pd_new_side() */
  pd_side a, b;                  /* of x and of y */
} pd_problem;

/* With the options of pd_new_side(). */
void pd_lay_sides(pd_problem *problem, int options);

/* Merges the repeats, and gives many points an index. */
void pd_lay_merged_sides(pd_problem *problem);

/* Sets feasible weights that know only the sizes of the diagrams. */
void pd_start_cold(const pd_problem *problem);

int pd_distinct_points(const pd_points *points);

#endif
