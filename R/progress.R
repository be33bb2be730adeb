# Progress goes to the user's progressr handlers if there are any, and otherwise to a cli bar.

# Calls `work(advance)`. The work reports its progress through `steps` by calling `advance(amount)`,
# in this process or on a worker.
with_progress_bar <- function(steps, label, work) {
  advance <- ignore_progress
  if (progressr_listens()) {
    if (!progressor_is_running()) advance <- progressr::progressor(steps, message = label)
  } else if (wants_own_bar()) {
    bar <- cli::cli_progress_bar(label, total = steps, auto_terminate = FALSE)
    update <- function(step) cli::cli_progress_update(step$amount, id = bar)
    return(withCallingHandlers(work(signal_progress), pdcompare_progress = update))
  }
  work(advance)
}

# The calls on the stack to with_progress(), without_progress() and progressr's other functions.
progressr_calls <- function() {
  sys.calls()[vapply(sys.frames(), function(frame) {
    identical(topenv(frame), asNamespace("progressr"))
  }, NA)]
}

progressr_listens <- function() {
  isNamespaceLoaded("progressr") &&
    (progressr::handlers(global = NA) || length(progressr_calls()) > 0)
}

# A new progressor would end the user's, and progressr cannot be asked whether one exists. A
# function that made one holds it as `...progressor`. At the top level, it is made in the argument
# of with_progress().
progressor_is_running <- function() {
  any(vapply(sys.frames(), rlang::env_has, NA, "...progressor")) ||
    "progressor" %in% unlist(lapply(progressr_calls(), all.names))
}

# cli draws with messages, which knitr would put in the document.
wants_own_bar <- function() {
  isTRUE(getOption("progressr.enable", interactive())) && !isTRUE(getOption("knitr.in.progress"))
}

# future relays an immediateCondition while the worker is still busy.
signal_progress <- function(amount) {
  rlang::signal("", c("pdcompare_progress", "immediateCondition"), amount = amount)
}

# R does not check for interrupts between passes over long vectors. Wrap some passes of a long
# series in this, which checks before and after.
heeding_interrupts <- function(value) {
  .Call(C_check_interrupt)
  force(value)
  .Call(C_check_interrupt)
  value
}

ignore_progress <- function(amount) NULL
