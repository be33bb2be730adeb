# One group's significant peaks, rings and voids.
#
# The rule is that of kde_band(): a pair is significant if its lifetime exceeds the width of a
# bootstrap band for the square root of the density. It is applied at several bandwidths, and a
# feature that appears at more than one is listed once.

# Bandwidths, as multiples of Scott's for the group, from the finest up.
feature_scales <- 2^(-3:0)

# These bound the time of a group's bootstrap, and of each of its replicates.
feature_replicates <- 199L
most_feature_nodes <- 2^16

# A fine bandwidth is skipped if its grid has to leave out more than this share of the rows.
most_cropped_share <- 0.25

# A band's width is about eight standard errors, so this share of it is the margin of a confidence
# interval at one place.
pointwise_share <- 1 / 4

# The `features` of one group, and all its `pairs` at each bandwidth.
group_features <- function(cloud, design, settings) {
  if (length(design$group) < fewest_blocks) {
    return(list())
  }
  supports <- lapply(feature_lattices(cloud, settings$bandwidth), binned_support,
                     points = cloud$points, filtration = settings$filtration, groups = 1L)
  cells <- row_cells(nrow(cloud$points))
  roots <- observed_densities(design, supports, cells)
  errors <- run_experiment(
    experiment_on_each("deviation", design, supports, cells, reference = roots),
    random_draws("bootstrap", feature_replicates, resolve_seed(NULL)), "Resampling"
  )
  widths <- lapply(errors, root_band_width, 1 - listing_level, design)
  pairs <- Map(placed_pairs, supports, roots, widths)
  features <- Map(function(pairs, root, support) {
    Filter(length, lapply(which(pairs$strength > 1), outline_pair, pairs, root, support$lattice))
  }, pairs, roots, supports)
  list(features = Reduce(add_wider_features, features), pairs = pairs)
}

# A lattice for each bandwidth. None is finer than the step to which a column is rounded. A column
# that is constant in this group takes its scale from the pooled range that `cloud` still has.
feature_lattices <- function(cloud, given) {
  pooled <- cloud$ranges
  cloud$sizes <- nrow(cloud$points)
  cloud$ranges <- .Call(C_column_ranges, cloud$points)
  spread <- measure_spread(cloud)
  fallback <- ifelse(pooled[2L, ] > pooled[1L, ], diff(pooled), pmax.int(abs(pooled[1L, ]), 1))
  scott <- ifelse(spread$scale > 0, spread$scale, fallback) *
    scott_factor(spread$size, ncol(cloud$points))
  bandwidths <- if (!is.null(given)) list(given) else
    unique(lapply(feature_scales, function(scale) pmax.int(scale * scott, spread$step)))
  middle <- middle_of(cloud$points, seq_len(cloud$sizes))
  lattices <- lapply(bandwidths, bounded_lattice, cloud, middle)
  cropped <- vapply(lattices, function(lattice) mean(lies_outside(cloud$points, lattice)), 0)
  lattices[cropped <= max(most_cropped_share, min(cropped))]
}

# Covers the cloud, or as much around its `middle` as the nodes allow. The radius of that part, in
# bandwidths, shrinks by a tenth at a time, so the longest axes are cut first.
bounded_lattice <- function(bandwidth, cloud, middle) {
  ranges <- if (is.null(cloud$window)) cloud$ranges else window_ranges(cloud$window)
  radius <- max(abs(less_columns(ranges, middle)) / rep(bandwidth, each = 2L))
  repeat {
    near <- rbind(pmax.int(ranges[1L, ], middle - radius * bandwidth),
                  pmin.int(ranges[2L, ], middle + radius * bandwidth))
    lattice <- binned_lattice(near, bandwidth)
    if (prod(lattice$size) <= most_feature_nodes) break
    radius <- 0.9 * min(radius, most_feature_nodes)
  }
  if (!is.null(cloud$window)) {
    lattice$correction <- edge_correction(cloud$window, lattice_axes(lattice, NULL), bandwidth)
  }
  lattice
}

node_places <- function(index, lattice) t(lattice$origin + lattice$spacing * (t(index) - 1))

# The node nearest to each row of `places`, or NA beyond the lattice.
nearest_nodes <- function(places, lattice) {
  index <- round((t(places) - lattice$origin) / lattice$spacing)
  index[index < 0 | index >= lattice$size] <- NA
  1 + colSums(index * cumprod(c(1, lattice$size))[seq_along(lattice$size)])
}

