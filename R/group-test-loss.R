# From diagrams to the statistics of a group test. Costs are powers of distances, held as a dist
# object holds them, and there is one set of them for each homology dimension. Every statistic is a
# function of the groups' losses, where a loss is half the mean cost between two members of a group.

count_diagrams <- function(diagrams, call) {
  if (!inherits(diagrams, "dist")) {
    if (!is_diagram_list(diagrams)) {
      abort_argument(diagrams, "a list of diagrams or a dist object", "diagrams", call)
    }
    return(length(diagrams))
  }
  size <- attr(diagrams, "Size", exact = TRUE)
  if (!is.numeric(diagrams) || !rlang::is_scalar_integerish(size, finite = TRUE) ||
        length(diagrams) != choose(size, 2)) {
    pd_abort("{.arg diagrams} is a damaged dist object: its length does not fit its size.",
             call = call)
  }
  size
}

# A list of the `distances` between the diagrams `kept`, with a dist object for each dimension.
# Unless distances were given, it also has those `diagrams` and their `metric`.
measure_diagrams <- function(x, kept, options, call) {
  if (inherits(x, "dist")) {
    if (length(options)) {
      pd_abort("{.arg {names(options)[1]}} has no use when {.arg diagrams} is a dist object.",
               call = call)
    }
    measured <- list(distances = list(subset_distances(x, kept)))
  } else {
    diagrams <- read_diagrams(x, "diagrams", call)[kept]
    given <- c(options, list(method = "wasserstein", p = 2, norm = Inf, essential = TRUE))
    dimension <- if (is.null(given$dimension)) dimensions_in_common(diagrams) else given$dimension
    metric <- read_metric(given$method, given$p, dimension, given$norm, call,
                          essential = given$essential)
    metric$dimension <- unique(metric$dimension)
    check_bare_pairs(unclass(x)[kept], metric, call)
    measured <- list(distances = distance_tables(diagrams, NULL, metric, call, "diagrams"),
                     diagrams = diagrams, metric = metric)
  }
  for (values in measured$distances) check_usable_distances(values, kept, call)
  measured
}

# Those in which some diagram has a pair, as far as all were computed.
dimensions_in_common <- function(diagrams) {
  held <- unique(unlist(lapply(diagrams, .subset2, "dimension"), use.names = FALSE))
  held <- held[held <= min(Inf, unlist(lapply(diagrams, attr, "max_dimension", exact = TRUE)))]
  if (length(held)) sort(held) else 0L
}

check_usable_distances <- function(distances, kept, call) {
  bad <- which(!is.finite(distances) | distances < 0)[1]
  if (is.na(bad)) {
    return()
  }
  size <- length(kept)
  ends <- cumsum(as.double(rev(seq_len(size - 1))))
  first <- which(ends >= bad)[1]
  pair <- kept[c(first, size - ends[first] + bad)] # nolint: object_usage_linter.
  pd_abort(c(
    "The {c(attr(distances, 'method'), 'distance')[1]} between diagrams {pair} of {.arg diagrams} \\
     is {distances[bad]}.",
    i = if (isTRUE(distances[bad] == Inf)) {
      "They have unequal numbers of infinite bars. Leave those out with \\
       {.code essential = FALSE}, or give them a finite end."
    }
  ), call = call)
}

# The distances between some `rows`, which ascend.
subset_distances <- function(distances, rows) {
  size <- attr(distances, "Size")
  if (length(rows) == size) {
    return(distances)
  }
  later <- length(rows) - seq_along(rows)
  start <- (rows - 1) * (size - rows / 2) - rows
  structure(distances[rep.int(start, later) + rows[sequence(later, seq_along(rows) + 1L)]],
            Size = length(rows), Labels = attr(distances, "Labels")[rows], Diag = FALSE,
            Upper = FALSE, method = attr(distances, "method"), class = "dist")
}

# The mean of a square matrix over each block of rows and columns.
block_means <- function(values, block) means_by(t(means_by(values, block)), block)

# The `costs` between units, each dimension in a `scale` that keeps its powers finite. The cost
# between two units is the mean over their diagrams, so costs within a unit are not used.
unit_costs <- function(distances, unit, q) {
  longest <- vapply(distances, max, 0, .Machine$double.xmin, USE.NAMES = FALSE)
  costs <- Map(function(values, longest) {
    costs <- (values / longest)^q
    if (anyDuplicated(unit)) stats::as.dist(block_means(as.matrix(costs), unit)) else costs
  }, distances, longest)
  list(costs = costs, scale = longest^q)
}

