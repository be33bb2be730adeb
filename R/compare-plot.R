side_colours <- c("#0072B2", "#E69F00")

#' Plot a comparison
#'
#' The top row shows the two clouds (the first two columns of three) and their diagrams overlaid.
#' Below, each statistic stands as a line against the histogram of its permutations.
#'
#' @param x A `pd_comparison` from [pd_compare()].
#' @param ... Not used.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' plot(pd_compare(sample_circles(200), sample_circles(200, 1.5), permutations = 199))
#' @export
plot.pd_comparison <- function(x, ...) {
  shown <- if (nrow(x$null)) which(!is.na(x$statistics$value)) else integer()
  across <- if (length(shown) %in% c(2, 4, 7)) 4 else 3
  panels <- c(seq_along(shown) + 3, rep(0, -length(shown) %% across))
  cells <- matrix(c(rep(1:3, each = 4), rep(panels, each = 12 / across)), ncol = 12, byrow = TRUE)
  old <- graphics::par(c("mfrow", "cex", "mex", "mar", "mgp", "tcl", "cex.main"))
  on.exit(graphics::par(old))
  graphics::layout(cells, heights = c(1.5, rep(1, nrow(cells) - 1)))
  graphics::par(cex = 0.7, mar = c(3, 3, 2, 0.7), mgp = c(1.8, 0.5, 0), tcl = -0.3, cex.main = 1.1)
  for (side in 1:2) draw_cloud(x, side)
  draw_both_diagrams(x)
  graphics::par(mar = c(3, 1, 2, 1))
  for (i in shown) draw_null(x$null[, i], x$statistics[i, ])
  invisible(x)
}

draw_cloud <- function(x, side) {
  points <- x$points[[side]]
  pooled <- do.call(rbind, x$points)
  axes <- if (is.null(colnames(points))) c("x", "y") else colnames(points)
  if (ncol(points) == 1L) {
    graphics::hist(points, pretty(pooled, 25), freq = FALSE, col = side_colours[side],
                   border = "white", main = x$labels[side], xlab = axes[1])
    return(invisible())
  }
  open_frame(list(xlim = range(pooled[, 1]), ylim = range(pooled[, 2]), xlab = axes[1],
                  ylab = axes[2], main = x$labels[side]))
  # More points than this only make the plot slow.
  rows <- unique(round(seq(1, nrow(points), length.out = 20000)))
  graphics::points(points[rows, 1:2, drop = FALSE], pch = 20, col = side_colours[side],
                   cex = clamp(12 / sqrt(length(rows)), c(0.2, 0.8)))
}

draw_both_diagrams <- function(x) {
  ends <- unlist(lapply(x$diagrams, function(d) c(d$birth, d$death)), use.names = FALSE)
  diagram_frame(ends, TRUE, main = "Diagrams")
  for (side in 1:2) {
    diagram <- x$diagrams[[side]]
    draw_pairs(diagram_xy(diagram$birth, diagram$death, TRUE), diagram$dimension,
               side_colours[side])
  }
  shown <- sort(unique(unlist(lapply(x$diagrams, `[[`, "dimension"))))
  graphics::legend("bottomright", paste0("H", shown), pch = by_dimension(pd_symbols, shown),
                   bty = "n", col = "grey30")
}

draw_null <- function(null, row) {
  # A rare huge value would squeeze all others into one bar.
  top <- max(row$value, stats::quantile(null, 0.995, na.rm = TRUE), na.rm = TRUE)
  breaks <- pretty(c(0, if (top > 0) top else 1), 25)
  graphics::hist(c(null[which(null <= top)], if (all(is.na(null))) 0), breaks, col = "grey70",
                 border = "white", yaxt = "n", ylab = "", main = statistic_labels(row),
                 xlab = paste("adjusted p =", short_numbers(row$p.adjusted)))
  graphics::abline(v = row$value, col = pd_colours[2], lwd = 2)
}
