/* The log pseudolikelihood with its score and information, and the control of its accuracy. */
#ifndef PD_RST_LIKELIHOOD_H
#define PD_RST_LIKELIHOOD_H

#include "rst/step.h"

typedef struct {
  const rst_model *model;
  unsigned char *level; /* of each site's coarse rule; its fine rule is one level higher */
  double *latest;       /* each site's log likelihood and score in the latest pass */
  double budget;        /* how many more nodes may be used; past that the likelihood is NaN */
  double scale[RST_MAX_TERMS]; /* how much each statistic can vary in a typical law */
  double mean_path;            /* through a point's neighbours, from the nearest to the last */
  /* A site is remote if its neighbours lie far apart. `order` lists the `ordinary` ones first. */
  int *order;
  size_t ordinary;
} rst_likelihood;

typedef struct {
  rst_moments all, ordinary;
  double nodes; /* that a whole pass took */
} rst_totals;

/* How far the coarse rules fall from the fine ones, in standard errors. */
typedef struct {
  double bias;    /* of all sites together */
  double scatter; /* the root sum of squares over the sites */
  double loglik;  /* not in standard errors */
} rst_discrepancy;

rst_likelihood rst_likelihood_of(pd_work *work, const rst_model *model);

/* Sums over the points, by their coarse or their fine rules. */
void rst_evaluate(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting, bool fine,
                  rst_totals *totals);

/* The same, with the ordinary sites taken from their quadratic model at `anchor`. */
void rst_evaluate_remote(pd_work *work, rst_likelihood *likelihood, const rst_setting *anchor,
                         const rst_totals *at_anchor, const rst_setting *setting, bool fine,
                         rst_totals *totals);

/* Sets the resolution that the sums at `setting` require. Returns false if they were made at a
 * resolution so much coarser that they cannot be trusted. */
bool rst_update_resolution(const rst_likelihood *likelihood, const rst_totals *totals,
                           rst_setting *setting);

/* Sums by the fine rules, at a setting that is one short `step` from the latest pass, which was
 * coarse. Raises each site's level until its two rules agree within its share of `tolerance`. */
rst_discrepancy rst_refine(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting,
                           const rst_step *step, double tolerance, rst_totals *totals);

/* False if every site is at the highest level already. */
bool rst_raise_levels(const rst_likelihood *likelihood);

#endif
