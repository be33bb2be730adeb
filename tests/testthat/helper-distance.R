# Slow twins of the distances, on the full cost matrix in which each point has its own copy of the
# diagonal, and random diagrams to try them on.

twin_lengths <- function(x, y, norm) {
  across <- abs(outer(x[, 1], y[, 1], "-"))
  up <- abs(outer(x[, 2], y[, 2], "-"))
  longer <- pmax(across, up)
  between <- longer * (1 + (pmin(across, up) / longer)^norm)^(1 / norm)
  between[longer == 0] <- 0
  gap <- function(points) abs(points[, 2] - points[, 1]) / 2 * 2^(1 / norm)
  rbind(cbind(between, matrix(gap(x), nrow(x), nrow(x))),
        cbind(matrix(gap(y), nrow(y), nrow(y), byrow = TRUE), matrix(0, nrow(y), nrow(x))))
}

# The row that each column gets in a cheapest assignment.
twin_assignment <- function(costs) {
  size <- nrow(costs)
  owner <- integer(size)
  price <- numeric(size)
  for (root in seq_len(size)) {
    path <- costs[root, ] + price
    previous <- integer(size)
    done <- logical(size)
    repeat {
      j <- which.min(ifelse(done, NA, path))
      if (owner[j] == 0L) break
      done[j] <- TRUE
      values <- costs[owner[j], ] + price
      onward <- path[j] + (values - values[j])
      better <- !done & onward < path
      path[better] <- onward[better]
      previous[better] <- j
    }
    price[done] <- price[done] + (path[j] - path[done])
    while (previous[j] > 0L) {
      owner[j] <- owner[previous[j]]
      j <- previous[j]
    }
    owner[j] <- root
  }
  owner
}

twin_bottleneck <- function(lengths) {
  candidates <- sort(unique(c(lengths)))
  while (length(candidates) > 1L) {
    lower <- seq_len(length(candidates) %/% 2L)
    long <- lengths > candidates[length(lower)]
    fits <- !any(long[cbind(twin_assignment(long + 0), seq_len(nrow(long)))])
    candidates <- if (fits) candidates[lower] else candidates[-lower]
  }
  candidates
}

p_norm <- function(lengths, p) {
  longest <- max(lengths, 0)
  if (p == Inf || longest %in% c(0, Inf)) longest else longest * sum((lengths / longest)^p)^(1 / p)
}

twin_distance <- function(x, y, p, norm = Inf) {
  if (nrow(x) + nrow(y) == 0L) {
    return(0)
  }
  lengths <- twin_lengths(x, y, norm)
  bottleneck <- twin_bottleneck(lengths)
  if (p == Inf || bottleneck == 0) {
    return(bottleneck)
  }
  owner <- twin_assignment(pmin((lengths / bottleneck)^p, 2 * nrow(lengths)))
  p_norm(lengths[cbind(owner, seq_along(owner))], p)
}

# Tries every matching.
brute_distance <- function(x, y, p, norm) {
  lengths <- twin_lengths(x, y, norm)
  extend <- function(i, free, used) {
    if (i > nrow(x)) {
      return(p_norm(c(used, lengths[nrow(lengths), free]), p))
    }
    min(extend(i + 1, free, c(used, lengths[i, ncol(lengths)])),
        vapply(free, function(j) extend(i + 1, setdiff(free, j), c(used, lengths[i, j])), 0))
  }
  extend(1, seq_len(nrow(y)), numeric())
}

# Whether some cycle of exchanges saves more than `tolerance` a step, by Bellman and Ford's method.
has_cheaper_cycle <- function(costs, owner, tolerance) {
  moves <- costs[owner, ] - costs[cbind(owner, seq_along(owner))]
  label <- numeric(length(owner))
  changed <- seq_along(owner)
  for (round in seq_along(owner)) {
    old <- label
    for (j in changed) label <- pmin(label, label[j] + moves[j, ] + tolerance)
    changed <- which(label < old)
    if (!length(changed)) {
      return(FALSE)
    }
  }
  TRUE
}

bars <- function(birth, lifetime) cbind(birth = birth, death = birth + lifetime)

bar_kinds <- list(
  spread = function(n) bars(runif(n), runif(n)),
  diagonal = function(n) bars(runif(n), 0.05 * rexp(n)),
  cluster = function(n) bars(rnorm(n, runif(1, 0, 0.02), 0.01), rnorm(n, 5, 0.01)),
  line = function(n) bars(numeric(n), rexp(n)),
  same_death = function(n) cbind(birth = -round(rexp(n), 2), death = numeric(n)),
  lattice = function(n) bars(sample(0:3, n, TRUE), sample(0:4, n, TRUE)),
  rounded = function(n) round(bars(runif(n), 1 + runif(n)) * 30),
  many_scales = function(n) bars(runif(n) * 1e-3, exp(rnorm(n, -6, 4)))
)

pick <- function(values) values[[sample.int(length(values), 1L)]]

# Two diagrams of one kind. Some are near copies, and some share a far longer bar.
random_pair <- function(sizes, kind = pick(bar_kinds)) {
  x <- kind(pick(sizes))
  y <- kind(pick(sizes))
  stretch <- 1 + runif(nrow(x)) * 10^runif(1, -13, 0)
  if (runif(1) < 0.15) y <- bars(x[, 1], (x[, 2] - x[, 1]) * stretch)
  long <- if (runif(1) < 0.2) bars(0, 10^pick(c(3, 12, 200)))
  list(x = rbind(x, long), y = rbind(long, y))
}

