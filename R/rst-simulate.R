rst_max_drawn <- 5e7

#' Replicate a diagram from its RST fit
#'
#' Draws new diagrams from a fitted model by Metropolis-Hastings.
#'
#' @section What law the replicates have:
#' The model states the law of a point *given its nearest neighbours*. In general no law of the
#' whole diagram has these conditionals, since a point that moves changes who the neighbours are. So
#' the sampler works in rounds. A round holds all neighbours fixed and draws every point anew,
#' independently, from its conditional law.
#'
#' With the default of one round the neighbours are the observed ones. The replicates then follow
#' the product of the fitted conditional laws, which is exactly the density that [rst_fit()]
#' maximised. They are variations on the observed diagram, and do not show how diagrams vary from
#' one sample to the next; for that, resample the data, as [pd_compare()] and [kde_band()] do.
#' For the same reason they are no null for the diagram's longest pairs, and raise many false alarms
#' when used as one. [pd_signal()] tests which features of one image are more than noise.
#'
#' Each further round takes its neighbours from the round before, and keeps the observed density
#' \eqn{\hat f}{f}. That is a Markov chain on diagrams, but not a sampler of a Gibbs law. Points
#' move closer together as it runs, and with `alpha` at 0 their clusters drift without limit, so it
#' has no stationary law. Use more rounds to explore the model, and not as a burn-in.
#'
#' A replicate has as many pairs as were fitted, and no essential class. The model's half plane does
#' not end at 0, so replicates of a density's diagram can hold negative values.
#'
#' @section The sampler:
#' Each point has its own independence sampler. Proposals draw the two coordinates independently
#' from histograms of the law's margins, so most are accepted and the chain converges in a few
#' steps. If the acceptance rate is below about 0.2, raise `steps`. Each replicate has its own
#' random stream, so results do not depend on the number of threads.
#'
#' @param object An `rst_fit`.
#' @param nsim A whole number of replicates, up to a million. They may hold 50 million pairs in all.
#' @param seed A whole number, which leaves R's random state as it was; or `NULL`, to draw one from
#'   that state.
#' @param steps A whole number up to 100,000: the Metropolis-Hastings steps for each point in each
#'   round.
#' @param rounds A whole number: how many times every point is drawn anew.
#' @param ... Not used.
#' @return A list of `nsim` objects of class `pd_diagram`, in the fit's dimension and direction. Its
#'   attribute `acceptance` is the share of proposals accepted, and `seed` is the seed used.
#' @seealso [plot.rst_fit()], [pd_signal()]
#' @examples
#' set.seed(1)
#' fit <- rst_fit(kde_diagram(sample_circles(1000), bandwidth = 0.1))
#' replicates <- simulate(fit, nsim = 4)
#' replicates[[1]]
#' attr(replicates, "acceptance")
#' pd_distance(replicates)
#' @importFrom stats simulate
#' @export
simulate.rst_fit <- function(object, nsim = 1, seed = NULL, steps = 30, rounds = 1, ...) {
  check_dots(list(...))
  draw_replicates(object, nsim, seed, steps, rounds, "object", environment())
}

draw_replicates <- function(fit, nsim, seed, steps, rounds, arg, call) {
  fit <- read_fit(fit, arg, call)
  count <- nobs(fit)
  nsim <- check_whole(nsim, max = min(max_replicates, rst_max_drawn %/% count), call = call)
  steps <- check_whole(steps, max = 1e5, call = call)
  rounds <- check_whole(rounds, call = call)
  seed <- resolve_seed(seed, call)
  drawn <- .Call(C_rst_simulate, fit, random_streams(nsim, seed), steps, rounds)
  if (is.null(drawn)) {
    pd_abort(c("The laws that {.arg {arg}} gives its points cannot be integrated.",
               i = "With alpha at 0, the thetas need a positive sum."), call = call)
  }
  superlevel <- isTRUE(fit$superlevel)
  dimension <- rep(as.integer(fit$dimension), count)
  essential <- logical(count)
  replicates <- Map(
    function(birth, death) new_pd_diagram(dimension, birth, death, essential, superlevel),
    drawn[[1L + superlevel]], drawn[[2L - superlevel]]
  )
  structure(replicates, names = paste0("sim_", seq_len(nsim)), acceptance = mean(drawn$acceptance),
            seed = seed)
}
