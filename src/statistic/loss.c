/* Sums the costs within each group directly, so the time is that of the pairs within groups. */
#include "statistic/loss.h"

typedef struct {
  pd_statistic base;
  const double *costs;
} loss;

/* `members` ascend. */
static double half_mean_cost(pd_work *work, const double *costs, size_t rows, const size_t *members,
                             size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t row = members[i];
    const double *const column = costs + row * (2 * rows - row - 1) / 2;
    for (size_t j = i + 1; j < count; j++)
      sum += column[members[j] - row - 1];
    if (i % 1024 == 1023)
      pd_poll(work);
  }
  return count > 1 ? sum / ((double)count * (double)(count - 1)) : 0;
}

static void group_losses(pd_work *work, const pd_statistic *self, const pd_round *round,
                         double *results) {
  const pd_pool *const pool = round->pool;
  size_t *const members = PD_NEW(work, size_t, pool->rows);
  for (int lane = 0; lane < round->pack.lanes; lane++)
    for (int g = 0; g < round->design->groups; g++) {
      size_t count = 0;
      for (size_t row = 0; row < pool->rows; row++) {
        members[count] = row;
        count += (size_t)pd_times(&round->pack, (size_t)pool->unit[row], lane, g);
      }
      *results++ = half_mean_cost(work, ((const loss *)self)->costs, pool->rows, members, count);
    }
}

const pd_statistic *pd_loss_statistic(pd_work *work, int groups, const double *costs) {
  loss *const self = PD_NEW(work, loss, 1);
  *self = (loss){{.parts = {{"loss", (size_t)groups}}, .of_round = group_losses}, costs};
  return &self->base;
}
