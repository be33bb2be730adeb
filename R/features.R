# Each group's significant peaks, rings and voids (group-features.R), and whether the other groups
# have them too.

feature_kinds <- c("peak", "ring", "void")

# More rows than this in a group add time, and only features too faint to see.
feature_rows <- 30000

# Another group has a feature if it has one in that place which is significant, or at least this
# share as prominent at a bandwidth at least this share as wide.
like_feature_share <- 0.5

no_features <- function(cloud) feature_table(list(), cloud)

# The table's columns, and the `row` nearest to each feature that is a population of its own.
feature_table <- function(found, cloud) {
  found <- found[order(field_of(found, "level"), field_of(found, "dimension"),
                       -field_of(found, "strength"))]
  count <- ncol(cloud$points)
  p <- field_of(found, "p")
  list(level = field_of(found, "level"), kind = feature_kinds[field_of(found, "dimension") + 1L],
       at = t(matrix(field_of(found, "at", numeric(count)), count)),
       strength = field_of(found, "strength"), in_rest = p > listing_level, p.adjusted = p,
       row = field_of(found, "row"))
}

# `local_p(row, group)` tests whether a group's density differs from the rest's at a row. Many
# columns are searched in `planes`: the first for everything, and the others for further peaks.
find_features <- function(cloud, design, planes, local_p, settings) {
  sample <- sample_groups(design, feature_rows)
  members <- sample$members
  design$weights <- sample$weights
  if (!length(planes)) {
    return(feature_table(compare_features(cloud, design, members, local_p, settings), cloud))
  }
  found <- unlist(lapply(seq_along(planes), function(i) {
    if (i > 1L) settings$filtration$max_dimension <- 0L
    plane_features(planes[[i]], cloud, design, members, local_p, settings)
  }), recursive = FALSE)
  feature_table(lapply(distinct_features(found), lift_feature, cloud, members), cloud)
}

# The features in one `plane`, each with the `rows` of its group that it holds.
plane_features <- function(plane, cloud, design, members, local_p, settings) {
  settings["bandwidth"] <- list(if (!is.null(plane$columns)) settings$bandwidth[plane$columns])
  seen <- project_cloud(cloud, plane)
  lapply(compare_features(seen, design, members, local_p, settings), function(feature) {
    own <- members[[feature$group]]
    held <- holds_places(feature, seen$points[own, , drop = FALSE])
    c(feature, list(plane = plane, rows = own[held]))
  })
}

# Places a plane's feature in all the columns: a peak by its own rows, if it has enough.
lift_feature <- function(feature, cloud, members) {
  by_own_rows <- feature$dimension == 0L && length(feature$rows) >= fewest_neighbours
  own <- spaced(if (by_own_rows) feature$rows else members[[feature$group]], judging_rows)
  points <- cloud$points[own, , drop = FALSE]
  feature$at <- lift_place(feature$at, points, feature$plane)
  if (!feature$beneath) {
    offsets <- standardise(rbind(feature$at, points))
    feature$row <- own[nearest_row(offsets[-1L, , drop = FALSE], offsets[1L, ])]
  }
  feature
}

# Peaks of several planes are one if they share their rows. The smallest speaks for it, since a
# larger may be two that overlap in its plane, and the rest lack it if they do in any.
distinct_features <- function(found) {
  peak <- field_of(found, "dimension") == 0
  kept <- list()
  for (feature in found[peak][order(lengths(lapply(found[peak], `[[`, "rows")))]) {
    shared <- vapply(kept, function(smaller) sum(smaller$rows %in% feature$rows), 0)
    if (sum(shared) <= same_peak_share * length(feature$rows)) {
      kept <- c(kept, list(feature))
    } else if (max(shared) > same_peak_share * length(feature$rows)) {
      same <- which.max(shared)
      kept[[same]]$p <- min(kept[[same]]$p, feature$p)
      kept[[same]]$strength <- max(kept[[same]]$strength, feature$strength)
    }
  }
  c(kept, found[!peak])
}

# The features of all the groups in one to three columns, each with its p-value.
compare_features <- function(cloud, design, members, local_p, settings) {
  groups <- lapply(members, function(own) {
    part <- cloud_rows(cloud, own)
    part$weights <- design$weights[own]
    group_features(part, new_design(rep(1L, length(own)), design$unit[own], NULL, part$weights),
                   settings)
  })
  rows <- unlist(members, use.names = FALSE)
  points <- t(cloud$points[rows, , drop = FALSE])
  unlist(lapply(seq_along(groups), function(g) {
    lapply(groups[[g]]$features, function(feature) {
      row <- rows[which.min(colSums(((points - feature$at) / feature$lattice$bandwidth)^2))]
      p <- if (any(vapply(groups[-g], has_like, NA, feature))) 1 else local_p(row, g)
      c(feature, group = g, level = design$level[g], row = if (feature$beneath) NA else row, p = p)
    })
  }), recursive = FALSE)
}

# Whether another `group` has a feature like this one in its footprint. A broad hump is not like a
# narrow spike that is higher.
has_like <- function(group, feature) {
  like <- vapply(group$features, function(other) {
    is_hump <- same_peak_share * other$mass > feature$mass && other$top < feature$top
    holds_feature(feature, other) && !(feature$dimension == 0L && is_hump)
  }, NA)
  any(like, vapply(group$candidates, has_faint_like, NA, feature))
}

has_faint_like <- function(pairs, feature) {
  wide <- exp(mean(log(pairs$bandwidth / feature$lattice$bandwidth))) > like_feature_share
  like <- wide & pairs$dimension == feature$dimension & !pairs$essential &
    pairs$height >= like_feature_share * feature$height
  any(holds_places(feature, pairs$at[like, , drop = FALSE]))
}
