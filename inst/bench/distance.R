# Distances beside phutil (Hera), GUDHI and POT, and the group test beside TDApplied.
#
#   Rscript distance.R [200] [2000] [20000] [tables] [matching] [groups] [a kind's name]
#
# Each row names the faster peer. Hera's Wasserstein distance is allowed its 1% error. A peer that
# is stopped at its time limit is marked ">", and the ratio is then a lower bound.
source("timing.R")
source("distance-diagrams.R")
parts <- commandArgs(TRUE)
kinds <- intersect(names(diagram_kinds), parts)
if (!length(kinds)) kinds <- names(diagram_kinds)
if (!length(parts)) parts <- c(200, 2000, 20000, "tables", "matching", "groups")

close_to <- function(ours, theirs, above = 1e-9, below = 1e-9) {
  all(theirs <= ours * (1 + above) & theirs >= ours * (1 - below))
}

# The seconds and the answer of `job`, or NAs if it is not done in `limit` seconds.
within_limit <- function(job, limit) {
  child <- parallel::mcparallel({
    answer <- NULL
    c(seconds_of(function() answer <<- job(), budget = 0.1), answer)
  })
  result <- parallel::mccollect(child, wait = FALSE, timeout = limit)
  if (is.null(result)) {
    tools::pskill(child$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(child))
  }
  if (is.null(result)) c(NA, NA) else result[[1]]
}

# A row of seconds and answer for each order.
python_peer <- function(job, diagrams, p, limit) {
  path <- tempfile()
  on.exit(unlink(path))
  writeBin(as.double(c(length(diagrams), vapply(diagrams, nrow, 0L), unlist(diagrams))), path)
  as.matrix(utils::read.table(text = run_python("distance.py", job, path, rbind(p, limit))))
}

hera <- function(x, y, p) {
  if (p == Inf) phutil::bottleneck_distance(x, y, validate = FALSE) else
    phutil::wasserstein_distance(x, y, tol = 0.01, p = p, validate = FALSE)
}
invisible(hera(bars(0, 1), bars(0, 2), 1))

# Stands in for a peer that gave no answer: the pairs must use each point once and add up to the
# distance, and the mirror image, which is searched in another order, must give the same.
checks_itself <- function(x, y, p, distance) {
  pairs <- pd_matching(x, y, p = p)
  from <- x[pairs$x, ]
  to <- y[pairs$y, ]
  cost <- pmax(abs(from[, 1] - to[, 1]), abs(from[, 2] - to[, 2]))
  cost[is.na(cost)] <- pmax(from[, 2] - from[, 1], to[, 2] - to[, 1], na.rm = TRUE)[is.na(cost)] / 2
  mirror <- function(points) cbind(-points[, 2], -points[, 1])
  identical(sort(pairs$x), seq_len(nrow(x))) && identical(sort(pairs$y), seq_len(nrow(y))) &&
    close_to(distance, c(if (p == Inf) max(cost) else sum(cost^p)^(1 / p),
                         pd_distance(mirror(x), mirror(y), p = p)))
}

time_pair <- function(kind, n) {
  pair <- draw_pair(kind, n)
  x <- pair[[1]]
  y <- pair[[2]]
  orders <- c(Inf, 1, 2)
  distance <- numeric(3)
  ours <- vapply(1:3, function(k) {
    our_seconds(function() distance[k] <<- pd_distance(x, y, p = orders[k]), budget = 0.1)
  }, c(0, 0))
  limit <- pmin(pmax(7, 12 * ours[1, ]), 25)
  first <- t(mapply(function(p, most) within_limit(function() hera(x, y, p), most), orders, limit))
  # POT builds the whole cost matrix, which past this size takes gigabytes and outlasts the limit.
  tried <- orders == Inf | nrow(x) * nrow(y) <= 1e8
  second <- matrix(NA, 3, 2)
  second[tried, ] <- python_peer("distance", pair, orders[tried],
                                 pmin(limit, first[, 1] + 0.5, na.rm = TRUE)[tried])
  vapply(1:3, function(k) {
    p <- orders[k]
    stopifnot(
      is.na(first[k, 2]) || close_to(distance[k], first[k, 2], if (p == Inf) 1e-3 else 0.01, 1e-7),
      if (is.na(second[k, 2])) checks_itself(x, y, p, distance[k]) else
        close_to(distance[k], second[k, 2])
    )
    times <- c(first[k, 1], second[k, 1], limit[k])
    peer <- c("Hera", if (p == Inf) "GUDHI" else "POT", "> Hera")[which.min(times)]
    report(if (p == Inf) "Bottleneck" else paste("Wasserstein, p =", p),
           paste0(format(n, big.mark = ","), " points, ", kind), ours[, k], peer,
           min(times, na.rm = TRUE))$ratio
  }, 0)
}

