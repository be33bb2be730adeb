# Recognises rows that are plainly sorted or repeated. That order was imposed after sampling, so it
# raises no false alarms, however strong the autocorrelation that it brings.

# A column that runs one way is a "key" of a sort, or a "clock" if its steps are even, as those of a
# date or a month are. Any other is "free".
column_roles <- function(points) {
  steps <- diff(points)
  roles <- rep("free", ncol(points))
  for (j in which(runs_one_way(steps))) {
    sizes <- abs(steps[steps[, j] != 0, j])
    even <- mean(abs(sizes - stats::median(sizes)) < 1e-6 * sizes) > step_shares[["even"]]
    roles[j] <- if (isTRUE(even)) "clock" else "key"
  }
  roles
}

runs_one_way <- function(steps) {
  up <- colSums(steps > 0)
  down <- colSums(steps < 0)
  up + down > 0 & pmax.int(up, down) >= step_shares[["one_way"]] * (up + down)
}

is_sorted <- function(points, ranks, roles, level) {
  if (any(roles == "key") || all(roles == "clock")) {
    return(TRUE)
  }
  if (all(roles == "free")) {
    return(FALSE)
  }
  tied <- rowSums(diff(points[, roles == "clock", drop = FALSE]) != 0) == 0
  mean(tied) > 0.5 && !depends_within(ranks[, roles == "free", drop = FALSE], tied, level)
}

# A table of counts whose rows were repeated: most rows equal the one before, and the distinct rows
# come in one order, perhaps several times over.
is_repeated <- function(points) {
  steps <- diff(points)
  mean(rowSums(steps != 0) == 0) > 0.5 &&
    runs_one_way(matrix(diff(as_codes(find_cells(points, 1)$cell))))
}

# A rounded reading that was sorted looks like a calendar. But within a month a time series goes on
# being one, whereas rows that tie in a sort are in no order, or are sorted again.
depends_within <- function(ranks, tied, level) {
  run <- cumsum(c(TRUE, !tied))
  ranks <- ranks[, !runs_one_way(diff(ranks)[tied, , drop = FALSE]), drop = FALSE]
  ncol(ranks) > 0L && length(autocorrelated(residuals_by(ranks, run), 1L, level)) > 0L
}
