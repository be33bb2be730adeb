/* Supports whose nodes are linear in the masses of the cells. They give contrasts, not diagrams. */
#ifndef PD_SUPPORT_LINEAR_H
#define PD_SUPPORT_LINEAR_H

#include "engine/engine.h"
#include "pool/sparse.h"

/* The matrix must list its cells. */
const pd_support *pd_sparse_support(pd_work *work, const pd_sparse *matrix);

/* A node for each column of `values`, which has a row for each cell. */
const pd_support *pd_dense_support(pd_work *work, const pd_matrix *values);

/* Minus the distances between the cells, whose quadratic form is the energy statistic. It serves
 * only that form, and so holds one triangle of the matrix. */
const pd_support *pd_energy_support(pd_work *work, const pd_matrix *distances);

/* Dense nodes are taken a few at a time, so that each cell's mass is read once for them all. */
enum { PD_PANEL_NODES = 8 };

typedef struct {
  size_t cells;  /* the first so many have values */
  float *values; /* [cell][node] */
} pd_node_panel;

PD_DECLARE_KERNEL(void, pd_apply_sparse,
                  (const pd_sparse *matrix, const float *mass, float *image));
PD_DECLARE_KERNEL(void, pd_apply_panel,
                  (const pd_node_panel *panel, const float *mass, float *image));

#endif
