# Runs the parts of a comparison, whichever form it was called in.

compare_groups <- function(groups, permutations, block, dots, seed, call) {
  permutations <- check_whole(permutations, max = max_replicates, call = call)
  seed <- resolve_seed(seed, call)
  seeds <- stats::setNames(derived_seeds(seed, length(seeded_parts)), seeded_parts)
  pool <- seeded(seeds[["pool"]],
                 arrange_pool(groups$clouds, groups$subject, groups$strata, block, call))
  settings <- c(comparison_settings(pool, dots, call),
                list(permutations = permutations, seed = seed, seeds = seeds))
  cloud <- cloud_columns(pool$cloud, settings$columns)
  answers <- find_answers(cloud, pool, settings, function(plane) {
    shown_clouds(groups, plane, settings, dots, call)
  })
  answers$pairs <- pair_table(cloud, answers$whether, names(groups$clouds), settings)
  new_comparison(groups, pool, answers, settings)
}

# Each draws from a stream of its own, so that they may run in any order.
seeded_parts <- c("pool", "pilot", "pairs", "places", "shape", "moments")

seeded <- function(seed, code) with_stream(random_streams(1L, seed), code)

# The two long tests need nothing from the rest, so they fill the time that R takes over it.
# `show(plane)` gives the clouds as they are `shown`.
find_answers <- function(cloud, pool, settings, show) {
  design <- tested_design(pool)
  reason <- reason_against(design, pool)
  draws_for <- function(design) test_draws(design, reason, settings)
  points <- aspect_points(cloud, design, settings)
  shape <- alongside(function(meanwhile) {
    seeded(settings$seeds[["shape"]], test_shape(points, design, draws_for, settings, meanwhile))
  }, {
    outlook <- new_outlook(cloud, settings$plan, settings$bandwidth)
    whether <- alongside(function(meanwhile) {
      decide_whether(outlook, design, pool, settings, meanwhile)
    }, {
      moments <- seeded(settings$seeds[["moments"]],
                        test_position_and_spread(points, design, pool$whole, draws_for, settings))
    })
    places <- seeded(settings$seeds[["places"]],
                     locate_difference(cloud, outlook, whether, settings))
    shown <- show(places$plane)
    fits <- tested_fits(outlook, whether$tested$diagrams)
  })
  c(places, list(whether = whether, shown = shown, fits = fits,
                 aspects = aspect_table(c(moments, list(shape = shape)), whether$p.value)))
}

# The `columns` that are compared; their `bandwidth` and the `plan` of an exact grid, if the user
# set either; the `filtration`; and whether there are strata.
comparison_settings <- function(pool, dots, call) {
  cloud <- pool$cloud
  fixed <- length(c(dots$bandwidth, dots$spacing, dots$limits)) > 0L
  plan <- if (fixed && !needs_graph(cloud)) plan_resampling(cloud, dots, "x", call)
  if (fixed && needs_graph(cloud)) {
    plan_graph(list(cloud), dots$bandwidth, dots$spacing, dots$limits, NULL, dots$complex, call)
  }
  columns <- which(varying_columns(cloud) | fixed)
  # This refuses a table of constants, and a column that spans more than a double holds.
  if (!length(columns) || !all(is.finite(diff(cloud$ranges)))) default_bandwidth(cloud, "x", call)
  bandwidth <- plan$lattice$bandwidth
  if (fixed && is.null(plan)) bandwidth <- per_axis(dots$bandwidth, cloud, "bandwidth", call)
  list(
    columns = columns, plan = plan, stratified = pool$strata > 0L, bandwidth = bandwidth,
    filtration = density_filtration(cloud, dots$max_dimension, dots$complex, call)
  )
}

cloud_columns <- function(cloud, columns) {
  if (length(columns) < ncol(cloud$points)) {
    cloud$names <- axis_names(cloud)[columns]
    cloud$points <- cloud$points[, columns, drop = FALSE]
    cloud$ranges <- cloud$ranges[, columns, drop = FALSE]
  }
  cloud
}

# Where the groups differ, and by how much. Places are in the columns of `cloud`. It draws random
# numbers.
locate_difference <- function(cloud, outlook, whether, settings) {
  design <- whether$design
  tested <- whether$tested
  overall <- if (is.na(whether$p.value)) 1 else whether$p.value
  null <- largest_contrasts(tested$views)
  best <- strongest_view(tested$views)
  columns <- if (!is.null(tested$moments$columns)) {
    test_columns(outlook$moments, tested$moments, whether$p.value)
  }
  local_p <- if (!whether$doubtful) local_test(outlook$views, tested$views, null, overall)
  placed <- place_features(cloud, design, outlook, columns$z, settings, local_p)
  features <- placed$features
  is_population <- features$kind == "peak" & !is.na(features$row)
  peaks <- lapply(features[c("level", "row")], `[`, is_population)
  list(
    effect = if (!is.na(whether$p.value)) moved_share(outlook, tested, design) else no_effect,
    regions = find_regions(cloud, design, outlook$views[[best]], tested$views[[best]]$near, null,
                           overall, peaks),
    features = features[names(features) != "row"], columns = columns, plane = placed$plane
  )
}

# Products of a few coordinates neither overflow nor vanish within this many powers of 2 from 1.
safe_exponent <- 64

# The display `plane` and the `features`, of which there are none without a `local_p`. Both take
# products of coordinates, so columns in extreme units are first brought to a safe size.
place_features <- function(cloud, design, outlook, column_scores, settings, local_p) {
  size <- round(log2(cloud$ranges[2L, ] - cloud$ranges[1L, ]))
  unit <- 2^ifelse(is.finite(size) & abs(size) > safe_exponent & is.null(cloud$window), size, 0)
  if (any(unit != 1)) {
    cloud$points <- over_columns(cloud$points, unit)
    if (!is.null(settings$bandwidth)) settings$bandwidth <- settings$bandwidth / unit
  }
  plane <- if (needs_graph(cloud)) display_plane(cloud, design, outlook, column_scores)
  features <- if (is.null(local_p)) no_features(cloud) else
    find_features(cloud, design, feature_planes(plane, outlook, cloud), local_p, settings)
  features$at <- over_columns(features$at, 1 / unit)
  if (!is.null(plane$basis)) {
    plane$centre <- plane$centre * unit
    plane$basis <- plane$basis / unit
  }
  list(plane = plane, features = features)
}
