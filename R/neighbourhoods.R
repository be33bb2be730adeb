# The densities that a comparison contrasts: kernels about the pooled rows themselves.
#
# A kernel's width adapts to the pooled data, so that it covers a set number of rows wherever it
# lies and however many columns there are. Every contrast then has about the same variance.

# With fewer rows than this, even a neighbourhood that one group has to itself is no surprise.
fewest_neighbours <- 12

# Neighbouring kernels overlap so much that this many centres within one's span lose nothing.
centres_within_span <- 16

# Crowding is the distance that holds this many cells' rows. Fewer would be mostly noise.
crowd_cells <- 2^(2:7)

# The numbers of rows that the kernels cover: doubling, up to half of all.
neighbourhood_spans <- function(cells) {
  total <- sum(cells$rows)
  least <- max(min(fewest_neighbours, total / 2), 2 * total / max(cells$count, usual_cells))
  round(least * 2^(0:floor(log2(max(1, total / 2 / least)))))
}

# The sparse supports `near`, whose families are the spans; `tight` and `grain`, if the cells have
# few enough columns; and `crowding`.
neighbourhood_supports <- function(cells) {
  span <- neighbourhood_spans(cells)
  per_cell <- sum(cells$rows) / cells$count
  crowds <- per_cell * crowd_cells
  tight <- if (ncol(cells$centres) <= max_grid_columns) tight_bandwidth(cells)
  found <- .Call(C_neighbourhoods, c(cells, list(
    span = c(span, tight), gaussian = c(logical(length(span)), tight > 0),
    stride = c(pmax.int(1, floor(span / per_cell / centres_within_span)), rep(1, length(tight))),
    crowds = crowds[crowds < sum(cells$rows) / 2]
  )))
  near <- scale_support(found$scales[seq_along(span)], span)
  c(list(near = near),
    if (ncol(cells$centres) %in% 2:max_grid_columns) list(grain = grain_support(near, cells)),
    if (length(tight)) list(tight = scale_support(found$scales[-seq_along(span)], "tight")),
    if (ncol(found$distances)) list(crowding = crowding_support(found$distances)))
}

# A fixed kernel this narrow holds about one row of a smooth cloud of unit spread, so only a tight
# cluster can give it a large contrast, and no other place competes. In one column that would be
# narrower than any cluster, so it is at least an eighth of Scott's.
tight_bandwidth <- function(cells) {
  rank <- ncol(cells$centres)
  max(cells$count^(-1 / rank), scott_factor(cells$count / 2, rank) / 8)
}

# Gaussian kernels of bandwidth 1 about the cells that are `inside`.
gaussian_support <- function(cells, inside) {
  kernels <- list(span = 1, gaussian = TRUE, stride = 1, crowds = numeric())
  scale <- .Call(C_neighbourhoods, c(cells, kernels))$scales[[1L]]
  scale$weight <- scale$weight * rep.int(rep_len(inside, cells$count), scale$size)
  scale_support(list(scale), "given")
}

# The support whose blocks are the `scales` that C found. Each also gets the numbers of its `nodes`
# in the support, and each node's `centre`, a cell.
scale_support <- function(scales, labels) {
  before <- 0L
  for (s in seq_along(scales)) {
    centre <- which(scales[[s]]$size > 0L)
    scales[[s]][c("size", "centre", "nodes")] <-
      list(scales[[s]]$size[centre], centre, before + seq_along(centre))
    before <- before + length(centre)
  }
  nodes <- lengths(lapply(scales, `[[`, "nodes"))
  sparse_support(scales, rep.int(factor(seq_along(scales), labels = labels), nodes))
}

# The weighted sums of the cells' `values` in each neighbourhood of a `scale`; and those of the
# neighbourhoods' values in each of the `cells`.
node_sums <- function(scale, values) .Call(C_sparse_product, scale, values, NULL)
cell_sums <- function(scale, values, cells) .Call(C_sparse_product, scale, values, cells)

# A cluster, a thinner ring or a finer texture that one group has also shows in the pooled rows,
# which then say where to look: that group's rows lie where the pool is crowded, or more crowded at
# one scale than at a wider one. Each such score takes one degree of freedom, where a search over
# places takes hundreds.
crowding_support <- function(distances) {
  room <- log(pmax(distances, least_variance_share * max(distances), .Machine$double.xmin))
  against <- function(wider) {
    finer <- seq_len(max(0L, ncol(room) - wider))
    room[, finer, drop = FALSE] - room[, finer + wider, drop = FALSE]
  }
  scores <- standardise(cbind(room, against(1L), against(2L)))
  dense_support(scores, factor(rep("crowding", ncol(scores))))
}

# The finest scale of `near` whose neighbourhoods span several cells.
several_cells <- function(near) {
  sizes <- vapply(near$blocks, function(scale) mean(scale$size), 0)
  min(which(sizes >= fewest_neighbours), length(sizes))
}

# The grain of a cloud is the way in which its rows lie about their local means: how clusters are
# tilted, or how thick a filament is. The nodes are the products of those offsets, in units of their
# local size, at the two finest scales that have a local mean.
grain_support <- function(near, cells) {
  scales <- unique(pmin.int(several_cells(near) + 0:1, nlevels(near$family)))
  pairs <- which(lower.tri(diag(ncol(cells$centres)), diag = TRUE), arr.ind = TRUE)
  scores <- lapply(near$blocks[scales], function(scale) {
    offsets <- cells$centres - local_means(cells$centres, scale)
    squares <- matrix(rowSums(offsets^2))
    offsets <- offsets / sqrt(c(local_means(squares, scale) + squares) + least_variance_share)
    whiten(offsets[, pairs[, 1L]] * offsets[, pairs[, 2L]])
  })
  dense_support(do.call(cbind, scores), factor(rep(scales, vapply(scores, ncol, 0L))))
}

# For each cell, the mean of `values` over the neighbourhoods that hold it, or 0 if none does.
local_means <- function(values, scale) {
  means <- function(sums) sums[, -1L, drop = FALSE] / pmax.int(sums[, 1L], .Machine$double.xmin)
  at_nodes <- means(node_sums(scale, cbind(1, values)))
  means(cell_sums(scale, cbind(1, at_nodes), nrow(values)))
}
