#' Check an RST fit against its replicates
#'
#' Draws four panels: the fitted pairs, two replicates from [simulate.rst_fit()] on the same axes,
#' and the distribution of the distances from each point to its nearest neighbours.
#'
#' In the last panel a line is the diagram's own distribution function, for the first, second and
#' third neighbour as far as `k` goes. The band of the same colour holds the middle 95% of the
#' replicates at each height. Where a line leaves its band for long, the model does not reproduce
#' the spacing of the points. Distances of 0, from repeated points, are drawn at the left edge.
#'
#' @param x An `rst_fit`.
#' @param nsim A whole number of replicates, at least 2.
#' @param seed,steps,rounds As for [simulate.rst_fit()].
#' @param ... Graphical parameters for the frames of the three diagrams, such as `xlim`.
#' @return Invisibly, a data frame with a row for each `neighbour` and `probability`: that quantile
#'   of the `observed` distances, and the `low` and `high` ends of the replicates' band.
#' @examples
#' set.seed(1)
#' plot(rst_fit(kde_diagram(sample_circles(1000, radius = 3), bandwidth = 0.1)))
#' @export
plot.rst_fit <- function(x, nsim = 99, seed = NULL, steps = 30, rounds = 1, ...) {
  check_whole(nsim, min = 2L)
  replicates <- draw_replicates(x, nsim, seed, steps, rounds, "x", environment())
  spacing <- neighbour_envelope(x, replicates)
  old <- graphics::par(c("mfrow", "cex", "mar", "mgp"))
  on.exit(graphics::par(old))
  graphics::par(mfrow = c(2, 2), mar = c(3.4, 3.4, 2, 0.8), mgp = c(2.1, 0.7, 0))
  shown <- list(Diagram = x, "Replicate 1" = replicates[[1]], "Replicate 2" = replicates[[2]])
  span <- range(lapply(shown, function(pairs) range(pairs$birth, pairs$death)))
  for (name in names(shown)) {
    frame <- utils::modifyList(list(main = name), list(...))
    do.call(diagram_frame, c(list(span, x$superlevel), frame), quote = TRUE)
    draw_pairs(diagram_xy(shown[[name]]$birth, shown[[name]]$death, x$superlevel), x$dimension)
  }
  draw_envelope(spacing)
  invisible(spacing)
}

neighbour_envelope <- function(fit, replicates) {
  k <- min(as.integer(fit$k), 3L)
  count <- nobs(fit)
  ranks <- unique(round(seq(1, count, length.out = 200)))
  quantiles <- function(pairs) {
    distances <- .Call(C_rst_neighbour_distances, pairs$birth, pairs$death, k)
    distances[order(col(distances), distances)][outer(ranks, count * (seq_len(k) - 1), "+")]
  }
  simulated <- vapply(replicates, quantiles, numeric(k * length(ranks)))
  band <- apply(simulated, 1, stats::quantile, c(0.025, 0.975), names = FALSE)
  data.frame(neighbour = rep(seq_len(k), each = length(ranks)), probability = ranks / count,
             observed = quantiles(fit), low = band[1, ], high = band[2, ])
}

draw_envelope <- function(spacing) {
  distances <- unlist(spacing[c("observed", "low", "high")])
  top <- max(distances)
  limits <- c(max(min(distances[distances > 0]), 1e-6 * top), top)
  open_frame(list(xlim = limits, ylim = c(0, 1), log = "x", main = "Nearest neighbours",
                  xlab = "Distance", ylab = "Share of points"))
  curves <- split(spacing, spacing$neighbour)
  colours <- pd_colours[1 + seq_along(curves)]
  for (j in seq_along(curves)) {
    curve <- curves[[j]]
    graphics::polygon(clamp(c(curve$low, rev(curve$high)), limits),
                      c(curve$probability, rev(curve$probability)),
                      col = grDevices::adjustcolor(colours[j], 0.25), border = NA)
    graphics::lines(clamp(curve$observed, limits), curve$probability, col = colours[j], lty = j,
                    lwd = 2)
  }
  graphics::legend("topleft", c("1st", "2nd", "3rd")[seq_along(curves)], col = colours,
                   lty = seq_along(curves), lwd = 2, bty = "n")
}
