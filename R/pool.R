# Pooled rows: their order and cells. None of this looks at the labels, except where it takes a
# design.

# An order that depends on the rows' values alone, so that neither the order of independent rows nor
# that of the clouds changes a result.
canonical_order <- function(cloud) row_order(cloud$points, cloud$weights)

# The given rows of a pooled cloud, as one cloud.
cloud_rows <- function(cloud, rows) {
  cloud$points <- take_rows(cloud$points, rows)
  cloud$weights <- cloud$weights[rows]
  cloud
}

# Some of its columns. A window and the proportions of a map need both coordinates.
cloud_columns <- function(cloud, columns) {
  if (length(columns) < ncol(cloud$points)) {
    cloud$names <- axis_names(cloud)[columns]
    cloud$points <- cloud$points[, columns, drop = FALSE]
    cloud$ranges <- cloud$ranges[, columns, drop = FALSE]
    cloud$categories <- cloud$categories[columns]
    cloud[c("window", "isotropic")] <- list(NULL, FALSE)
  }
  cloud
}

axis_names <- function(cloud) {
  count <- ncol(cloud$points)
  if (!is.null(cloud$names)) cloud$names else
    if (count <= max_grid_columns) c("x", "y", "z")[seq_len(count)] else paste0("x", seq_len(count))
}

# A value for each pooled row, as a vector for each of the `clouds`.
split_by_cloud <- function(values, clouds) {
  sizes <- field_of(clouds, "sizes", 0L)
  Map(function(before, size) values[before + seq_len(size)], cumsum(sizes) - sizes, sizes)
}

# The block of each pooled row, or NULL if every row is its own.
block_units <- function(blocks) {
  counts <- vapply(blocks$units, max, 0L)
  if (any(counts < lengths(blocks$units))) unlist(Map(`+`, blocks$units, cumsum(counts) - counts))
}

# Divides the rows into cells of at most `most` nearby rows, and puts equal rows in one. Returns the
# `cell` of each row, their `count`, and each one's `rows` and mean coordinates (`centres`).
find_cells <- function(coordinates, most = ceiling(nrow(coordinates) / usual_cells)) {
  cell <- .Call(C_find_cells, coordinates, most)
  count <- max(cell)
  list(cell = cell, count = count, rows = weights_by(cell, NULL, count),
       centres = means_by(coordinates, cell, NULL, count))
}

row_cells <- function(count) list(cell = seq_len(count), count = count)

# For each unit, a number that it shares only with its partners in a stratum of at most `most`
# units.
unit_clusters <- function(design, most = design$groups) {
  if (all(design$stratum_size > most)) {
    return(seq_along(design$group))
  }
  stratum <- unit_strata(design)
  as_codes(ifelse(design$stratum_size[stratum] > most, -seq_along(stratum), stratum))
}

# A value for each row, less its stratum's mean.
within_strata <- function(x, design) {
  if (!has_strata(design)) {
    weights <- design$weights
    return(x - if (is.null(weights)) sum(x) / length(x) else sum(weights * x) / sum(weights))
  }
  c(residuals_by(as.double(x), row_strata(design), design$weights))
}

# A row for each unit, as means_by() gives it.
unit_means <- function(values, design, pairs = NULL) {
  means_by(values, design$unit, design$weights, length(design$group), pairs)
}

# The design whose rows are the units of this one, each with the weight of its own rows.
design_of_units <- function(design) {
  count <- length(design$group)
  replace(design, c("unit", "weights"),
          list(seq_len(count), weights_by(design$unit, design$weights, count)))
}

row_weights <- function(design) {
  if (is.null(design$weights)) rep.int(1, length(design$unit)) else design$weights
}
