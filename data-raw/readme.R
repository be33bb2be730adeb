# Renews the README: the printed output and the figure of its examples, and its headline tables,
# which come from the recorded benchmarks and calibration. Run it from the package's folder, with
# the package installed.
readme <- readLines("README.md")

# Replaces the lines between each `opening` line and the next `closing` one by `renew(lines)`.
renew_between <- function(text, opening, closing, renew) {
  for (i in seq_along(which(text == opening))) {
    first <- which(text == opening)[i]
    last <- first + match(closing, text[-seq_len(first)])
    text <- c(text[seq_len(first)], renew(text[seq_len(last - 1)][-seq_len(first)]),
              text[last:length(text)])
  }
  text
}

options(width = 90)
png("man/figures/README-comparison.png", 6, 5.6, units = "in", res = 110)
session <- new.env()
readme <- renew_between(readme, "```r", "```", function(lines) {
  unlist(lapply(grep("^#>", lines, value = TRUE, invert = TRUE), function(line) {
    printed <- capture.output(eval(str2lang(line), session))
    c(line, trimws(paste("#>", printed, recycle0 = TRUE)))
  }))
})
invisible(dev.off())

markdown <- function(heading, rows) {
  line <- function(cells) paste("|", paste(cells, collapse = " | "), "|")
  c(line(heading), paste0("|", strrep("---|", length(heading))), vapply(rows, line, ""))
}

times <- read.csv("inst/extdata/benchmarks.csv")
duration <- function(seconds) {
  if (seconds < 0.1) paste(signif(1000 * seconds, 2), "ms") else paste(signif(seconds, 2), "s")
}
timed <- function(label, job, input) {
  rows <- times[times$job == job & grepl(input, times$input), ]
  row <- rows[which.min(rows$theirs), ]
  stopifnot(nrow(row) == 1)
  c(label, duration(row$ours), paste0(row$peer, ", ", duration(row$theirs)),
    format(signif(row$ratio, 2), big.mark = ","))
}
speed <- markdown(c("Job", "pdcompare", "Fastest peer", "Ratio"), list(
  timed("Diagram of the density of 1,000 points", "Points to 2-D diagram", "^unit circle, 1,000"),
  timed("Diagram of a noisy signal of a million values", "1-D grid", "^1,000,000, noisy"),
  timed("Diagram of a noisy 1,000 x 1,000 image", "2-D grid", "^1,000 x 1,000, noisy"),
  timed("Diagram of a noisy 64 x 64 x 64 volume", "3-D grid", "^64 x 64 x 64, noisy"),
  timed("Bottleneck distance, 2,000 points", "Bottleneck", "^2,000 points, spread out"),
  timed("Wasserstein distance, 2,000 points", "Wasserstein, p = 2", "^2,000 points, spread out"),
  timed("`pd_compare()`, p-value alone, 200 rows a side", "pd_compare(), whether", "^200 rows"),
  timed("The same at 1,000 rows", "pd_compare(), whether", "^1,000 rows"),
  timed("`pd_compare()`, whole answer, 200 rows a side", "pd_compare()", "^200 rows"),
  timed("The same at 1,000 rows", "pd_compare()", "^1,000 rows, 2 columns, normal")
))

rates <- read.csv("inst/extdata/calibration.csv")
peers <- c(fuse = "MMD-FUSE", mmd = "MMD", energy = "energy", hotelling = "Hotelling",
           wilcoxon = "Wilcoxon")
powered <- function(label, section, data = "") {
  rows <- rates[rates$section == section & grepl(data, rates$data), ]
  means <- tapply(rows$count / rows$answered, rows$test, mean)
  best <- names(which.max(means[names(peers)]))
  c(label, sprintf("%.2f", means[["pd_compare"]]), sprintf("%s, %.2f", peers[best], means[best]))
}
power <- markdown(c("Data", "`pd_compare()`", "Best peer"), list(
  powered("24 real pairs of groups, held out from tuning", "real, held out"),
  powered("The worst of those (radar returns, 6 rows a side)", "real, held out", "ionosphere"),
  powered("13 real pairs that guided the design", "real, tuning"),
  powered("10 simulated laws, written after tuning", "late power"),
  powered("A pure shift of 50 normal columns", "wide power", "^50: a shift")
))

readme <- renew_between(readme, "<!-- speed -->", "<!-- end -->", function(lines) speed)
writeLines(renew_between(readme, "<!-- power -->", "<!-- end -->", function(lines) power),
           "README.md")
