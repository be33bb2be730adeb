group_colours <- c("#0072B2", "#D55E00", "#009E73", "#8E6BBF", "#999933", "#56B4E9", "#332288",
                   "#CC79A7", "#777777", "#117733")

# For peaks, rings and voids: the diagrams' circle, triangle and diamond, in forms that take a fill.
feature_symbols <- c(peak = 21, ring = 24, void = 23)

# The outlines of the regions, in order.
region_lines <- c("solid", "dashed", "dotted", "dotdash")

#' Plot a comparison
#'
#' Overlays the groups on the axes that matter most, and outlines the first four regions whose rules
#' read those axes. The axes are the columns or combinations in the rules, and then the columns that
#' differ most.
#'
#' * Two continuous axes give a scatter plot. Lines trace the significant rings, as [pd_cycles()]
#'   finds them, or else the contour of each group's density that holds half of it. A map keeps
#'   its proportions.
#' * One continuous axis gives each group's density.
#' * Counts and categories give bars of each group's shares, in up to four panels.
#'
#' Significant peaks, rings and voids are marked where the axes are the columns in which they were
#' sought. They are sought at several bandwidths, so one may not show in the drawn density. A filled
#' mark is one that the other groups lack. The first ten groups are drawn, without their farthest
#' outliers.
#'
#' @param x,object A `pd_comparison` from [pd_compare()].
#' @param type A string: `"densities"` as above; `"diagrams"` for the groups' persistence diagrams;
#'   or `"null"` for up to nine of the statistics, each as a line against the histogram of its
#'   permutations.
#' @param main A string, the title over all the panels, or `NULL`.
#' @param col A vector with a colour for each group, or `NULL`.
#' @param ... Graphical parameters for the frames, such as `xlim` and `asp`. `autoplot()` takes
#'   none.
#' @return `plot()` returns `x` invisibly, and [ggplot2::autoplot()] a ggplot.
#' @examples
#' set.seed(1)
#' result <- pd_compare(sample_circles(300, noise = 0.1), matrix(rnorm(600, sd = 0.7), 300))
#' plot(result, asp = 1)
#' plot(result, "diagrams")
#' plot(result, "null")
#' @export
plot.pd_comparison <- function(x, type = c("densities", "diagrams", "null"), main = NULL,
                               col = NULL, ...) {
  type <- check_choice(type, c("densities", "diagrams", "null"))
  colours <- rep_len(read_colours(col, group_colours, environment()), length(x$points))
  if (type == "diagrams") {
    draw_diagrams(x, colours, main)
    return(invisible(x))
  }
  old <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma", "mgp", "tcl", "cex.main"))
  on.exit(graphics::par(old))
  if (type == "null") draw_nulls(x, colours, main) else
    draw_scene(comparison_scene(x), colours, main, ...)
  if (!is.null(main)) graphics::mtext(main, outer = TRUE, font = 2,
                                      line = graphics::par("oma")[3L] - 1.6)
  invisible(x)
}

# `keys` are the lines to leave below and above the panels.
open_panels <- function(count, main, keys = c(0, 0)) {
  graphics::par(mfrow = rev(grDevices::n2mfrow(count + (count == 3L))))
  graphics::par(cex = if (count > 4L) 0.6 else 0.85, mar = c(3, 3, 0.5, 0.7), mgp = c(1.8, 0.5, 0),
                tcl = -0.3, oma = c(keys[1L], 0, keys[2L] + if (is.null(main)) 0 else 2, 0))
}

draw_scene <- function(scene, colours, main, ...) {
  regions <- length(scene$key$id)
  open_panels(length(scene$panels), main, c(regions + 0.4, 1.6))
  for (panel in scene$panels) draw_panel(panel, scene, colours, ...)
  kinds <- unique(unlist(lapply(scene$panels, function(panel) panel$marks$kind)))
  count <- length(scene$labels)
  margin_key(graphics::grconvertY(1, "nic", "user"), 0, paste0(c(scene$labels, kinds), "  "),
             horiz = TRUE,
             col = c(colours[seq_len(count)], rep("grey30", length(kinds))),
             pch = c(rep(15, count), feature_symbols[kinds]), x.intersp = 0.7, text.width = NA)
  if (regions) {
    margin_key(graphics::grconvertY(0, "nic", "user"), 1, scene$key$text,
               col = colours[scene$key$group],
               lty = region_lines[scene$key$id], lwd = 2, y.intersp = 0.9)
  }
}

