# The size of the whole difference: the share of a group's mass that would have to move to make it
# like the rest, which is their total variation distance.
#
# That is the largest difference between their shares of any one set. The set is learnt from the
# contrasts on nine tenths of the units and measured on the other tenth, in turn, so that chance
# differences do not count. A learnt set is not quite the best, so the estimate errs on the low
# side.

effect_folds <- 10L
effect_level <- 0.95

# With fewer independent units than this, the estimate depends on how the folds fall, so they are
# drawn several times.
steady_clusters <- 1000
most_divisions <- 5

# Beyond this many units the pattern of folds repeats, since a shuffle of millions takes seconds.
longest_shuffle <- 2^16

no_effect <- list(estimate = NA_real_, conf.low = NA_real_, conf.high = NA_real_)

# A list with the `estimate` and its interval. Three groups or more get the mean over the groups.
moved_share <- function(outlook, tested, design) {
  cluster <- row_clusters(design)
  folds <- draw_folds(cluster, length(design$unit))
  groups <- contrasted_groups(design)
  estimate <- 0
  influence <- NULL
  for (g in groups) {
    # A difference of shares is the slope of being in the set on being in the group.
    member <- group_membership(design, g)
    excess <- if (is.null(design$weights)) member else design$weights * member
    sets <- lapply(folds, held_out_set, outlook, tested, excess, design$weights)
    inside <- within_strata(Reduce(`+`, sets), design) / length(sets)
    total <- inner(excess, member) * length(groups)
    slope <- inner(excess, inside) / total
    estimate <- estimate + slope
    own <- excess * (inside - slope * length(groups) * member) / total
    influence <- if (is.null(influence)) own else influence + own
  }
  effect_interval(estimate, if (is.null(cluster)) influence else sums_by(influence, cluster))
}

inner <- function(a, b) c(crossprod(a, b))

# One or more divisions into folds, each a fold for each of the `rows`. A `cluster` stays whole.
draw_folds <- function(cluster, rows) {
  clusters <- if (is.null(cluster)) rows else max(cluster)
  divisions <- clamp(ceiling(steady_clusters / clusters), c(1, most_divisions))
  folds <- rep_len(seq_len(effect_folds), min(clusters, longest_shuffle))
  lapply(seq_len(divisions), function(division) {
    drawn <- rep_len(folds[sample.int(length(folds))], clusters)
    if (is.null(cluster)) drawn else drawn[cluster]
  })
}

# One of two groups speaks for both. A group that has its strata to itself is compared with nothing.
contrasted_groups <- function(design) {
  if (design$groups == 2L) {
    return(1L)
  }
  which(movable_units(stratum_counts(design)) > 0)
}

# From the `influence` of each cluster on the estimate. Each also helps to learn the other folds'
# sets, which doubles the variance when the groups are alike. The last term keeps an interval about
# a perfect separation from being a point.
effect_interval <- function(estimate, influence) {
  clusters <- length(influence)
  variance <- inner(influence, influence) * (2 - clamp(estimate, 0:1)) + (2 / clusters)^2
  margin <- stats::qt((1 + effect_level) / 2, max(1, clusters - 2)) * sqrt(variance)
  as.list(stats::setNames(clamp(max(0, estimate) + c(0, -margin, margin), 0:1), names(no_effect)))
}

# Whether each row lies in the set that the other folds give. Each scale of each view offers
# a set, and a fold takes the offer that did best on the others.
held_out_set <- function(fold, outlook, tested, excess, weights) {
  offers <- Map(function(view, result) {
    neighbourhood_sets(view, result$near$scale, fold_masses(view$cells, excess, weights, fold))
  }, outlook$views, tested$views)
  moments <- outlook$moments
  if (length(offers) > 1L) {
    offers$means <- mean_set(moments, fold_masses(moments$cells, excess, weights, fold))
  }
  counts <- lengths(offers)
  offers <- unlist(offers, recursive = FALSE)
  gains <- vapply(offers, function(offer) colSums(offer$inside * offer$held), numeric(effect_folds))
  chosen <- max.col(less_columns(-gains, -colSums(gains)), "last")
  # Offers of one view share their slots, so each view takes one pass over the rows.
  view <- rep.int(seq_along(counts), counts)
  Reduce(`|`, lapply(unique(view[chosen]), function(v) {
    own <- offers[[match(v, view)]]
    inside <- array(FALSE, dim(own$inside))
    for (k in which(view[chosen] == v)) inside[, k] <- offers[[chosen[k]]]$inside[, k]
    inside[own$slot]
  }))
}

# Matrices of cells by folds: the excess that each fold `held` out, and that of the other folds to
# `learn` from, which sums to 0. `slot` is each row's place in them.
fold_masses <- function(cells, excess, weights, fold) {
  slot <- cell_slots(cells, fold)
  by_fold <- function(weights) {
    matrix(weights_by(slot, weights, cells$count * effect_folds), cells$count)
  }
  held <- by_fold(excess)
  learn <- rowSums(held) - held
  mass <- by_fold(weights)
  mass <- rowSums(mass) - mass
  share <- colSums(learn) / pmax.int(colSums(mass), .Machine$double.xmin)
  list(slot = slot, held = held, learn = learn - mass * rep(share, each = cells$count))
}

new_offer <- function(scores, masses) c(list(inside = scores > 0), masses[c("held", "slot")])

# A cell is in a scale's set if the contrasts of the neighbourhoods that hold it are positive on the
# whole.
neighbourhood_sets <- function(view, standardising, masses) {
  lapply(view$supports$near$blocks, function(scale) {
    contrasts <- node_sums(scale, masses$learn) * standardising[scale$nodes]^2
    new_offer(cell_sums(scale, contrasts, view$cells$count), masses)
  })
}

# In many columns a shift shows best to a linear discriminant.
mean_set <- function(moments, masses) {
  linear <- moments$supports[intersect(c("white", "columns"), names(moments$supports))]
  lapply(linear, function(support) {
    new_offer(support$values %*% crossprod(support$values, masses$learn), masses)
  })
}
