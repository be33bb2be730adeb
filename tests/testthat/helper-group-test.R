twin_joint_loss <- function(distances, group, q = 2) {
  costs <- as.matrix(distances)^q
  sum(vapply(split(seq_along(group), group), function(i) {
    sum(costs[i, i]) / (2 * length(i) * (length(i) - 1))
  }, 0))
}

# Diagrams of two dimensions, whose bars last `zero` and `one` longer than usual. Those of dimension
# 1 are then multiplied by `scale`.
two_dimensional <- function(zero, one, scale = 1) {
  dimension <- rep(0:1, each = 5)
  unit <- scale^dimension
  Map(function(zero, one) {
    birth <- stats::runif(10)
    death <- birth + c(zero, one)[dimension + 1] + stats::runif(10)
    data.frame(dimension, birth = unit * birth, death = unit * death)
  }, zero, one)
}

normal_diagrams <- function(sizes, sd = 1) {
  kde_diagram(Map(function(n, sd) matrix(stats::rnorm(2 * n, sd = sd), n), sizes, sd), 0.3)
}

# Three groups of six, of which the last has much thicker rings.
ring_test <- function(...) {
  withr::local_seed(1)
  noise <- rep(c(thin = 0.1, same = 0.1, thick = 0.3), each = 6)
  diagrams <- kde_diagram(lapply(noise, function(sd) sample_circles(200, noise = sd)), 0.2)
  pd_group_test(diagrams, factor(names(noise), unique(names(noise))), ..., seed = 1)
}

# The share of `trials` seeded p-values that are at most 0.05.
rejection_rate <- function(trials, p_value) {
  p <- vapply(seq_len(trials), function(seed) withr::with_seed(seed, p_value()), 0)
  mean(p <= 0.05 & !is.na(p))
}

# PERMANOVA's and DISCO's F ratios, and Bartlett's statistic of the groups' mean distances.
twin_group_statistics <- function(distances, group) {
  members <- split(seq_along(group), group)
  freedom <- lengths(members) - 1
  ratio <- function(costs) {
    within <- sum(vapply(members, function(i) sum(costs[i, i]) / length(i), 0))
    (sum(costs) / length(group) - within) / (length(members) - 1) / (within / sum(freedom))
  }
  distances <- as.matrix(distances)
  spread <- vapply(members, function(i) mean(stats::as.dist(distances[i, i])), 0)
  c(ratio(distances^2), ratio(distances),
    sum(freedom * log(stats::weighted.mean(spread, freedom) / spread)))
}

# Diagrams of `count` windows of white noise, of which each overlaps the next three.
overlapping_windows <- function(count) {
  x <- stats::rnorm(10 * count + 40)
  grid_diagram(lapply(seq_len(count), function(i) x[10 * i + 1:40]))
}
