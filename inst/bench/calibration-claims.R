# Holds every kind of printed claim against the known truth. In each cell the second group is like
# the first, or its first column is shifted, or stretched about its mean. So the shapes never
# differ, and no other column does.

# Each law has its `quantile` function, `density`, `mean` and the `shift` that is planted.
claim_laws <- list(
  normal = list(quantile = qnorm, density = dnorm, mean = 0, shift = 1.5),
  skewed = list(quantile = qexp, density = dexp, mean = 1, shift = 1.5),
  count = list(quantile = \(p) qpois(p, 2), density = \(x) (x == round(x)) * dpois(round(x), 2),
               mean = 2, shift = 2),
  binary = list(quantile = \(p) 1 * (p > 0.7), mean = 0.3, shift = 0.4)
)

# `latent` is standard normal, and `second` says which rows are in the second group.
claim_values <- function(latent, second, cell) {
  law <- claim_laws[[cell$law]]
  x <- matrix(law$quantile(pnorm(latent)), nrow(latent))
  x[second, 1] <- switch(
    cell$truth, none = x[second, 1], stretch = 2 * x[second, 1] - law$mean,
    shift = if (cell$law == "binary") pnorm(latent[second, 1]) > 0.3 else x[second, 1] + law$shift
  )
  `colnames<-`(x, paste0("v", seq_len(ncol(x))))
}

# The columns of a cell with three are correlated.
claim_latent <- function(rows, cell) {
  z <- matrix(rnorm(rows * cell$columns), rows)
  if (cell$columns == 3) sqrt(0.5) * (z + rnorm(rows)) else z
}

# The total variation distance, where the columns are independent.
claim_distance <- function(cell) {
  law <- claim_laws[[cell$law]]
  if (cell$truth == "none" || cell$law == "binary") {
    return(law$shift * (cell$truth != "none"))
  }
  step <- if (cell$law == "count") 1 else 0.002
  x <- seq(-20, 40, step)
  other <- if (cell$truth == "shift") law$density(x - law$shift) else
    law$density((x + law$mean) / 2) / if (cell$law == "count") 1 else 2
  sum(abs(law$density(x) - other)) * step / 2
}

# The arguments of one comparison. `size` counts the second group's units. Strata, and a covariate,
# move every column and go with the groups.
claim_data <- function(cell) {
  counts <- cell$size * c(cell$ratio, 1, if (cell$design == "three groups") cell$ratio)
  unit <- rep(seq_len(sum(counts)), each = if (cell$design %in% c("subjects", "blocks")) 5 else 1)
  group <- rep(seq_along(counts), counts)[unit]
  if (cell$design == "pairs") unit <- sequence(counts)
  latent <- claim_latent(length(unit), cell)
  if (anyDuplicated(unit)) latent <- sqrt(0.7) * latent + sqrt(0.3) *
    claim_latent(max(unit), cell)[unit, , drop = FALSE]
  covariate <- runif(length(unit))^ifelse(group == 2, 0.6, 1.4)
  level <- switch(cell$design, strata = 2 * (covariate > 0.5), adjusted = round(4 * covariate^2), 0)
  x <- claim_values(latent, group == 2, cell) + level * (cell$law != "binary")
  c(list(x ~ group, data = list(x = x, group = group), permutations = 99), switch(
    cell$design, strata = list(strata = covariate > 0.5), adjusted = list(adjust = ~covariate),
    weights = list(weights = runif(length(unit), 0.2, 1)), blocks = list(block = 5),
    pairs = , subjects = list(subject = unit)
  ))
}

