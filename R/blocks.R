# Decides which rows move together when a cloud is resampled.
#
# A result has, for each cloud, the block of each kept row, numbered from 1. `length` is the rows in
# a block (NA for the user's groups), `serial` says that dependence was found, `sorted` that a sort
# hid the rows' order, and `reason` is NULL or why the blocks are too few.

# An automatic block spans this many mean lags of the dependence; the second figure is the least
# that is accepted in order to get `fewest_blocks` from a cloud.
block_spans <- c(usual = 10, least = 5)
fewest_blocks <- 4

choose_blocks <- function(clouds, block, call) {
  sizes <- vapply(clouds, function(cloud) nrow(cloud$points), 0L)
  if (is.null(block)) {
    return(automatic_blocks(clouds, sizes))
  }
  if (is.numeric(block) && length(block) == 1L) {
    return(equal_blocks(sizes, check_whole(block, call = call), FALSE))
  }
  if (length(block) == 1L) abort_argument(block, "a length, or each row's group", "block", call)
  rows <- vapply(clouds, `[[`, 0, "rows")
  groups <- per_cloud(block, rows, "block", call)
  units <- Map(function(group, cloud) {
    if (!is.atomic(group) || length(group) != cloud$rows) {
      abort_argument(group, paste("a length, or a group for each of", count_of(cloud$rows, "row")),
                     "block", call)
    }
    if (!is.null(cloud$kept)) group <- group[cloud$kept]
    if (anyNA(group)) pd_abort("{.arg block} has a missing value.", call = call)
    match(group, unique(group))
  }, groups, clouds)
  list(units = unname(units), length = NA_integer_, serial = FALSE)
}

# Rows that do not fill a block are shared out among the others.
equal_blocks <- function(sizes, length, serial) {
  units <- lapply(sizes, function(size) {
    as.integer(((seq_len(size) - 1) * max(1, size %/% length)) %/% size) + 1L
  })
  list(units = units, length = as.integer(length), serial = serial)
}

automatic_blocks <- function(clouds, sizes) {
  lags <- vapply(clouds, function(cloud) dependence_lag(cloud$points), 0)
  lag <- max(0, lags, na.rm = TRUE)
  if (lag == 0) {
    return(c(equal_blocks(sizes, 1L, FALSE), sorted = anyNA(lags)))
  }
  spans <- ceiling(block_spans * lag)
  blocks <- equal_blocks(sizes, clamp(min(sizes) %/% (2 * fewest_blocks), spans[2:1]), TRUE)
  if (min(sizes) < fewest_blocks * blocks$length) {
    blocks$reason <- sprintf(paste(
      "The rows are serially dependent and need blocks of %s, but %s hold fewer than %d such",
      "blocks. Use a longer series, or set `block` (1 if the rows are independent)."
    ), with_commas(blocks$length), count_of(min(sizes), "row"), fewest_blocks)
  }
  blocks
}

describe_blocks <- function(blocks, verb) {
  counts <- paste(with_commas(blocks$count), collapse = " and ")
  if (is.na(blocks$length)) {
    sprintf("Rows were %s in the groups given (%s groups).", verb, counts)
  } else if (blocks$length > 1L) {
    sprintf("%s %s in blocks of about %s (%s blocks).",
            if (blocks$serial) "The rows are serially dependent, so they were" else "Rows were",
            verb, with_commas(blocks$length), counts)
  } else if (blocks$sorted) {
    "Rows sorted by a column were taken as independent. If that column is time, set `block`."
  }
}

# What a result keeps.
summarise_blocks <- function(blocks) {
  list(length = blocks$length, count = vapply(blocks$units, max, 0L), serial = blocks$serial,
       sorted = isTRUE(blocks$sorted))
}
