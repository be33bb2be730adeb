# Trials of pd_group_test() under default arguments, for calibration.R. Each draws one data set and
# returns its p-value, which is NA where the test declines. Those named "power" have a difference.

# A diagram of a normal cloud for each size and spread.
normal_diagrams <- function(size, spread = 1) {
  kde_diagram(Map(function(n, sd) matrix(rnorm(2 * n, sd = sd), n), size, spread))
}

# The factor by which each subject's clouds are wider.
subject_effects <- function(subject) exp(rnorm(max(subject), sd = 0.15))[subject]

sizes_between <- function(count, low, high) round(exp(runif(count, log(low), log(high))))

# `sizes()` draws the clouds' sizes. Those of the last group are `effect` times as wide.
independent_trial <- function(group, sizes = function() 60, effect = 1) {
  function() {
    diagrams <- normal_diagrams(sizes(), ifelse(group == max(group), effect, 1))
    pd_group_test(diagrams, group)$p.value
  }
}

subject_trial <- function(group, subject, effect = 1) {
  function() {
    spread <- subject_effects(subject) * ifelse(group == max(group), effect, 1)
    pd_group_test(normal_diagrams(60, spread), group, subject = subject)$p.value
  }
}

# The second stratum is half as wide again, and holds most of the second group.
strata_trial <- function(effect = 1) {
  strata <- rep(1:2, each = 15)
  group <- rep(c(1, 2, 1, 2), c(11, 4, 4, 11))
  function() {
    diagrams <- normal_diagrams(60, c(1, 1.5)[strata] * c(1, effect)[group])
    pd_group_test(diagrams, group, strata = strata)$p.value
  }
}

# The clouds' spread and the chance of the second group both curve with the covariates.
adjusted_trial <- function(covariates, effect = 1) {
  function() {
    data <- data.frame(u = rnorm(100), v = rnorm(100))[seq_len(covariates)]
    risk <- data$u^2 - 1 + rowSums(data[-1])
    group <- rbinom(100, 1, plogis(risk))
    diagrams <- normal_diagrams(60, exp(0.1 * risk) * effect^group)
    pd_group_test(diagrams, group, adjust = data)$p.value
  }
}

# Each group has 100 windows of one series of white noise, and each window overlaps the next four.
window_trial <- function(block) {
  windows <- function(x) grid_diagram(lapply(1:100, function(i) x[8 * i + 1:40]))
  function() {
    diagrams <- c(windows(rnorm(840)), windows(rnorm(840)))
    pd_group_test(diagrams, rep(1:2, each = 100), block = block)$p.value
  }
}

# Each law draws the diagrams of a first group and of a second, of the given `sizes`.
peer_laws <- local({
  returns <- diff(log(EuStockMarkets))
  stock_windows <- function(index, count) {
    lapply(sample(185, count), function(i) as.numeric(returns[10 * i - 9:0, index]))
  }
  bump <- exp(-outer((1:16 - 8)^2, (1:16 - 8)^2, `+`) / 4)
  images <- function(heights) lapply(heights, function(h) matrix(rnorm(256), 16) + h * bump)
  list(
    `fortnights of the DAX and of the FTSE` = function(sizes) {
      grid_diagram(c(stock_windows("DAX", sizes[1]), stock_windows("FTSE", sizes[2])))
    },
    `images with a lesion and without` = function(sizes) {
      grid_diagram(images(c(runif(sizes[1], 0, 4), numeric(sizes[2]))))
    },
    `clouds 5% wider` = function(sizes) normal_diagrams(60, rep(c(1.05, 1), sizes)),
    `clouds of more varied widths` = function(sizes) {
      normal_diagrams(60, exp(rnorm(sum(sizes), sd = rep(c(0.15, 0.05), sizes))))
    }
  )
})

# The tests that are compared on the same distances. They need the packages energy and vegan.
peer_tests <- list(
  pd_group_test = function(distances, group) pd_group_test(distances, group)$p.value,
  energy = function(distances, group) {
    energy::eqdist.etest(distances, tabulate(group), distance = TRUE, R = 199)$p.value
  },
  adonis2 = function(distances, group) {
    vegan::adonis2(distances ~ factor(group), permutations = 199)$`Pr(>F)`[1]
  }
)

# The arguments of new_row() for each law, at sizes of 1:1, and of 1:3 and 1:9 both ways.
group_peer_trials <- local({
  sizes <- list(c(30, 30), c(20, 60), c(60, 20), c(10, 90), c(90, 10))
  cases <- expand.grid(sizes = sizes, law = names(peer_laws), stringsAsFactors = FALSE)
  unname(Map(function(sizes, law) {
    list(section = "group test power", data = law, sizes = sizes, trials = 100,
         trial = function() {
           distances <- pd_distance(peer_laws[[law]](sizes))
           vapply(peer_tests, function(test) test(distances, rep(1:2, sizes)), 0)
         })
  }, cases$sizes, cases$law))
})

group_trials <- local({
  halves <- rep(1:2, each = 10)
  trials <- rep(1:20, each = 5)
  uneven <- rep(1:20, rep(c(1, 4), c(5, 15)))
  alike <- function() sizes_between(20, 40, 320)
  overlapping <- function() sizes_between(20, 40, 160) * halves
  list(
    `three unequal groups` = independent_trial(rep(1:3, c(5, 8, 12))),
    `groups of 5 and 45` = independent_trial(rep(1:2, c(5, 45))),
    `one curved confounder, adjusted` = adjusted_trial(1),
    `two curved confounders, adjusted` = adjusted_trial(2),
    `overlapping windows, blocks found` = window_trial(NULL),
    `overlapping windows, blocks of 15` = window_trial(15),
    `five trials from each of 20 subjects` = subject_trial(halves[trials], trials),
    `5 subjects with one trial, 15 with four` = subject_trial(1 + (uneven > 5), uneven),
    `12 pairs` = subject_trial(rep(1:2, 12), rep(1:12, each = 2)),
    `6 pairs and 8 single subjects` = subject_trial(rep(1:2, 10), c(rep(1:6, each = 2), 7:14)),
    `confounded strata` = strata_trial(),
    `four times the points in one group` = independent_trial(halves, function() c(50, 200)[halves]),
    `twice the points in one group, overlapping` = independent_trial(halves, overlapping),
    `sizes that vary alike` = independent_trial(halves, alike),
    `two like groups beside an unlike one, their pair` = function() {
      group <- rep(1:3, each = 8)
      pd_group_test(normal_diagrams(60, c(1, 1, 2)[group]), group)$pairs$p.adjusted[1]
    },
    `any level of the curves` = function() {
      min(pd_group_test(normal_diagrams(rep(60, 20)), halves)$curves$p.adjusted)
    },
    `power, 20% wider, sizes that vary alike` = independent_trial(halves, alike, 1.2),
    `power, 20% wider, twice the points, overlapping` = independent_trial(halves, overlapping, 1.2),
    `power, 10% wider, two confounders, adjusted` = adjusted_trial(2, 1.1),
    `power, 20% wider, 12 pairs` = subject_trial(rep(1:2, 12), rep(1:12, each = 2), 1.2),
    `power, 20% narrower, against confounded strata` = strata_trial(0.8)
  )
})
