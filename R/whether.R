# Whether groups differ: one exact test that joins moments, density contrasts and diagrams.
#
# The outlook of a pool is all that the test prepares without the labels. It has `views`, each with
# `cells`, linear `supports` on them and perhaps a `plane`; `moments`, likewise, whose supports a
# lone view holds too; and for a bandwidth
# that the user gave, the `exact` support.

# How the level is shared among the kinds of statistic. Mean power changes little if any one share
# is halved or doubled. Means get most, since a shift is the commonest difference, and RST least,
# since its coefficients are the noisiest.
level_shares <- c(mean = 2.5, covariance = 1, higher = 1.4, columns = 0.5, density_sum = 1.5,
                  density_max = 1.5, cluster = 0.5, crowding = 1.5, grain = 0.3, diagrams = 1,
                  rst = 0.1)

new_outlook <- function(cloud, plan = NULL, bandwidth = NULL) {
  if (!is.null(bandwidth)) {
    return(fixed_outlook(cloud, plan, bandwidth))
  }
  tame <- tame_coordinates(cloud$points, cloud$isotropic)
  if (ncol(tame) <= max_grid_columns) {
    view <- new_view(if (cloud$isotropic) tame else whiten(tame))
    moments <- moment_view(means_by(tame, view$cells$cell, NULL, view$cells$count), view$cells)
    view$supports <- c(view$supports, moments$supports)
    return(list(views = list(all = view), moments = moments))
  }
  planes <- interesting_planes(tame, axis_names(cloud))
  views <- lapply(planes, function(plane) c(new_view(whiten(tame %*% plane)), list(plane = plane)))
  list(views = c(list(all = new_view(tame)), views),
       moments = moment_view(tame, row_cells(nrow(tame))))
}

new_view <- function(coordinates) {
  cells <- find_cells(coordinates)
  list(cells = cells, supports = neighbourhood_supports(cells))
}

# `plan` is NULL for more columns than a grid holds.
fixed_outlook <- function(cloud, plan, bandwidth) {
  cells <- find_cells(over_columns(less_columns(cloud$points, cloud$points[1L, ]), bandwidth))
  inside <- TRUE
  if (isTRUE(plan$lattice$crops)) {
    centres <- means_by(lattice_points(cloud, plan$lattice), cells$cell)
    inside <- !lies_outside(centres, plan$lattice)
  }
  view <- list(cells = cells, supports = list(near = gaussian_support(cells, inside)))
  list(views = list(all = view), fixed = TRUE,
       exact = if (!is.null(plan)) exact_support(cloud, plan, 2L))
}

# One kind of statistic: a column of `values` for each, and what the table says of them.
new_statistics <- function(values, kind, statistic = kind, dimension = NA, scale = NA,
                           view = "all") {
  values <- matrix(values, NROW(values))
  about <- list(kind = kind, statistic = statistic, dimension = as.integer(dimension),
                scale = as.double(scale), view = view)
  c(list(values = values), lapply(about, rep_len, ncol(values)))
}

# Returns the `joined` statistics, the results of the `views` and the `moments`, and the `diagrams`
# of plan_diagram_test().
test_outlook <- function(outlook, design, draws, pilot, filtration, rst = TRUE, meanwhile = NULL) {
  # The exact support reads each row.
  tallied <- function(view) {
    c(view["supports"], if (is.null(outlook$exact)) tally_rows(design, view$cells, draws) else
      list(design = design, cells = view$cells))
  }
  outlook$views <- lapply(outlook$views, tallied)
  diagrams <- plan_diagram_test(outlook, filtration, if (rst) pilot)
  test <- function(view, name) {
    test_contrasts(view$design, view$supports, view$cells, draws, pilot,
                   if (identical(name, diagrams$view)) diagrams, meanwhile)
  }
  views <- Map(test, outlook$views, names(outlook$views))
  moments <- if (length(views) > 1L) test(tallied(outlook$moments), "") else views[[1L]]
  found <- c(
    moment_statistics(moments),
    unlist(Map(view_statistics, views, names(views), isTRUE(outlook$fixed)), recursive = FALSE),
    if (!is.null(diagrams)) diagram_statistics(diagrams, views[[diagrams$view]], design$groups)
  )
  list(joined = join_statistics(found), views = views, moments = moments, diagrams = diagrams)
}

view_statistics <- function(result, view, fixed) {
  scale <- if (fixed) NA else colnames(result$near$sum)
  c(list(new_statistics(result$near$sum, "density_sum", scale = scale, view = view),
         new_statistics(result$near$max, "density_max", scale = scale, view = view)),
    if (!is.null(result$tight)) list(new_statistics(result$tight$max, "cluster", view = view)),
    if (!is.null(result$grain)) list(new_statistics(result$grain$sum, "grain", view = view)),
    if (!is.null(result$crowding)) {
      list(new_statistics(result$crowding$max, "crowding", view = view))
    })
}

# All the statistics as one, with each one's `weight`. The whole table and its planes share a kind's
# part of the level equally.
join_statistics <- function(found) {
  joined <- do.call(Map, c(function(...) {
    if (is.matrix(..1)) cbind(...) else c(...)
  }, unname(found)))
  group <- paste(joined$kind, joined$view == "all")
  joined$weight <- unname(level_shares[joined$kind] / c(table(group)[group]))
  joined
}

statistics_table <- function(joined, p) {
  null <- joined$values[-1L, , drop = FALSE]
  range <- column_quantiles(null, c(0.05, 0.95))
  columns <- c(joined[c("statistic", "dimension")], list(
    value = joined$values[1L, ], null.low = range[1L, ], null.high = range[2L, ],
    null.missing = as.integer(colSums(is.na(null))), p.value = p$raw, p.adjusted = p$adjusted
  ), joined[c("scale", "view")])
  list2DF(lapply(columns, function(column) rep_len(unname(column), ncol(null))))
}

statistic_names <- function(joined) {
  part <- function(prefix, x) ifelse(is.na(x), "", paste0(prefix, x))
  make.unique(paste0(joined$statistic, part("_H", joined$dimension), part("_", joined$scale)))
}
