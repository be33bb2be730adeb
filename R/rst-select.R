#' Choose the number of neighbours in the RST model
#'
#' Fits the model for each `k` and returns the fit with the least AIC or BIC, as the paper suggests.
#' The criteria come from a pseudolikelihood, so take them as a guide. A `k` with no fit is listed
#' with its reason; if none has a fit, the error has the class `pdcompare_no_fit`.
#'
#' @inheritParams rst_fit
#' @param k Whole numbers from 1 to 20: the candidates.
#' @param criterion A string: `"AIC"` or `"BIC"`.
#' @param ... `dimension`, `alpha` and `bandwidth`, as for [rst_fit()].
#' @return The best `rst_fit`, with two more elements: the `criterion`, and `selection`, a data
#'   frame with a row for each `k`, its `logLik`, `df`, `AIC` and `BIC`, and the `reason` if it has
#'   no fit.
#' @examples
#' set.seed(1)
#' best <- rst_select(kde_diagram(sample_circles(1000, radius = 3), bandwidth = 0.1))
#' best
#' best$k
#' @export
rst_select <- function(x, k = 1:5, criterion = c("AIC", "BIC"), ...) {
  if (missing(x)) abort_missing("x")
  call <- environment()
  k <- sort.int(unique(check_whole(k, max = rst_max_k, lengths = NULL)))
  criterion <- check_choice(criterion, c("AIC", "BIC"))
  settings <- lapply(formals(rst_fit)[c("dimension", "alpha", "bandwidth")], eval)
  given <- check_dots(list(...), names(settings))
  settings[names(given)] <- given
  setup <- rst_setup(x, settings$dimension, settings$alpha, settings$bandwidth, call)
  fits <- lapply(k, rst_estimate, setup = setup, call = NULL)
  failed <- vapply(fits, is.integer, NA)
  if (all(failed)) abort_no_fit(fits[[1]], setup, k[1], call)

  loglik <- vapply(fits, function(fit) if (is.integer(fit)) NA else fit$loglik, 0)
  df <- free_coefficients(k, setup$alpha_bounds)
  reason <- rep(NA_character_, length(k))
  reason[failed] <- rst_reasons[unlist(fits[failed])]
  selection <- list2DF(list(k = k, logLik = loglik, df = df, AIC = 2 * (df - loglik),
                            BIC = log(length(setup$birth)) * df - 2 * loglik, reason = reason))
  best <- fits[[which.min(selection[[criterion]])]]
  best$call <- call_for_k(match.call(), best$k)
  best$criterion <- criterion
  best$selection <- selection
  best
}

# The call to rst_fit() that gives the chosen fit, so that update() refits that model.
call_for_k <- function(call, k) {
  call[[1]] <- if (rlang::is_call(call[[1]], "::")) quote(pdcompare::rst_fit) else quote(rst_fit)
  call$criterion <- NULL
  call$k <- k
  call
}

print_selection <- function(fit, digits) {
  table <- fit$selection
  if (is.data.frame(table)) {
    cat("\nk = ", fit$k, " has the least ", fit$criterion, ":\n", sep = "")
    table$reason <- if (!all(is.na(table$reason))) ifelse(is.na(table$reason), "", table$reason)
    print(table, digits = digits, row.names = FALSE)
  }
}
