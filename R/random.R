# Every replicate, permutation and chain draws from its own L'Ecuyer stream, so a result depends
# on the seed alone and not on how the work is divided.

max_replicates <- 1e6

# Evaluates `code` and then puts the caller's generator and its state back.
keeping_random_state <- function(code) {
  state <- globalenv()$.Random.seed
  kinds <- RNGkind()
  on.exit(if (is.null(state)) {
    suppressWarnings(RNGkind(kinds[1], kinds[2], kinds[3]))
    rm(".Random.seed", envir = globalenv())
  } else {
    set_random_state(state)
    RNGkind()
  })
  code
}

set_random_state <- function(state) {
  env <- globalenv()
  env[[".Random.seed"]] <- state
}

# A `NULL` seed is drawn from the caller's generator, so that set.seed() fixes it.
resolve_seed <- function(seed, call = parent.frame()) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1L))
  }
  check_whole(seed, min = -.Machine$integer.max, call = call)
}

# An integer matrix with the six state words of one stream in each column, as C reads them.
random_streams <- function(count, seed) {
  force(seed)
  state <- keeping_random_state({
    set.seed(seed, "L'Ecuyer-CMRG", "Inversion", "Rejection")
    globalenv()$.Random.seed
  })
  next_stream <- parallel::nextRNGStream
  streams <- matrix(0L, 7L, count)
  for (i in seq_len(count)) {
    streams[, i] <- state <- next_stream(state)
  }
  streams[-1L, , drop = FALSE]
}

# Evaluates `code` with R's own generator on one stream.
with_stream <- function(stream, code) {
  force(stream)
  keeping_random_state({
    lecuyer_inversion_rejection <- 10407L
    set_random_state(c(lecuyer_inversion_rejection, stream))
    code
  })
}