random_order <- function() pick(c(1, 1, 1.5, 2, 2, 3, 7.5, 40, 1000, Inf, Inf))
random_norm <- function() pick(c(Inf, Inf, Inf, 1, 2, 1.3, 70))

agrees <- function(got, wanted, tolerance = 1e-10) {
  close <- got == wanted || is.finite(wanted) && abs(got - wanted) <= tolerance * wanted
  if (close) TRUE else sprintf("got %.15g for %.15g", got, wanted)
}

# The bits of the solvers, as in src/distance/distance.h.
solver_bits <- c(alignment = 1, cold = 2, sampled = 4, auction = 8, index = 16, paths = 32,
                 threshold = 64, planes = 128)

# The distance under `budgets`, a list of those that are not as usual, and the solvers that gave it.
solve_under <- function(budgets, x, y, p, norm = Inf) {
  metric <- read_metric("wasserstein", p, 0, norm, NULL)
  found <- .Call(C_matching, as_pd_diagram(x), as_pd_diagram(y), metric, budgets)
  list(distance = found$distance,
       solvers = names(solver_bits)[bitwAnd(found$solvers, solver_bits) > 0])
}

# Unlike diagrams of one kind, with repeats, so that no solver is spared by a shortcut.
repeating_pair <- function(sizes, kinds) {
  kind <- pick(bar_kinds[kinds])
  lapply(list(x = 0, y = 1), function(side) {
    points <- kind(pick(sizes))
    points[rep(seq_len(nrow(points)), 1 + rbinom(nrow(points), 1, 0.5)), ]
  })
}

# TRUE if these solvers, and no others, find the distance `wanted`.
solved_by <- function(solvers, budgets, pair, p, norm, wanted) {
  found <- solve_under(budgets, pair$x, pair$y, p, norm)
  # High orders take their scale from the bottleneck distance.
  ran <- if (p < Inf) setdiff(found$solvers, "paths") else found$solvers
  if (!setequal(ran, solvers)) paste("solved by", toString(ran)) else agrees(found$distance, wanted)
}

# The row of the full matrix that each of its columns gets under a pd_matching.
matching_owners <- function(matching, n, m) {
  pairs <- matching[!is.na(matching$x + matching$y), ]
  owner <- integer(n + m)
  owner[pairs$y] <- pairs$x
  alone <- setdiff(seq_len(n), pairs$x)
  owner[m + alone] <- alone
  owner[owner == 0L] <- n + seq_len(m)
  owner
}

# Checks a matching with no solver: it is complete, has the costs stated, and cannot be improved.
matching_is_optimal <- function(x, y, p, norm) {
  matching <- pd_matching(x, y, p = p, norm = norm)
  off_diagonal <- function(points) which(points[, 1] != points[, 2])
  if (!identical(sort(matching$x), unname(off_diagonal(x))) ||
        !identical(sort(matching$y), unname(off_diagonal(y)))) {
    return("a point is missing or used twice")
  }
  lengths <- twin_lengths(x, y, norm)
  owner <- matching_owners(matching, nrow(x), nrow(y))
  distance <- p_norm(lengths[cbind(owner, seq_along(owner))], p)
  stated <- c(attr(matching, "distance"), p_norm(matching$cost, p),
              pd_distance(y, x, p = p, norm = norm))
  if (any(abs(stated - distance) > 1e-12 * distance)) {
    return(sprintf("the pairs cost %.15g, not %s", distance, toString(stated)))
  }
  improvable <- distance > 0 && if (p == Inf) {
    has_perfect_matching(lengths < distance * (1 - 1e-12), owner)
  } else {
    has_cheaper_cycle(pmin((lengths / distance)^p, 2), owner, 1e-13)
  }
  if (improvable) "a cheaper matching exists" else TRUE
}

# Mends `owner` by breadth-first augmenting paths within the allowed pairs.
has_perfect_matching <- function(allowed, owner) {
  broken <- !allowed[cbind(owner, seq_along(owner))]
  roots <- owner[broken]
  owner[broken] <- 0L
  for (root in roots) {
    from <- ifelse(allowed[root, ], 0L, NA)
    queue <- which(!is.na(from))
    while (!any(owner[queue] == 0L)) {
      if (!length(queue)) {
        return(FALSE)
      }
      found <- which(allowed[owner[queue[1]], ] & is.na(from))
      from[found] <- queue[1]
      queue <- c(queue[-1], found)
    }
    j <- queue[owner[queue] == 0L][1]
    while (from[j] > 0L) {
      owner[j] <- owner[from[j]]
      j <- from[j]
    }
    owner[j] <- root
  }
  TRUE
}

some_diagrams <- function(count, sizes = 0:12) {
  stats::setNames(replicate(count, bar_kinds$spread(pick(sizes)), simplify = FALSE),
                  paste0("{d", seq_len(count), "}"))
}

two_groups <- function(size, gap) {
  lapply(rep(c(1, 1 + gap), each = size), function(lifetime) bars(runif(8), lifetime + runif(8)))
}
