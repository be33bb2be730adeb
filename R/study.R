# Sets up and runs the replicates behind simulate_table(), numbered as items row after row.

paper_shapes <- list(
  unit = list(radius = 1),
  large = list(radius = 3),
  distinct = list(radius = c(0.5, 1.2), center = rbind(0, c(1.5, 1.5)), weight = c(0.4, 0.6)),
  wide_distinct = list(radius = c(1.2, 4), center = rbind(0, c(4.5, 4.5)), weight = c(0.4, 0.6)),
  concentric = list(radius = c(1, 2), weight = c(0.4, 0.6)),
  wide_concentric = list(radius = c(2, 4), weight = c(0.4, 0.6))
)

paper_examples <- data.frame(
  table = c("A.1", "A.1", "A.2", "A.2", "A.3", "A.3", "A.4"),
  x = c("unit", "unit", "distinct", "distinct", "concentric", "concentric", "wide_distinct"),
  y = c("unit", "large", "distinct", "wide_distinct", "concentric", "wide_concentric",
        "concentric"),
  title = c("one circle", "circles of different radii", "two distinct circles",
            "different pairs of distinct circles", "two concentric circles",
            "different pairs of concentric circles", "distinct against concentric circles")
)

max_study_pairs <- 1e7

new_study <- function(example, n, replicates, grid, complex, dimension, k, call) {
  n <- unique(check_whole(n, max = max_sample_size, lengths = NULL, call = call))
  replicates <- check_whole(replicates, max = max_replicates, call = call)
  examples <- if (is.list(example)) {
    own_examples(example, min(n), grid, call)
  } else {
    lapply(unique(check_whole(example, max = 7L, lengths = NULL, call = call)), paper_example, grid,
           call)
  }
  if (length(examples) * length(n) * as.double(replicates) > max_study_pairs) {
    pd_abort("A study may have {with_commas(max_study_pairs)} pairs; use fewer {.arg replicates}, \\
              or run its rows apart.", "pdcompare_limit_error", call = call)
  }
  rank <- min(vapply(examples, function(example) length(example$size), 0L))
  dimension <- check_whole(dimension, 0L, rank - 1L, call = call)
  filtration <- new_filtration(rank, TRUE, dimension, complex, density_dust, call)
  index <- rep(seq_along(examples), each = length(n))
  list(
    examples = examples, index = index, replicates = replicates, grid = grid,
    rows = data.frame(table = field_of(examples, "table", "")[index],
                      example = unlist(lapply(examples, `[[`, "label"))[index], n = n),
    filtration = filtration, dimension = dimension, k = check_whole(k, max = rst_max_k, call = call)
  )
}

# An example has a `label`, the `key` that seeds its rows, a `table`, the `size` of its larger grid,
# and either `shapes` with their `lattices`, or `samplers` with a `fingerprint` and the `seconds`
# that they take for a point.
paper_example <- function(number, grid, call) {
  shapes <- unname(paper_shapes[c(paper_examples$x[number], paper_examples$y[number])])
  lattices <- lapply(shapes, function(shape) {
    circles <- do.call(new_circles, c(n = 0, shape))
    centre <- matrix(circles$center, ncol = 2)
    corners <- rbind(centre - circles$radius, centre + circles$radius)
    plan_estimate(read_points(corners, NULL, "example", call), grid$bandwidth, grid$spacing,
                  grid$limits, "example", call, close_gaps = FALSE)$lattice
  })
  size <- lattices[[which.max(vapply(lattices, function(lattice) prod(lattice$size), 0))]]$size
  # A size of 0 asks C for each sample's own default grid.
  if (is.null(grid$limits)) lattices <- lapply(lattices, replace, "size", list(c(0, 0)))
  list(label = number, key = number, table = paper_examples$table[number], size = size,
       shapes = shapes, lattices = lattices, seconds = 5e-9)
}

# Returns a sample in the form that C takes, with the `ranges` that it had when it was drawn.
plan_sample <- function(cloud, grid, arg, call) {
  lattice <- plan_estimate(cloud, grid$bandwidth, grid$spacing, grid$limits, arg, call)$lattice
  list(points = lattice_points(cloud, lattice), lattice = lattice, ranges = cloud$ranges)
}

own_examples <- function(example, n, grid, call) {
  is_pair <- function(x) is.list(x) && length(x) == 2L && all(vapply(x, is.function, NA))
  if (!length(example) || !rlang::is_dictionaryish(example) || !all(vapply(example, is_pair, NA))) {
    pd_abort(c("{.arg example} must be numbers from 1 to 7, or a list of pairs of functions in \\
                which each pair has its own name.",
               i = "For instance: {.code list(mine = list(sample_x, sample_y))}."), call = call)
  }
  unname(Map(function(samplers, label) {
    own <- list(label = label, key = portable_label(label), table = NA_character_,
                samplers = unname(samplers))
    started <- proc.time()[["elapsed"]]
    probe <- with_stream(random_streams(1L, 1L), draw_pair(own, n, grid, call))
    own$seconds <- (proc.time()[["elapsed"]] - started) / n
    own$size <- pmax(probe[[1]]$lattice$size, probe[[2]]$lattice$size)
    own$fingerprint <- lapply(probe, function(cloud) c(cloud$ranges, colMeans(cloud$points)))
    own
  }, example, names(example)))
}

draw_pair <- function(example, n, grid, call) {
  args <- sprintf("example[[%s]][[%d]](%d)", encodeString(example$label, quote = "\""), 1:2, n)
  points <- Map(function(sampler, arg) {
    withCallingHandlers(sampler(n), error = function(e) {
      pd_abort("{.code {arg}} failed.", parent = e, call = call)
    })
  }, example$samplers, args)
  Map(plan_sample, read_clouds(points, NULL, args, call), list(grid), args, list(call))
}

# Every setting on which a study's results depend, except the seed. A sampler is identified by a
# summary of what it draws.
study_settings <- function(study) {
  plain <- function(x) if (!is.null(x)) as.double(unlist(x))
  list(
    example = lapply(study$examples, function(example) {
      list(portable_label(example$label), example$fingerprint)
    }),
    n = unique(study$rows$n), replicates = study$replicates,
    bandwidth = plain(study$grid$bandwidth), spacing = plain(study$grid$spacing),
    limits = plain(study$grid$limits), complex = study$filtration$cubical,
    dimension = study$dimension, k = study$k
  )
}

# Returns C's statistics for every item, and computes only those that `state` lacks.
run_study <- function(study, state, checkpoint, call) {
  chunks <- unlist(lapply(seq_len(nrow(study$rows)), row_chunks, study, state), recursive = FALSE)
  if (!length(chunks)) {
    return(state$statistics)
  }
  # Workers return results only after each wave of chunks, so a checkpoint needs short waves.
  wave <- if (!uses_workers()) 1 else if (is.null(checkpoint)) Inf else 4 * worker_count()
  samplers <- unlist(lapply(study$examples, `[[`, "samplers"))
  keeper <- checkpoint_keeper(checkpoint, call)
  # Saving on exit also covers an error or an interrupt.
  on.exit(keeper(state, last = TRUE))
  with_progress_bar(sum(lengths(chunks)), "Simulating", function(advance) {
    for (part in split(chunks, (seq_along(chunks) - 1) %/% wave)) {
      # Another process may have saved some meanwhile.
      done <- vapply(part, function(items) all(is_done(state, items)), NA)
      if (any(done)) advance(amount = sum(lengths(part[done])))
      if (all(done)) next
      results <- map_chunks(part[!done], study_items, study, advance = advance,
                            user_code = samplers)
      state$statistics[, unlist(part[!done])] <<- unlist(results)
      if (!is.null(checkpoint)) state <<- keeper(state)
    }
  })
  state$statistics
}

row_is_done <- function(row, study, state) {
  is_done(state, (row - 1L) * study$replicates + seq_len(study$replicates))
}

# Splits the replicates that are `left` in a row into chunks of items, each with its random streams.
row_chunks <- function(row, study, state, left = which(!row_is_done(row, study, state))) {
  before <- (row - 1L) * study$replicates
  if (!length(left)) {
    return(list())
  }
  example <- study$examples[[study$index[row]]]
  n <- study$rows$n[row]
  streams <- random_streams(max(left), row_seed(state$seed, example$key, n))
  seconds <- 2 * diagram_seconds(n, example$size) + n * example$seconds + 5e-4
  lapply(split_items(left, seconds), function(replicates) {
    structure(before + replicates, row = row, streams = streams[, replicates, drop = FALSE])
  })
}

# Gives a label the same text in every locale. A C locale leaves a script's UTF-8 unmarked, and
# enc2utf8() would escape its bytes.
portable_label <- function(label) {
  if (!is.character(label)) label else if (validUTF8(label)) `Encoding<-`(label, "UTF-8") else
    as_text(label)
}

# A polynomial hash, in which every product is exact in a double.
row_seed <- function(seed, key, n) {
  hash <- 0
  for (code in utf8ToInt(paste(seed, key, n))) {
    hash <- (hash * 1000003 + code) %% .Machine$integer.max
  }
  as.integer(hash)
}

study_items <- function(items, study) {
  row <- attr(items, "row")
  streams <- attr(items, "streams")
  example <- study$examples[[study$index[row]]]
  n <- study$rows$n[row]
  if (is.null(example$samplers)) {
    samples <- Map(function(shape, lattice) {
      c(do.call(new_circles, c(n = n, shape)), list(lattice = lattice))
    }, example$shapes, example$lattices)
    return(compare_samples(samples, TRUE, streams, study))
  }
  samples <- unlist(lapply(seq_along(items), function(i) {
    with_stream(streams[, i], draw_pair(example, n, study$grid, quote(simulate_table())))
  }), recursive = FALSE)
  if (any(vapply(samples, function(cloud) ncol(cloud$points), 0L) != length(example$size))) {
    pd_abort("The samplers of {.val {example$label}} must always return the same columns.",
             call = quote(simulate_table()))
  }
  compare_samples(samples, FALSE, streams, study)
}

compare_samples <- function(samples, drawn, streams, study) {
  support <- list(kind = "samples", samples = samples, drawn = drawn, filtration = study$filtration)
  experiment <- new_experiment(fresh_design(2L), list(samples = support), list(
    distances = distance_statistic("samples", study$dimension),
    rst = rst_statistic("samples", study$dimension, study$k)
  ))
  results <- run_draws(experiment, new_draws("fresh", streams))
  contrast <- theta_contrast(results$rst, study$k)
  pack_statistics(c(results$distances, results$rst["outcome"], contrast))
}
