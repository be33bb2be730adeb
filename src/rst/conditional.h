/* The conditional distribution (the law) of one point given its neighbours, and its moments.
 *
 * Its density is proportional to exp(-beta . T(z)) on the half plane, and beta . T is called the
 * energy. With d_j the distance from z to neighbour j, the statistics T are d_1, the differences
 * d_j - d_(j-1), and last minus the log density. So beta holds the tail sums theta_j + ... +
 * theta_k, and last alpha. Differences are far less correlated than distances. Only the first
 * coefficient, called the pull, governs the tails. */
#ifndef PD_RST_CONDITIONAL_H
#define PD_RST_CONDITIONAL_H

#include "rst/rule.h"

enum { RST_MAX_TERMS = RST_MAX_K + 1, RST_MAX_PAIRS = RST_MAX_TERMS * (RST_MAX_TERMS + 1) / 2 };

/* Symmetric matrices keep their lower triangle, row by row. */
static inline int rst_pair(int row, int column) {
  return row * (row + 1) / 2 + column;
}

static inline double rst_dot(const double *a, const double *b, int count) {
  double sum = 0;
  for (int j = 0; j < count; j++)
    sum += a[j] * b[j];
  return sum;
}

typedef struct {
  int k;
  rst_sites sites;
  const int *neighbours;
  rst_density density;
  double *log_density; /* at each site */
} rst_model;

/* Makes the sites, their neighbours and the density. */
rst_outcome rst_model_of(pd_work *work, const double *birth, const double *death, size_t count,
                         const rst_options *options, rst_model *model);

/* Sets `log_density` from the sites and the density. */
void rst_read_density(pd_work *work, rst_model *model);

typedef struct {
  double beta[RST_MAX_TERMS];
  int terms;         /* k leaves out the density, and needs alpha = 0; otherwise k + 1 */
  double resolution; /* differences in the statistics that rounding must not blur */
} rst_setting;

typedef struct {
  double loglik;
  double score[RST_MAX_TERMS];
  double information[RST_MAX_PAIRS];
} rst_moments;

/* The terms of one point at `site`, by the rules of one level. Returns the nodes used. */
double rst_conditional(pd_work *work, const rst_model *model, const rst_setting *setting,
                       size_t site, int level, rst_moments *moments);

/* One coordinate of a conditional law, as a histogram whose cells start at `low`. */
typedef struct {
  size_t count;
  double low;
  double *width, *mass;
} rst_margin;

/* False if the law cannot be integrated. The margins stay allocated. */
bool rst_margins_of(pd_work *work, const rst_model *model, const rst_setting *setting, size_t site,
                    int level, rst_margin margin[2]);

/* exp(-beta . (T - centre) - shift), in coordinates from one of the neighbours. */
typedef struct {
  int k, terms;
  const double *beta;
  double neighbour[2][RST_MAX_K];
  double centre[RST_MAX_TERMS];
  double shift;
  bool wide; /* the window dwarfs the neighbours' spread, so d_j - d_(j-1) would cancel in floats */
  const float *log_density; /* on the nodes, less its value at the origin */
  float *node_mass;         /* if not NULL, gets each node's term of the mass */
} rst_integrand;

/* Weighted sums of 1, of T - centre and of its products. */
typedef struct {
  double mass;
  double first[RST_MAX_TERMS];
  double second[RST_MAX_PAIRS];
  double peak; /* the largest exponent */
} rst_sums;

PD_DECLARE_KERNEL(void, rst_sum_floats,
                  (pd_work * work, const rst_integrand *f, const rst_rule rule[2], rst_sums *sums));
PD_DECLARE_KERNEL(void, rst_sum_doubles,
                  (pd_work * work, const rst_integrand *f, const rst_rule rule[2], rst_sums *sums));

/* Adds `share` of each node's mass to its cell of both margins. The first margin is padded. */
PD_DECLARE_KERNEL(void, rst_sum_margins,
                  (const float *node_mass, double share, const rst_margin margin[2]));

#endif
