ring_cloud <- function(n, noise = 0.1) sample_circles(n, noise = noise)

disc_cloud <- function(n) sqrt(runif(n)) * sample_circles(n)

# The aspects that a print would name.
differing <- function(result) {
  if (result$p.value > 0.05) character() else
    result$aspects$aspect[which(result$aspects$p.value <= 0.05)]
}

printed <- function(x, ...) gsub("\\s+", " ", paste(capture.output(print(x, ...)), collapse = " "))

# Asserts that a test does not reject too often, at a level at which few trials can tell.
expect_level <- function(p, level = 0.2) {
  test <- stats::binom.test(sum(p <= level), length(p), level, alternative = "greater")
  testthat::expect_gt(test$p.value, 0.001)
}

# `count` subjects of `rows` rows each, with a random effect on both columns.
subject_rows <- function(count, rows, effect = 1) {
  subject <- rep(seq_len(count), rep_len(rows, count))
  points <- normal_cloud(length(subject)) + effect * normal_cloud(count)[subject, ]
  data.frame(u = points[, 1], v = points[, 2], subject = subject)
}

# The slow twin of test_contrasts(): each group's weighted sum of `features` (rows by nodes), less
# what shuffles give it on average, with the pooled mean taken out of the features.
slow_contrasts <- function(features, design) {
  weights <- if (is.null(design$weights)) rep(1, nrow(features)) else design$weights
  features <- sweep(features, 2, colSums(weights * features) / sum(weights))
  vapply(seq_len(if (design$groups == 2) 1 else design$groups), function(g) {
    member <- design$group == g
    excess <- (member - ave(member, unit_strata(design)))[design$unit]
    colSums(weights * excess * features)
  }, numeric(ncol(features)))
}

# A design of `rows` rows with any of units, strata and weights.
varied_design <- function(rows, groups = sample(2:3, 1)) {
  unit <- if (runif(1) < 0.5) seq_len(rows) else rep_len(seq_len(rows %/% 2), rows)
  group <- sample(rep_len(seq_len(groups), max(unit)))[unit]
  new_design(group, unit, if (runif(1) < 0.5) unit %% 2, if (runif(1) < 0.5) runif(rows))
}

# Whether each row of `data` meets each of a result's rules, by base R alone.
rules_met <- function(result, data) {
  met <- vapply(result$regions$rule, function(rule) eval(str2lang(rule), data, baseenv()),
                logical(nrow(data)))
  matrix(met, nrow(data))
}

# TRUE if the rules give the regions' shares and augment()'s `.region` on the rows that were used.
rules_hold <- function(result, data, group, weights = rep(1, nrow(data))) {
  met <- rules_met(result, data)
  share <- function(i, own) {
    rows <- (as.character(group) == result$regions$group[i]) == own
    weighted.mean(met[rows, i], weights[rows])
  }
  all.equal(
    list(share = result$regions$share, rest = result$regions$share_rest,
         region = augment(result)$.region),
    list(share = vapply(seq_len(ncol(met)), share, 0, TRUE),
         rest = vapply(seq_len(ncol(met)), share, 0, FALSE),
         region = apply(cbind(met, FALSE), 1, match, x = TRUE))
  )
}

# Calls every method of a result, which must neither warn nor fail. Needs an open device.
use_result <- function(result, ggplot = FALSE) {
  text <- capture.output(print(result), print(summary(result)))
  for (table in eval(formals(tidy.pd_comparison)$table)) tidy(result, table)
  stopifnot(nrow(glance(result)) == 1, nrow(augment(result)) == sum(result$estimate$n))
  types <- list(list(), if (length(result$diagrams)) "diagrams", if (NROW(result$null)) "null")
  for (type in Filter(Negate(is.null), types)) {
    do.call(plot, c(list(result), type))
    if (ggplot) ggplot2::ggplotGrob(do.call(ggplot2::autoplot, c(list(result), type)))
  }
  invisible(text)
}

# The p-values of position, spread and shape for independent rows, without the other stages.
aspect_p <- function(x, y, ..., permutations = 19) {
  groups <- read_list(list(x, y), list(block = 1, ...), NULL)
  dots <- comparison_arguments(.call = NULL)
  pool <- arrange_pool(groups, dots, NULL)
  settings <- c(density_settings(pool$cloud, dots, NULL),
                list(permutations = permutations, seed = resolve_seed(NULL)))
  test_aspects(pool, NULL, settings)$table$p.value
}

overall_p <- function(...) pd_compare(..., permutations = 19, answers = "whether")$p.value