sizes <- as.numeric(grep("^[0-9]+$", parts, value = TRUE))
if (length(sizes)) {
  ratios <- mapply(time_pair, kinds, rep(sizes, each = length(kinds)))
  summarise <- function(name, ratio) {
    cat(sprintf("%s: geometric mean %.1fx, least %.1fx\n", name, exp(mean(log(ratio))), min(ratio)))
  }
  summarise("Bottleneck", ratios[1, ])
  summarise("Wasserstein", ratios[-1, ])
}

set.seed(1)
many <- replicate(500, spread_out(50), simplify = FALSE)

# phutil needs minutes for all pairs, so it is timed on those of the first 100 and scaled up.
if ("tables" %in% parts) {
  for (p in c(2, Inf)) {
    peer <- function() {
      if (p == Inf) phutil::bottleneck_pairwise_distances(many[1:100], validate = FALSE) else
        phutil::wasserstein_pairwise_distances(many[1:100], tol = 0.01, p = p, validate = FALSE)
    }
    theirs <- within_limit(peer, 60)
    stopifnot(close_to(pd_distance(many[1:100], p = p), theirs[-1], 0.01, 1e-7))
    job <- function() pd_distance(many, p = p)
    name <- paste("All pairs,", if (p == Inf) "bottleneck" else "Wasserstein")
    ours <- our_seconds(job, 2, time = best_of)
    report(name, "500 diagrams of 50 points (peer: from 100)", ours, "phutil",
           theirs[1] * choose(500, 2) / choose(100, 2))
  }
  theirs <- python_peer("table", many[1:100], 2, 60)
  job <- function() pd_distance(many[1:50], many[51:100])
  stopifnot(close_to(sum(job()), theirs[2]))
  report("Two lists", "50 against 50 diagrams of 50 points", our_seconds(job), "POT", theirs[1])
}

if ("matching" %in% parts) {
  for (n in c(50, 2000)) {
    pair <- draw_pair("spread out", n)
    job <- function() pd_matching(pair[[1]], pair[[2]])
    theirs <- python_peer("matching", pair, 2, 60)
    stopifnot(close_to(attr(job(), "distance"), theirs[2]))
    report("Matching", paste(format(n, big.mark = ","), "points, spread out"), our_seconds(job),
           "POT", theirs[1])
  }
}

# TDApplied is given its quicker route, from one distance matrix.
if ("groups" %in% parts) {
  for (size in c(8, 12)) {
    frames <- lapply(many[seq_len(2 * size)], function(points) data.frame(dimension = 0, points))
    job <- function() pd_group_test(frames, rep(1:2, each = size), q = 2)
    peer <- NULL
    theirs <- seconds_of(function() {
      distances <- TDApplied::distance_matrix(frames, dim = 0, num_workers = 1)
      peer <<- TDApplied::permutation_test(dist_mats = list(distances), group_sizes = c(size, size),
                                           iterations = 999, dims = 0, num_workers = 1)
    })
    stopifnot(close_to(job()$statistic, peer$test_statistics[[1]]))
    report("Group test", paste("2 groups of", size, "diagrams, 999 permutations"), our_seconds(job),
           "TDApplied", theirs)
  }
}
