# Decides which rows move together when clouds are resampled.
#
# A result has `units`: for each cloud, the block of each kept row, numbered from 1. `length` is the
# rows in a block (NA for the user's groups). `serial` says that dependence was found and set the
# blocks, `sorted` that a sort hid the rows' order, and `stacked` that the rows look like stacked
# subjects. `reason` is NULL, or why the blocks are too few.

# Four blocks a side are the fewest whose splits can give a p-value below 0.05.
fewest_blocks <- 4

choose_blocks <- function(clouds, block, call) {
  sizes <- vapply(clouds, function(cloud) nrow(cloud$points), 0L)
  if (is.null(block)) {
    return(automatic_blocks(clouds, sizes))
  }
  if (is.numeric(block) && length(block) == 1L) {
    length <- check_whole(block, call = call)
    return(new_blocks(consecutive_units(sizes, sizes %/% length), length))
  }
  if (length(block) == 1L) abort_argument(block, "a length, or each row's group", "block", call)
  rows <- field_of(clouds, "rows")
  groups <- per_cloud(block, rows, "block", call)
  units <- Map(function(group, cloud) {
    if (!is.atomic(group) || length(group) != cloud$rows) {
      abort_argument(group, paste("a length, or a group for each of", count_of(cloud$rows, "row")),
                     "block", call)
    }
    if (!is.null(cloud$kept)) group <- group[cloud$kept]
    if (anyNA(group)) pd_abort("{.arg block} has a missing value.", call = call)
    as_codes(group)
  }, groups, clouds)
  new_blocks(unname(units), NA)
}

new_blocks <- function(units, length, serial = FALSE, sorted = FALSE, stacked = FALSE) {
  list(units = units, length = as.integer(length), serial = serial, sorted = sorted,
       stacked = stacked)
}

# Cuts each cloud into `counts` runs whose lengths differ by at most one row.
consecutive_units <- function(sizes, counts) {
  Map(function(size, count) {
    if (count == size) seq_len(size) else as.integer(((seq_len(size) - 1) * count) %/% size) + 1L
  }, unname(sizes), pmax(1, counts))
}

# Short blocks miss a share memory / length of the variance, and long ones leave few to resample.
# With this many in the smallest cloud that share is 1 / count, so both faults shrink together.
most_blocks <- function(size, memory) sqrt(size / memory)

# The memory of a short series is underestimated, so only this share of those blocks is taken.
block_margin <- 0.8

automatic_blocks <- function(clouds, sizes) {
  found <- diagnose_order(clouds)
  smallest <- min(sizes)
  stacked <- found$kind %in% c("parts", "stacked")
  deciding <- found$kind == "serial" |
    found$kind == "stacked" & most_blocks(smallest, found$memory) >= fewest_blocks
  if (!any(deciding)) {
    return(new_blocks(consecutive_units(sizes, sizes), 1L, sorted = any(found$kind == "sorted"),
                      stacked = any(stacked)))
  }
  memory <- max(found$memory[deciding])
  most <- most_blocks(smallest, memory)
  too_few <- most < fewest_blocks
  length <- max(1, smallest / max(fewest_blocks, floor(block_margin * most)),
                if (too_few) ceiling(fewest_blocks * memory))
  counts <- if (too_few) sizes %/% length else round(sizes / length)
  blocks <- new_blocks(consecutive_units(sizes, counts), round(length), serial = TRUE,
                       stacked = all(stacked[deciding]))
  if (too_few) {
    blocks$reason <- sprintf(paste(
      "Neighbouring rows are alike, as in a time series. That needs %d blocks of %s rows, and",
      "there are only %s. If the rows are independent, set `block = 1`."
    ), fewest_blocks, with_commas(blocks$length), count_of(smallest, "row"))
  }
  blocks
}

# Sentences about a summary of blocks. `subject` is the argument that declares subjects.
describe_blocks <- function(blocks, verb,
                            subject = if (verb == "permuted") "subject" else "block") {
  counts <- and_list(with_commas(blocks$count))
  if (is.na(blocks$length)) {
    return(sprintf("Rows were %s in the blocks given (%s blocks).", verb, counts))
  }
  moved <- sprintf("%s in blocks of about %s (%s blocks).", verb, with_commas(blocks$length),
                   counts)
  if (isTRUE(blocks$stacked)) {
    paste("The rows come in runs, like stacked subjects,",
          if (blocks$serial) paste("so they were", moved) else "but were taken as independent.",
          sprintf("If they are subjects, give `%s`.", subject),
          if (!blocks$serial) "If they are in order of time, set `block`.")
  } else if (blocks$serial) {
    paste("The rows are serially dependent, so they were", moved)
  } else if (blocks$length > 1L) {
    paste("Rows were", moved)
  } else if (blocks$sorted) {
    "Rows sorted by a column were taken as independent. If that column is time, set `block`."
  }
}

# What a result keeps.
summarise_blocks <- function(blocks) {
  c(list(length = blocks$length, count = vapply(blocks$units, max, 0L)),
    blocks[c("serial", "sorted", "stacked")])
}
