# One group's significant peaks, rings and voids.
#
# A pair of its diagram is significant if it lives longer than the range of the estimate's error,
# which no pair of pure noise can. That range comes from a bootstrap, as in kde_band(), but of the
# root of the density, so that a low peak is not judged by the noise of a high one. This is done at
# several bandwidths, and a feature that shows at more than one is listed once.

# Bandwidths, as multiples of Scott's for the group, from the finest up.
feature_scales <- 2^(-3:0)

# These bound the time of a group's bootstrap, and of each of its replicates.
feature_replicates <- 199L
most_feature_nodes <- 2^16

# A grid that is too large has its radius cut to this share, until it fits.
radius_cut <- 0.9

# A column in which a group is constant takes any width: this share of its value, or of 1.
constant_width <- 1e-6

# A fine grid may leave out this share of a group's rows to keep within its nodes.
most_cropped_share <- 0.25

# Peaks at finer bandwidths stand for a wider one if they hold this share of its mass. A narrow
# cluster on a broad hump holds less, and both are listed.
same_peak_share <- 1 / 3

# The `features` of one group, and the `candidates`: all its pairs at each bandwidth, which another
# group's features may match.
group_features <- function(cloud, design, settings) {
  if (length(design$group) < fewest_blocks) {
    return(list())
  }
  draws <- random_draws("bootstrap", feature_replicates, resolve_seed(NULL))
  lattices <- feature_lattices(cloud, settings$bandwidth)
  supports <- lapply(lattices, binned_support, points = cloud$points,
                     filtration = settings$filtration, groups = 1L)
  cells <- row_cells(nrow(cloud$points))
  roots <- observed_densities(design, supports, cells)
  noise <- bootstrap_bounds("oscillation", design, supports, roots, 1 - listing_level, draws, cells)
  scales <- Map(scale_features, supports, roots, noise)
  list(features = Reduce(add_wider_features, lapply(scales, `[[`, "features"), list()),
       candidates = lapply(scales, `[[`, "pairs"))
}

feature_lattices <- function(cloud, given) {
  cloud$sizes <- nrow(cloud$points)
  cloud$ranges <- .Call(C_column_ranges, cloud$points)
  bandwidths <- if (is.null(given)) feature_bandwidths(cloud) else list(given)
  middle <- middle_of(cloud$points, seq_len(cloud$sizes))
  lattices <- lapply(bandwidths, bounded_lattice, cloud, middle)
  cropped <- vapply(lattices, function(lattice) mean(lies_outside(cloud$points, lattice)), 0)
  lattices[cropped <= max(most_cropped_share, min(cropped))]
}

feature_bandwidths <- function(cloud) {
  spread <- measure_spread(cloud)
  scott <- spread$scale * scott_factor(spread$size, ncol(cloud$points))
  constant <- !(scott > 0)
  scott[constant] <- constant_width * pmax.int(abs(cloud$ranges[1L, constant]), 1)
  unique(lapply(feature_scales, function(scale) pmax.int(scale * scott, spread$step)))
}

