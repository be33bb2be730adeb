# The saved state of a study: an RDS file of one list.
#
# Format 1 has `package` ("pdcompare"), `format`, `settings` (see study_settings()), `seed`, and
# `statistics`, C's matrix with a column for each item, which is NA until the item is done. A change
# to any of these, or to the random streams, needs a new format and a migration from this one.
checkpoint_format <- 1L

open_checkpoint <- function(path, settings, seed, call) {
  if (!is.null(seed)) seed <- resolve_seed(seed, call)
  if (!is.null(path) && !(rlang::is_string(path) && nzchar(path))) {
    abort_argument(path, "the path of a file", "checkpoint", call)
  }
  if (is.null(path) || !file.exists(path) || file.size(path) == 0) {
    return(list(package = "pdcompare", format = checkpoint_format, settings = settings,
                seed = resolve_seed(seed, call), statistics = NULL))
  }
  matching_state(read_checkpoint(path, call), settings, seed, path, call)
}

matching_state <- function(state, settings, seed, path, call) {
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

# A sampler's fingerprint is one draw at one size, so a saved replicate of each row is run again.
check_samplers <- function(study, state, path, call) {
  if (is.null(state$statistics) || is.null(study$examples[[1L]]$samplers)) {
    return(invisible())
  }
  for (row in seq_len(nrow(study$rows))) {
    done <- which(row_is_done(row, study, state))
    for (items in row_chunks(row, study, state, utils::head(done, 1L))) {
      again <- study_items(items, study)[1:2]
      if (!isTRUE(all.equal(again, state$statistics[1:2, c(items)], tolerance = 1e-6))) {
        refuse_checkpoint(path, "was made with other samplers in `example`", call)
      }
    }
  }
}

read_checkpoint <- function(path, call) {
  state <- tryCatch(readRDS(path), error = function(e) NULL, warning = function(w) NULL)
  if (!is.list(state) || !identical(state[["package"]], "pdcompare")) {
    refuse_checkpoint(path, "is damaged, or is not a checkpoint of this package", call)
  }
  if (!identical(state$format, checkpoint_format)) {
    refuse_checkpoint(path, "was written by a newer version of this package", call)
  }
  settings <- state$settings
  size <- c(2 * settings$k + 3, length(settings$example) * length(settings$n) * settings$replicates)
  if (!rlang::is_scalar_integer(state$seed) || !is.double(state$statistics) ||
        !identical(as.double(dim(state$statistics)), as.double(size))) {
    refuse_checkpoint(path, "is damaged", call)
  }
  state
}

refuse_checkpoint <- function(path, cause, call) {
  pd_abort(c("The {.arg checkpoint} {.file {path}} {cause}.",
             i = "It was left as it is. To start afresh, give another path."),
           "pdcompare_checkpoint_error", call = call)
}

# A function that saves a state when asked to do so `now`, and otherwise every two seconds, or less
# often if saving would take more than a twentieth of the time.
checkpoint_keeper <- function(path, call) {
  due <- 0
  function(state, now = FALSE) {
    started <- proc.time()[["elapsed"]]
    if (!is.null(path) && (now || started >= due)) {
      write_checkpoint(state, path, call)
      due <<- started + max(2, 20 * (proc.time()[["elapsed"]] - started))
    }
  }
}

# A rename within one folder is atomic, so the file is always a whole checkpoint.
write_checkpoint <- function(state, path, call) {
  draft <- tempfile(paste0(basename(path), "-"), dirname(path))
  on.exit(unlink(draft))
  failure <- tryCatch({
    saveRDS(state, draft, compress = FALSE)
    # A full disk can cut the file short without an error.
    readRDS(draft)
    file.rename(draft, path)
    NULL
  }, error = identity, warning = identity)
  if (!is.null(failure)) {
    pd_abort(c("The {.arg checkpoint} {.file {path}} cannot be written.",
               x = "{conditionMessage(failure)}"), "pdcompare_checkpoint_error", call = call)
  }
}
