# Updates a checkpoint file so that neither a crash nor another process can lose its contents.
#
# A writer opens a draft beside the file, deletes every other draft, reads the file, writes the
# merged state to its draft, and renames that over the file. If two writers overlap, the later
# deletes the earlier's draft before it reads. So either it reads what the earlier one saved, or the
# earlier one's rename fails and that writer starts again. Unlike a lock, a draft left by a paused
# or killed process blocks no other writer.

# Writers that collide back off for different times, so repeated collisions are rare.
most_save_attempts <- 20L

# The limit on a chain of symbolic links, as in Linux.
most_links <- 40L

# Resolves `path` to an absolute file name. The file need not exist yet.
checkpoint_file <- function(path, call) {
  if (!rlang::is_string(path) || !nzchar(path)) {
    abort_argument(path, "the path of a file", "checkpoint", call)
  }
  for (link in seq_len(most_links)) {
    target <- Sys.readlink(path)
    if (is.na(target) || !nzchar(target)) {
      return(file.path(normalizePath(dirname(path), "/", FALSE), basename(path)))
    }
    path <- if (startsWith(target, "/")) target else file.path(dirname(path), target)
  }
  abort_unwritable(path, "Its symbolic links form a loop.", call)
}

# Saves `change(saved)` and returns it, where `saved` is the file's state or NULL.
update_checkpoint <- function(path, change, call) {
  for (attempt in seq_len(most_save_attempts)) {
    started <- proc.time()[["elapsed"]]
    state <- try_update(path, change, call)
    if (!is.null(state)) {
      return(state)
    }
    # The process ID replaces a random number, which would disturb the user's generator.
    share <- (attempt * Sys.getpid() * 0.618034) %% 1
    Sys.sleep(share * attempt * clamp(proc.time()[["elapsed"]] - started, c(0.02, 2)))
  }
  abort_unwritable(path, "Other processes keep writing it.", call)
}

# Returns NULL if another writer interfered.
try_update <- function(path, change, call) {
  prefix <- paste0(".", basename(path), ".pdcompare-draft-")
  draft <- tempfile(prefix, dirname(path))
  connection <- NULL
  on.exit({
    if (!is.null(connection)) close(connection)
    unlink(draft, expand = FALSE)
  })
  failure <- failure_of(connection <- file(draft, "wb"))
  if (!is.null(failure)) abort_unwritable(path, failure, call)
  if (!delete_other_drafts(draft, prefix)) {
    return(NULL)
  }
  state <- change(read_checkpoint(path, call))
  failure <- failure_of({
    saveRDS(state, connection)
    written <- connection
    connection <- NULL
    close(written)
    # A full disk can cut the file short without an error.
    suppressWarnings(readRDS(draft))
    if (file.exists(path)) Sys.chmod(draft, file.mode(path), use_umask = FALSE)
    file.rename(draft, path)
  })
  if (is.null(failure)) state else if (file.exists(draft)) abort_unwritable(path, failure, call)
}

# Returns FALSE if a draft cannot be deleted, as an open file cannot on Windows.
delete_other_drafts <- function(draft, prefix) {
  names <- list.files(dirname(draft), all.files = TRUE)
  others <- file.path(dirname(draft), setdiff(names[startsWith(names, prefix)], basename(draft)))
  unlink(others, expand = FALSE)
  !any(file.exists(others))
}

# Returns the first warning or error message of `code`, or NULL. R's file functions give the cause
# of a failure in a warning, and must continue after it to release their connection.
failure_of <- function(code) {
  messages <- NULL
  note <- function(condition) messages <<- c(messages, conditionMessage(condition))
  tryCatch(suppressWarnings(withCallingHandlers(code, warning = note)), error = note)
  messages[1L]
}

abort_unwritable <- function(path, cause, call) {
  pd_abort(c("The {.arg checkpoint} {.file {path}} cannot be written.", x = "{cause}"),
           "pdcompare_checkpoint_error", call = call)
}