# Covers the cloud, or as much about its `middle` as the nodes allow, with the longest axes cut
# first.
bounded_lattice <- function(bandwidth, cloud, middle) {
  ranges <- if (is.null(cloud$window)) cloud$ranges else window_ranges(cloud$window)
  radius <- max(abs(less_columns(ranges, middle)) / rep(bandwidth, each = 2L))
  repeat {
    near <- rbind(pmax.int(ranges[1L, ], middle - radius * bandwidth),
                  pmin.int(ranges[2L, ], middle + radius * bandwidth))
    lattice <- binned_lattice(near, bandwidth)
    if (prod(lattice$size) <= most_feature_nodes) break
    radius <- radius_cut * min(radius, most_feature_nodes)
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

# A peak lies where it is born, and a ring or a void where it is filled in.
scale_features <- function(support, root, noise) {
  lattice <- support$lattice
  diagram <- unclass(binned_diagram(root, support))
  nodes <- function(end) do.call(cbind, diagram[startsWith(names(diagram), end)])
  index <- nodes("death_")
  peaks <- diagram$dimension == 0L
  index[peaks, ] <- nodes("birth_")[peaks, ]
  pairs <- list(dimension = diagram$dimension, birth = diagram$birth, death = diagram$death,
                essential = diagram$essential, height = diagram$birth - diagram$death,
                at = node_places(index, lattice), bandwidth = lattice$bandwidth)
  pairs$strength <- pairs$height / max(noise, binned_dust * max(root))
  pairs$node <- nearest_nodes(pairs$at, lattice)
  significant <- which(pairs$strength > 1)
  list(pairs = pairs, features = lapply(significant, outline_pair, pairs, root, lattice))
}

# Pair `i` as a feature. Its place `at` is the middle of a hole's depth, or else of the nodes near
# its own, of which a peak's highest count most. A ring in space encloses nothing, so its footprint
# is the `nodes` about its middle.
outline_pair <- function(i, pairs, root, lattice) {
  dimension <- pairs$dimension[i]
  is_hole <- dimension > 0L && dimension == length(lattice$size) - 1L
  is_open_ring <- dimension > 0L && !is_hole
  level <- (pairs$birth[i] + pairs$death[i]) / 2
  nodes <- if (is_open_ring) seq_along(root) else footprint(i, pairs, root, lattice, level)
  places <- node_places(arrayInd(nodes, lattice$size), lattice)
  squares <- colSums(((t(places) - pairs$at[i, ]) / lattice$bandwidth)^2)
  rise <- root[nodes] - level
  weights <- if (is_hole) -rise else exp(-squares / 2)
  if (dimension == 0L) weights <- weights * (rise / pairs$height[i])^4
  middle <- column_means(places, root[nodes]^2)
  if (is_open_ring) nodes <- nodes[squares <= binned_margin^2]
  list(dimension = dimension, at = column_means(places, weights), height = pairs$height[i],
       top = pairs$birth[i], strength = pairs$strength[i], nodes = nodes, lattice = lattice,
       middle = middle, beneath = FALSE, mass = sum(root[nodes]^2) * prod(lattice$spacing))
}

# The nodes of a peak above `level`, or of a hole below it. A peak's stop short of any other
# significant peak.
footprint <- function(i, pairs, root, lattice, level) {
  flood <- function(level) .Call(C_footprint, root, lattice, pairs$node[i], level)
  nodes <- flood(level)
  rivals <- setdiff(which(pairs$dimension == 0L & pairs$strength > 1 & pairs$node %in% nodes), i)
  if (pairs$dimension[i] == 0L && length(rivals)) flood(max(pairs$death[rivals])) else nodes
}

holds_places <- function(feature, places) nearest_nodes(places, feature$lattice) %in% feature$nodes

# Whether an `other` feature is of the same kind and lies in this one's footprint.
holds_feature <- function(feature, other) {
  other$dimension == feature$dimension && holds_places(feature, t(other$at))
}

# A wider feature takes the place of a finer one that stands for it, since its place is steadier. It
# gives way to several, which it only blurs together.
add_wider_features <- function(kept, wider) {
  added <- list()
  for (feature in wider) {
    within <- which(vapply(kept, holds_feature, NA, feature = feature))
    mass <- sum(field_of(kept[within], "mass"))
    if (!length(within)) {
      added <- c(added, list(feature))
    } else if (feature$dimension == 0L && mass < same_peak_share * feature$mass) {
      # Its top is the cluster's, so it is placed at the middle of its mass.
      added <- c(added, list(replace(feature, c("at", "beneath"), list(feature$middle, TRUE))))
    } else if (length(within) == 1L && feature$strength > kept[[within]]$strength) {
      kept[[within]] <- feature
    }
  }
  c(kept, added)
}
