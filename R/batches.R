# The one way that batch work is divided: into chunks, which run here on threads or, under a
# future plan, on its workers. Progress is reported after each chunk.

# Calls `run(items, ...)` on consecutive runs of `seq_len(count)` and returns the results as a
# list, in order. `run` is a function of this package, and `...` holds all of its data. `seconds`
# is a rough time for one item on one thread; it sets only the size of the chunks.
run_batches <- function(count, run, ..., seconds, label) {
  if (count * seconds < 0.05) {
    return(list(run(seq_len(count), ...)))
  }
  with_progress_bar(count, label, function(advance) {
    map_chunks(split_items(seq_len(count), seconds), run, ..., advance = advance)
  })
}

# Chunks of about half a second that keep every thread and every worker busy.
split_items <- function(items, seconds) {
  threads <- .Call(C_thread_count)
  size <- threads * max(4, ceiling(0.5 / seconds))
  size <- min(size, ceiling(length(items) / worker_count()))
  starts <- seq(1, length(items), by = size)
  lapply(starts, function(start) items[start:min(start + size - 1, length(items))])
}

# A plan can only have been set if future is loaded.
worker_count <- function() {
  if (isNamespaceLoaded("future")) min(future::nbrOfWorkers(), 1024) else 1
}

map_chunks <- function(chunks, run, ..., advance) {
  if (!isNamespaceLoaded("future") || inherits(future::plan(), "sequential")) {
    return(lapply(chunks, run_chunk, run, ..., advance = advance))
  }
  threads <- getOption("pdcompare.threads")
  if (is.null(threads)) {
    threads <- max(1, .Call(C_thread_count) %/% worker_count())
  }
  # Chunks bring their own random streams, so future must neither seed them nor draw a seed.
  keeping_random_state(future.apply::future_lapply(
    chunks, run_chunk, run, ..., advance = advance, threads = threads,
    future.seed = NULL, future.globals = FALSE
  ))
}

run_chunk <- function(items, run, ..., advance, threads = getOption("pdcompare.threads")) {
  old <- options(pdcompare.threads = threads)
  on.exit(options(old))
  result <- run(items, ...)
  advance(amount = length(items))
  result
}

# Calls `work(advance)`. progressr shows the bar in interactive sessions only, and the user's own
# handlers, if any are set, take the place of ours.
with_progress_bar <- function(steps, label, work) {
  if (!getOption("progressr.enable", interactive())) {
    return(work(ignore_progress))
  }
  progressr::with_progress(
    work(progressr::progressor(steps, message = label, on_exit = FALSE, envir = emptyish())),
    handlers = progressr::handlers(default = progressr::handler_cli(show_after = 1)),
    enable = TRUE
  )
}

emptyish <- function() new.env(parent = baseenv())

ignore_progress <- function(amount) NULL
