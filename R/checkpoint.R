# The saved state of a study: an RDS file of one list.
#
# Format 1 has `package` ("pdcompare"), `format`, `settings` (see study_settings()), `seed`, and
# `statistics`, C's matrix with a column for each item, which is NA until the item is done. A change
# to any of these, or to the random streams, needs a new format and a migration from this one.
checkpoint_format <- 1L

# The most work that a crash should lose.
checkpoint_seconds <- 2

# The state from which a study starts. `path` is NULL, or comes from checkpoint_file().
open_checkpoint <- function(path, settings, seed, call) {
  if (!is.null(seed)) seed <- resolve_seed(seed, call)
  start <- function(saved) {
    if (!is.null(saved)) {
      return(matching_state(saved, settings, seed, path, call))
    }
    size <- statistics_size(settings)
    list(package = "pdcompare", format = checkpoint_format, settings = settings,
         seed = resolve_seed(seed, call), statistics = matrix(NA_real_, size[1L], size[2L]))
  }
  saved <- if (!is.null(path)) read_checkpoint(path, call)
  # Saving now reveals a bad path before any work is done, and makes processes that start together
  # share one seed. A finished study is not written again.
  if (is.null(path) || (!is.null(saved) && all(is_done(saved)))) start(saved) else
    update_checkpoint(path, start, call)
}

# The rows of `statistics`, in the order of format 1.
statistic_rows <- function(k) {
  rep(c("bottleneck", "wasserstein", "outcome", "difference", "variance"), c(1L, 1L, 1L, k, k))
}

# These convert between those rows and a named list of matrices with a row for each item. The
# `outcome` is 0 or an index into `rst_reasons`.
pack_statistics <- function(parts) {
  t(do.call(cbind, parts[unique(statistic_rows(ncol(parts$difference)))]))
}

unpack_statistics <- function(statistics, k) {
  statistics[is.nan(statistics)] <- NA
  rows <- split(seq_len(nrow(statistics)), statistic_rows(k))
  lapply(rows, function(part) t(statistics[part, , drop = FALSE]))
}

statistics_size <- function(settings) {
  rows <- length(settings$example) * length(settings$n)
  as.double(c(length(statistic_rows(settings$k)), rows * settings$replicates))
}

is_done <- function(state, items = TRUE) !is.na(state$statistics[1L, items])

matching_state <- function(state, settings, seed, path, call) {
  for (i in seq_along(state$settings$example)) {
    state$settings$example[[i]][[1L]] <- portable_label(state$settings$example[[i]][[1L]])
  }
  # Only a sampler's fingerprint may differ by rounding, as it can between machines.
  same <- vapply(names(settings), function(name) {
    isTRUE(all.equal(settings[[name]], state$settings[[name]], tolerance = 1e-12))
  }, NA)
  changed <- c(names(settings)[!same], if (!is.null(seed) && seed != state$seed) "seed")
  if (length(changed)) {
    refuse_checkpoint(path, cli::format_inline("was made with another {.arg {changed}}"), call)
  }
  state
}

# A sampler's fingerprint covers only one draw at one size, so a saved replicate of each row is also
# run again. Returns the study with the `key` from which each example's saved replicates were
# seeded. In files of format 1 from a C locale, that is the label with its bytes escaped.
check_samplers <- function(study, state, path, call) {
  if (is.null(study$examples[[1L]]$samplers)) {
    return(study)
  }
  for (row in seq_len(nrow(study$rows))) {
    if (repeats_saved_row(row, study, state)) next
    i <- study$index[row]
    study$examples[[i]]$key <- iconv(study$examples[[i]]$key, "UTF-8", "ASCII", sub = "byte")
    if (!repeats_saved_row(row, study, state)) refuse_samplers(path, call)
  }
  study
}

repeats_saved_row <- function(row, study, state) {
  chunks <- row_chunks(row, study, state, utils::head(which(row_is_done(row, study, state)), 1L))
  !length(chunks) ||
    same_distances(study_items(chunks[[1L]], study), state$statistics[, chunks[[1L]], drop = FALSE])
}

