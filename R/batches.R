# Divides batch work into chunks. They run in this process on threads or, under a future plan, on
# its workers. Progress is reported after each chunk.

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
uses_workers <- function() isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")

worker_count <- function() if (uses_workers()) min(future::nbrOfWorkers(), 1024) else 1

# `user_code` is a list of the user's functions among `...`, whose globals the workers need.
map_chunks <- function(chunks, run, ..., advance, user_code = NULL) {
  if (!uses_workers()) {
    return(lapply(chunks, run_chunk, run, ..., advance = advance))
  }
  threads <- max(1, .Call(C_thread_count) %/% worker_count())
  needs <- lapply(user_code, function(f) {
    future::getGlobalsAndPackages(f, environment(f), maxSize = Inf)
  })
  # A closure is sent with its own variables, which must not replace globals of the same names.
  names <- unique(as.character(unlist(lapply(needs, function(need) names(need$globals)))))
  names <- Filter(function(name) isFALSE(startsWith(utils::find(name)[1], "package:")), names)
  globals <- mget(names, globalenv(), inherits = TRUE)
  # Chunks bring their own random streams, so future must neither seed them nor draw a seed.
  keeping_random_state(withCallingHandlers(
    future.apply::future_lapply(
      chunks, run_chunk, run, ..., advance = advance, threads = threads, future.seed = NULL,
      future.globals = if (length(globals)) globals else FALSE,
      future.packages = unlist(lapply(needs, `[[`, "packages")), future.scheduling = 4
    ),
    error = explain_future_error
  ))
}

# Older versions of future give no class to the error for data that exceed its limit.
explain_future_error <- function(error) {
  if (grepl("future.globals.maxSize", conditionMessage(error), fixed = TRUE, useBytes = TRUE)) {
    pd_abort(c(
      "The data are larger than future allows to be sent to a worker.",
      i = "Raise {.code options(future.globals.maxSize)}, or use threads in place of workers, \\
           with {.code future::plan(\"sequential\")}."
    ), "pdcompare_limit_error", parent = error, call = NULL)
  }
  if (inherits(error, "FutureError")) {
    pd_abort(c("A worker failed.", i = "Set the {.fn future::plan} again, and repeat the call."),
             "pdcompare_worker_error", parent = error, call = NULL)
  }
}

# `threads` is a worker's share of the cores. It overrides the `mc.cores` of 1 that future sets.
run_chunk <- function(items, run, ..., advance, threads = NULL) {
  if (!is.null(threads)) {
    old <- options(mc.cores = threads)
    on.exit(options(old))
  }
  result <- run(items, ...)
  advance(amount = length(items))
  result
}