# For each kind of claim, whether a false one was made; and for each interval, whether it missed.
claim_trial <- function(cell) {
  # The same rows in either group, so that a rule on other columns has equal shares in both.
  latent <- claim_latent(if (cell$columns > 100) 2000 else 10000, cell)
  level <- switch(cell$design, strata = 0:1 * 2, adjusted = 0:3, 0) * (cell$law != "binary")
  population <- lapply(c(FALSE, TRUE), function(second) {
    as.data.frame(claim_values(latent, rep(second, nrow(latent)), cell) + level)
  })
  gap <- function(rule) diff(vapply(population, function(x) mean(eval(str2lang(rule), x)), 0))
  # A group's difference from the rest, as a multiple of the second group's from the first.
  towards <- function(group) {
    ifelse(group == "2", 1, if (cell$design == "three groups") -1 / (1 + cell$ratio) else -1)
  }
  shift <- claim_laws[[cell$law]]$shift * (cell$truth == "shift")
  function() {
    result <- tryCatch(do.call(pd_compare, claim_data(cell)),
                       pdcompare_overlap_error = function(e) NULL)
    kinds <- c("whether", "position", "spread", "shape", "column", "kind", "region", "feature",
               "mean's interval", "effect's bound")
    if (!isTRUE(result$p.value >= 0)) {
      return(setNames(rep(NA, length(kinds)), kinds))
    }
    differ <- result$p.value <= 0.05
    aspects <- differ & result$aspects$p.value %in% (1:5 / 100)
    first <- result$columns[result$columns$column == "v1", ]
    innocent <- result$columns$column != "v1" | cell$truth == "none"
    truth <- towards(first$group) * shift
    setNames(c(
      differ && cell$truth == "none", aspects & c(cell$truth != "shift", cell$truth != "stretch",
                                                  TRUE),
      any(innocent & result$columns$p.adjusted <= 0.05),
      any(result$columns$by %in% c("correlation", if (cell$truth != "shift") "mean",
                                   if (cell$truth != "stretch") "variance")),
      any(vapply(result$regions$rule, gap, 0) * towards(result$regions$group) <= 0),
      any(grepl("that .* lacks?\\.", capture.output(print(result)))),
      c(first$conf.low > truth | first$conf.high < truth, NA)[1],
      if (cell$truth == "none" ||
            cell$columns != 3) result$effect$conf.low > claim_distance(cell) else NA
    ), kinds)
  }
}

# Independent rows cross every size, ratio and law, with the columns and the truths in rotation. The
# other designs each take six such cells.
claim_cells <- local({
  rotate <- function(cells) {
    cells$columns <- rep_len(c(1, 3, 20, 500, 3, 1, 20), nrow(cells))
    cells$columns[cells$columns == 500 & cells$size * cells$ratio > 200] <- 50
    cells$columns[cells$size == 5000] <- pmin(cells$columns[cells$size == 5000], 3)
    cells$truth <- rep_len(c("shift", "stretch", "none", "stretch", "shift"), nrow(cells))
    cells$truth[cells$law == "binary" & cells$truth == "stretch"] <- "shift"
    cells
  }
  grid <- function(...) expand.grid(..., stringsAsFactors = FALSE)
  rows <- grid(law = names(claim_laws), ratio = c(1, 10), size = c(2, 6, 12, 30, 200, 5000),
               design = "independent")
  rows <- rows[(rows$size > 2 | rows$ratio > 1) & (rows$size < 5000 | rows$ratio == 1), ]
  designs <- grid(size = c(12, 50), ratio = c(1, 1, 4),
                  design = c("strata", "pairs", "subjects", "blocks", "weights", "adjusted",
                             "three groups"))
  designs$law <- rep_len(c(names(claim_laws), "normal"), nrow(designs))
  designs$ratio[designs$design == "pairs"] <- 1
  designs <- rotate(designs)
  designs$columns <- pmin(designs$columns, 20)
  rbind(rotate(rows), designs)
})

claim_rows <- lapply(split(claim_cells, seq_len(nrow(claim_cells))), function(cell) {
  about <- sprintf("%s, %s, %d columns, %s", cell$design, cell$law, cell$columns, cell$truth)
  delayedAssign("trial", {
    set.seed(0)
    claim_trial(cell)
  })
  new_row("claims", about, cell$size * c(cell$ratio, 1), 100, function() trial())
})