# The costs of the joint `loss` with their `scale`, and for the default test those of the `energy`.
test_costs <- function(distances, unit, q) {
  loss <- unit_costs(distances, unit, c(q, 2)[1L])
  list(loss = loss$costs, scale = loss$scale,
       energy = if (is.null(q)) unit_costs(distances, unit, 1)$costs)
}

# A value below this share of those that it was computed from is rounding error.
rounding_share <- 64 * .Machine$double.eps

# If the costs are squared distances between points, these are the ones left when each stratum's
# mean is subtracted from its points. Without this step, a difference between the strata could hide
# an opposite one between the groups. The labels are not used, so the test stays exact.
residual_costs <- function(costs, stratum) {
  centred <- residuals_by(t(residuals_by(as.matrix(costs), stratum)), stratum)
  residuals <- stats::as.dist(centred - outer(diag(centred), diag(centred), `+`) / 2)
  replace(residuals, residuals < rounding_share * max(costs), 0)
}

# For each set of `costs`, the `pooled` loss of all the units, and a matrix of the `groups`' losses,
# with the observed ones in row 1 and those of the `draws` below.
group_losses <- function(costs, design, draws) {
  if (has_strata(design)) costs <- lapply(costs, residual_costs, row_strata(design))
  seconds <- 3e-10 * sum(tabulate(design$group)^2)
  experiment <- new_experiment(design, list(), lapply(costs, function(values) {
    list(kind = "loss", costs = as.double(values), seconds = seconds)
  }))
  unname(Map(function(result, values) list(groups = result$loss, pooled = mean(values) / 2),
             run_test(experiment, draws), costs))
}

# The F ratio of an analysis of variance, in which a loss takes the place of a variance.
pseudo_f <- function(losses, sizes) {
  total <- (sum(sizes) - 1) * losses$pooled
  within <- pmax.int(c(losses$groups %*% (sizes - 1)), rounding_share * total, .Machine$double.xmin)
  between <- ifelse(total - within > tie_tolerance * total, total - within, 0)
  (between / (length(sizes) - 1)) / (within / (sum(sizes) - length(sizes)))
}

# Bartlett's statistic for equal variances, again with losses in their place.
bartlett_statistic <- function(losses, sizes) {
  shares <- losses$groups / max(losses$pooled, .Machine$double.xmin) + rounding_share
  freedom <- sizes - 1
  statistic <- c(sum(freedom) * log(shares %*% freedom / sum(freedom)) - log(shares) %*% freedom)
  ifelse(statistic > tie_tolerance, statistic, 0)
}

# The weights of the default test. The first two statistics mostly agree, so a fifth for dispersion
# costs them little power.
group_test_weights <- c(PERMANOVA = 0.4, Energy = 0.4, Dispersion = 0.2)

# Each matrix has the observed values in row 1 and those of the `draws` below. The joint `losses`
# and the `evidence`, which is large against the hypothesis, have a column for each dimension.
# `statistics` has a matrix for each dimension, with a column for each statistic that is tested.
group_statistics <- function(costs, design, draws) {
  count <- length(costs$loss)
  found <- group_losses(c(costs$loss, costs$energy), design, draws)
  joint <- do.call(cbind, lapply(found[seq_len(count)], function(losses) rowSums(losses$groups)))
  losses <- joint * rep(costs$scale, each = nrow(joint))
  if (!length(costs$energy)) {
    return(list(losses = losses, evidence = 1 / pmax(joint, .Machine$double.xmin),
                statistics = lapply(seq_len(count), function(j) cbind(Loss = losses[, j]))))
  }
  sizes <- tabulate(design$group)
  statistics <- Map(function(squared, plain) {
    cbind(PERMANOVA = pseudo_f(squared, sizes), Energy = pseudo_f(plain, sizes),
          Dispersion = bartlett_statistic(plain, sizes))
  }, found[seq_len(count)], found[-seq_len(count)])
  evidence <- lapply(statistics, function(x) log(rowSums(weighted_evidence(x, group_test_weights))))
  list(losses = losses, evidence = do.call(cbind, evidence), statistics = statistics)
}