# The RST fits are not compared, because whether one exists can depend on a machine's rounding.
same_distances <- function(a, b) isTRUE(all.equal(c(a[1:2, ]), c(b[1:2, ]), tolerance = 1e-6))

refuse_samplers <- function(path, call) {
  refuse_checkpoint(path, "was made with other samplers in `example`", call)
}

# NULL if there is no file, or an empty one.
read_checkpoint <- function(path, call) {
  if (!isTRUE(file.size(path) > 0)) {
    return(NULL)
  }
  # R warns of a label that was written in another locale.
  state <- tryCatch(suppressWarnings(readRDS(path)), error = function(e) NULL)
  if (!is.list(state) || !identical(state[["package"]], "pdcompare")) {
    refuse_checkpoint(path, "is damaged, or is not a checkpoint of this package", call)
  }
  if (!identical(state$format, checkpoint_format)) {
    refuse_checkpoint(path, "was written by a newer version of this package", call)
  }
  if (!rlang::is_scalar_integer(state$seed) || !is.double(state$statistics) ||
        !identical(as.double(dim(state$statistics)), statistics_size(state$settings))) {
    refuse_checkpoint(path, "is damaged", call)
  }
  state
}

refuse_checkpoint <- function(path, cause, call) {
  pd_abort(c("The {.arg checkpoint} {.file {path}} {cause}.",
             i = "It was left as it is. To start afresh, give another path."),
           "pdcompare_checkpoint_error", call = call)
}

# `state` with the items that another process has saved.
merge_states <- function(state, saved, path, call) {
  if (is.null(saved)) {
    return(state)
  }
  matching_state(saved, state$settings, state$seed, path, call)
  both <- is_done(state) & is_done(saved)
  if (!same_distances(state$statistics[1:2, both, drop = FALSE],
                      saved$statistics[1:2, both, drop = FALSE])) {
    refuse_samplers(path, call)
  }
  theirs <- is_done(saved) & !both
  state$statistics[, theirs] <- saved$statistics[, theirs]
  state
}

# Returns a function that saves a state and returns it merged with the file's. It saves on the
# `last` call, and before that every `checkpoint_seconds`, or less often if saving would take over a
# twentieth of the time. A failed save never stops the run, since stopping would lose the unsaved
# work.
checkpoint_keeper <- function(path, call) {
  due <- proc.time()[["elapsed"]] + checkpoint_seconds
  warned <- FALSE
  function(state, last = FALSE) {
    started <- proc.time()[["elapsed"]]
    if (is.null(path) || (!last && started < due)) {
      return(state)
    }
    state <- tryCatch(
      update_checkpoint(path, function(saved) merge_states(state, saved, path, call), call),
      pdcompare_checkpoint_error = function(e) {
        if (last || !warned) warn_of_unsaved(e, if (last) save_spare(state), last, call)
        warned <<- TRUE
        state
      }
    )
    due <<- started + max(checkpoint_seconds, 20 * (proc.time()[["elapsed"]] - started))
    state
  }
}

# The path of a copy among the session's temporary files, or NULL.
save_spare <- function(state) {
  spare <- tempfile("checkpoint-", fileext = ".rds")
  if (is.null(failure_of(saveRDS(state, spare, compress = FALSE)))) spare
}

warn_of_unsaved <- function(error, spare, last, call) {
  # A long run must not hold the warning back until it ends.
  rlang::local_options(warn = max(1L, getOption("warn")))
  cli::cli_warn(c(
    "The latest work is not saved in the {.arg checkpoint}.",
    i = if (!last) "The run goes on, and will try again.",
    i = if (!is.null(spare)) "Until this R session ends, it is in the checkpoint {.file {spare}}."
  ), class = "pdcompare_checkpoint_warning", parent = error, call = call)
}