# A legend in the outer margin, made small enough to fit the width of the figure.
margin_key <- function(y, yjust, labels, ...) {
  across <- graphics::grconvertX(c(0, 0.5, 1), "nic", "user")
  key <- function(cex, plot) {
    graphics::legend(across[2L], y, labels, xjust = 0.5, yjust = 0.15 + 0.7 * yjust, bty = "n",
                     xpd = NA,
                     cex = cex, plot = plot, ...)
  }
  key(min(1, 0.98 * abs((across[3L] - across[1L]) / key(1, FALSE)$rect$w)), TRUE)
}

by_id <- function(frame) if (length(frame)) split(frame, frame$id)

draw_panel <- function(panel, scene, colours, ...) {
  open_frame(list(xlim = panel$limits[, 1L], ylim = panel$limits[, 2L], xlab = panel$titles[1L],
                  ylab = panel$titles[2L], xaxs = "i", yaxs = "i", asp = if (scene$map) 1 else NA,
                  xaxt = if (scene$kind == "bars") "n" else "s"), ...)
  for (region in by_id(panel$regions)) {
    colour <- colours[region$group[1L]]
    graphics::polygon(region$x, region$y, col = grDevices::adjustcolor(colour, 0.08),
                      border = colour,
                      lty = region_lines[region$id[1L]], lwd = 2)
  }
  edges <- panel$outline
  if (length(edges)) graphics::segments(edges[, 1L], edges[, 2L], edges[, 3L], edges[, 4L],
                                        col = "grey50")
  if (scene$kind == "bars") {
    width <- 0.8 / length(scene$labels)
    left <- panel$bars$x - 0.4 + width * (panel$bars$group - 1L)
    graphics::rect(left, 0, left + width, panel$bars$y, col = colours[panel$bars$group],
                   border = NA)
    widest <- max(graphics::strwidth(paste0(panel$ticks, "m")))
    graphics::axis(1, seq_along(panel$ticks), panel$ticks, cex.axis = clamp(1 / widest, c(0.6, 1)),
                   gap.axis = 0.2)
  } else if (scene$kind == "plane") {
    graphics::points(panel$points$x, panel$points$y, pch = 16,
                     cex = clamp(20 / sqrt(nrow(panel$points)), c(0.45, 1)),
                     col = grDevices::adjustcolor(colours, 0.6)[panel$points$group])
  }
  for (path in by_id(panel$paths)) {
    graphics::lines(path$x, path$y, col = colours[path$group[1L]], lwd = 1.5)
  }
  marks <- panel$marks
  graphics::points(marks$x, marks$y, pch = feature_symbols[marks$kind], cex = 1.7, lwd = 2,
                   col = ifelse(marks$lacking, "black", colours[marks$group]),
                   bg = ifelse(marks$lacking, colours[marks$group], "white"))
  graphics::box()
}

draw_diagrams <- function(x, colours, main) {
  pairs <- drawn_pairs(x)
  diagram_frame(c(pairs$birth, pairs$death), TRUE, main = main, xlab = relative_axes[1L],
                ylab = relative_axes[2L])
  draw_pairs(diagram_xy(pairs$birth, pairs$death, TRUE), pairs$dimension, colours[pairs$group])
  draw_key("bottomright", label_text(utils::head(x$labels, most_drawn[["groups"]])), col = colours,
           pch = 15)
  dimension_legend(NULL, pairs$dimension, TRUE, "grey30")
}

draw_nulls <- function(x, colours, main) {
  shown <- drawn_nulls(x)
  open_panels(length(shown), main)
  graphics::par(mar = c(3, 1, 2, 1), cex.main = 1)
  for (i in shown) {
    row <- x$statistics[i, ]
    null <- x$null[, i]
    # A rare huge value would squeeze all others into one bar.
    top <- max(row$value, stats::quantile(null, 0.995, na.rm = TRUE), na.rm = TRUE)
    drawn <- c(null[which(null <= top)], if (all(is.na(null))) 0)
    ends <- range(0, drawn, row$value, if (top <= 0) 1)
    graphics::hist(drawn, pretty(ends, 25), col = "grey70", border = "white",
                   yaxt = "n", ylab = "", main = statistic_labels(row),
                   xlab = paste("adjusted", p_text(row$p.adjusted)))
    graphics::abline(v = row$value, col = colours[1L], lwd = 2)
  }
}
