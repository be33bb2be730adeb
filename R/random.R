# Every replicate, permutation and chain draws from its own L'Ecuyer stream, so a result depends
# on the seed alone and not on how the work is divided.

max_replicates <- 1e6

# Evaluates `code` and then puts the caller's generator and its state back.
keeping_random_state <- function(code) {
  state <- globalenv()$.Random.seed
  kinds <- RNGkind()
  on.exit(if (is.null(state)) {
    suppressWarnings(do.call(RNGkind, as.list(kinds)))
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

# Seeds the generator of the streams, and returns its state: R's code for the kinds, and then six
# words. Every kind is set, so that none of the user's choices can change a result.
seed_stream_generator <- function(seed) {
  kinds <- c("L'Ecuyer-CMRG", "Inversion", "Rejection")
  do.call(RNGkind, as.list(c(kinds, rep("default", length(RNGkind()) - length(kinds)))))
  set.seed(seed)
  globalenv()$.Random.seed
}

uniforms <- function(count) heeding_interrupts(stats::runif(count))

# An integer matrix with the six state words of one stream in each column, as C reads them.
random_streams <- function(count, seed) {
  force(seed)
  .Call(C_next_streams, keeping_random_state(seed_stream_generator(seed))[-1L], count)
}

# Evaluates `code` with R's own generator on one stream.
with_stream <- function(stream, code) {
  force(stream)
  keeping_random_state({
    set_random_state(c(seed_stream_generator(0L)[1L], stream))
    code
  })
}

seeded <- function(seed, code) with_stream(random_streams(1L, seed), code)

# Seeds for the parts of one computation that must be independent.
derived_seeds <- function(seed, count) seeded(seed, sample.int(.Machine$integer.max, count))
