/* The log pseudolikelihood with its score and information, and the control of its accuracy. */
#ifndef PD_RST_LIKELIHOOD_H
#define PD_RST_LIKELIHOOD_H

#include "rst/step.h"

typedef struct {
  const rst_model *model;
  unsigned char *level; /* of each site's coarse rule; its fine rule is one level higher */
  double *latest;       /* each site's log likelihood and score in the latest pass */
  double budget;        /* how many more nodes may be used; past that the likelihood is NaN */
  double stiffness;     /* if positive, sites with a longer rst_spread() than this are softened */
} rst_likelihood;

/* How far the coarse rules fall from the fine ones, in standard errors. */
typedef struct {
  double bias;    /* of all sites together */
  double scatter; /* the root sum of squares over the sites */
  double loglik;  /* not in standard errors */
} rst_discrepancy;

rst_likelihood rst_likelihood_of(pd_work *work, const rst_model *model);

/* The length of the path through a site's neighbours, in order. */
double rst_spread(const rst_model *model, size_t site);

/* Sums over the points, by their coarse or their fine rules. */
void rst_evaluate(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting, bool fine,
                  rst_moments *total);

/* Sums by the fine rules, at a setting that is the short `step` on from the latest pass, which was
 * coarse. Raises each site's level until its two rules agree to its share of `tolerance`. */
rst_discrepancy rst_refine(pd_work *work, rst_likelihood *likelihood, const rst_setting *setting,
                           const rst_step *step, double tolerance, rst_moments *total);

/* False if every site is at the highest level already. */
bool rst_raise_levels(const rst_likelihood *likelihood);

#endif