# The pairs of a `root` density. A peak is placed where it is born, and a ring or a void where it is
# filled in. `strength` is the lifetime as a multiple of the band's `width`.
placed_pairs <- function(support, root, width) {
  diagram <- unclass(binned_diagram(root, support))
  nodes <- function(end) do.call(cbind, diagram[startsWith(names(diagram), end)])
  index <- nodes("death_")
  peaks <- diagram$dimension == 0L
  index[peaks, ] <- nodes("birth_")[peaks, ]
  width <- max(width, binned_dust * max(root))
  lifetime <- diagram$birth - diagram$death
  list(dimension = diagram$dimension, birth = diagram$birth, lifetime = lifetime, width = width,
       strength = lifetime / width, at = node_places(index, support$lattice),
       bandwidth = support$lattice$bandwidth)
}

# Pair `i` as a feature, with the `nodes` that it covers: those above the middle of a peak's life,
# or below the middle of a hole's. A ring in three columns encloses nothing, so it covers the
# largest ball that it leaves empty.
#
# Any node within the band's width of a peak's top could be the true mode. If those nodes surround
# their centre, as on an even ring or arc, the peak has no definite place and the result is NULL.
outline_pair <- function(i, pairs, root, lattice) {
  birth <- pairs$birth[i]
  feature <- list(dimension = pairs$dimension[i], at = pairs$at[i, ], birth = birth,
                  lifetime = pairs$lifetime[i], strength = pairs$strength[i],
                  bandwidth = lattice$bandwidth, lattice = lattice,
                  floor = birth - pointwise_share * pairs$width)
  places <- function(nodes) node_places(arrayInd(nodes, lattice$size), lattice)
  # The nodes down to a `depth` below the birth, and their centre if it is among them.
  flood <- function(depth) {
    nodes <- .Call(C_footprint, root, lattice, nearest_nodes(t(feature$at), lattice), birth - depth)
    centre <- column_means(places(nodes), abs(root[nodes] - birth + depth))
    list(nodes = nodes, at = if (nearest_nodes(t(centre), lattice) %in% nodes) centre)
  }
  if (feature$dimension == 1L && length(lattice$size) == 3L) {
    squares <- squared_offsets(places(seq_along(root)), feature)
    c(feature, list(nodes = which(squares < min(squares[root >= birth]))))
  } else if (feature$dimension > 0L) {
    utils::modifyList(feature, Filter(length, flood(feature$lifetime / 2)))
  } else if (!is.null(flood(pairs$width)$at)) {
    feature$nodes <- flood(feature$lifetime / 2)$nodes
    # A step of mean shift moves the peak off its node.
    near <- places(feature$nodes)
    feature$at <- column_means(near, root[feature$nodes]^2 * exp(-squared_offsets(near, feature)))
    feature
  }
}

# The squared distance of each row of `places` from a feature, in its bandwidths.
squared_offsets <- function(places, feature) {
  colSums(((t(places) - feature$at) / feature$bandwidth)^2)
}

# A feature holds the nodes that it covers, and all places too near for its bandwidth to resolve.
holds_places <- function(feature, places) {
  nearest_nodes(places, feature$lattice) %in% feature$nodes |
    squared_offsets(places, feature) <= binned_margin^2
}

# Adds the features of a `wider` bandwidth to the `finer` ones. A wider feature replaces a finer one
# of its kind that it holds, because its place is steadier.
add_wider_features <- function(finer, wider) {
  kept <- finer
  for (feature in wider) {
    held <- which(vapply(finer, function(other) holds_places(feature, t(other$at)), NA))
    if (blurs_features(feature, finer[held])) next
    same <- held[field_of(finer[held], "dimension") == feature$dimension]
    feature$floor <- max(feature$floor, field_of(finer[same], "floor"))
    # If two wider features hold one finer feature, the second is added to the list.
    replaces <- length(same) && identical(kept[same], finer[same])
    kept[[if (replaces) same else length(kept) + 1L]] <- feature
  }
  kept
}

# Whether a wider feature only blurs the finer ones that it has `held`. It does if it merges several
# of its kind. A peak also does if it fills a ring or a void, or if it is below the `floor` of a
# finer peak's confidence interval, which is the stopping rule of Lepski's method.
blurs_features <- function(feature, held) {
  same <- field_of(held, "dimension") == feature$dimension
  sum(same) > 1L ||
    feature$dimension == 0L && any(!same | feature$birth < field_of(held, "floor"))
}
