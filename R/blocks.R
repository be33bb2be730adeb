# Decides which rows move together when clouds are resampled.
#
# A result has `units`: for each cloud, the block of each kept row, numbered from 1. `length` is the
# rows in a block (NA for the user's labels). `serial` says that dependence was found and set the
# blocks, `sorted` that a sort hid the rows' order, and `shared` that every one of the user's labels
# occurs in several clouds. `reason` is NULL, or why the blocks are too few.

# `strata` has codes for the rows of each cloud, or is NULL. No block spans strata.
choose_blocks <- function(clouds, block, call, strata = NULL) {
  sizes <- vapply(clouds, function(cloud) nrow(cloud$points), 0L, USE.NAMES = FALSE)
  if (is.null(strata)) strata <- vector("list", length(clouds))
  if (is.null(block)) {
    return(automatic_blocks(clouds, sizes, strata))
  }
  if (is.numeric(block) && length(block) == 1L) {
    length <- check_whole(block, call = call)
    return(new_blocks(Map(consecutive_blocks, sizes, strata, length), length))
  }
  if (length(block) == 1L) abort_argument(block, "a length, or each row's group", "block", call)
  labels <- cloud_values(block, clouds, "block", call)
  units <- Map(function(own, stratum) {
    if (is.null(stratum)) as_codes(own) else pair_codes(as_codes(own), stratum)
  }, labels, strata)
  clouds_of_label <- tabulate(as_codes(unlist(lapply(labels, unique), use.names = FALSE)))
  c(new_blocks(unname(units), NA), shared = all(clouds_of_label > 1L))
}

new_blocks <- function(units, length, serial = FALSE, sorted = FALSE) {
  list(units = units, length = as.integer(length), serial = serial, sorted = sorted)
}

# Cuts the `size` rows of a cloud, within each `stratum`, into runs of about `length` that differ by
# at most one row. `whole` rounds their number.
consecutive_blocks <- function(size, stratum, length, whole = floor) {
  if (length == 1) {
    return(seq_len(size))
  }
  stratum <- if (is.null(stratum)) rep.int(1L, size) else as_codes(stratum)
  sizes <- tabulate(stratum)
  counts <- pmax.int(1, whole(sizes / length))
  each <- function(values) rep.int(values, sizes)
  block <- each(cumsum(counts) - counts) + ((sequence(sizes) - 1) * each(counts)) %/% each(sizes)
  replace(stratum, row_order(stratum), as.integer(block) + 1L)
}

# Short blocks miss a share memory / length of the variance, and long ones leave few to resample.
# With sqrt(rows / memory) blocks in the smallest cloud, both faults shrink together.
automatic_blocks <- function(clouds, sizes, strata) {
  found <- diagnose_order(Map(order_within_strata, clouds, strata))
  if (!found$serial) {
    return(new_blocks(lapply(sizes, seq_len), 1L, sorted = found$sorted))
  }
  smallest <- min(sizes)
  count <- floor(block_margin * sqrt(smallest / found$memory))
  too_few <- count < fewest_blocks
  length <- if (too_few) ceiling(fewest_blocks * found$memory / block_margin^2) else
    max(1, smallest / count)
  units <- Map(consecutive_blocks, sizes, strata, length, list(if (too_few) floor else round))
  blocks <- new_blocks(units, round(length), serial = TRUE)
  if (too_few) {
    blocks$reason <- sprintf(paste(
      "Neighbouring rows are alike, as in a time series. That needs %d blocks of %s rows, and",
      "%s only %s. If the rows are independent, set `block = 1`."
    ), fewest_blocks, with_commas(blocks$length),
    if (length(sizes) > 1L) "the smallest group has" else "there are", count_of(smallest, "row"))
  }
  blocks
}

# The cloud with one stratum's rows after another's, each less its stratum's mean.
order_within_strata <- function(cloud, stratum) {
  if (!is.null(stratum)) {
    stratum <- as_codes(stratum)
    cloud$points <- take_rows(residuals_by(unit_range(cloud), stratum), row_order(stratum))
  }
  cloud
}

# Sentences about a summary of blocks.
describe_blocks <- function(blocks, verb) {
  counts <- and_list(with_commas(blocks$count), most = 6L)
  if (is.na(blocks$length)) {
    return(sprintf("Rows were %s in the blocks given (%s blocks).", verb, counts))
  }
  moved <- sprintf("%s in blocks of about %s (%s blocks).", verb, with_commas(blocks$length),
                   counts)
  if (blocks$serial) {
    paste("Neighbouring rows are alike, so they were", moved)
  } else if (blocks$length > 1L) {
    paste("Rows were", moved)
  } else if (blocks$sorted) {
    "Sorted or repeated rows were taken as independent. If they are in order of time, set `block`."
  }
}

# What a result keeps.
summarise_blocks <- function(blocks) {
  c(list(length = blocks$length, count = vapply(blocks$units, max, 0L)),
    blocks[c("serial", "sorted")])
}
