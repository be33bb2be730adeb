random_design <- function(units = sample(2:7, 1)) {
  new_design(c(1:2, sample(3, units - 2, TRUE)), stratum = sample(2, units, TRUE))
}

# Every assignment that keeps each stratum's counts, as the set of its groups' members.
slow_labellings <- function(design) {
  all <- t(as.matrix(expand.grid(rep(list(seq_len(design$groups)), length(design$group)))))
  counts <- function(labels) stratum_counts(replace(design, "group", list(labels)))
  all[, apply(all, 2, function(labels) identical(counts(labels), counts(design$group))),
      drop = FALSE]
}

partitions <- function(labels) apply(labels, 2, function(column) toString(as_codes(column)))

# Which of `rows` one-row cells each replicate puts in the first group.
drawn_members <- function(design, draws) {
  cloud <- read_points(10 * seq_along(design$unit), NULL, "x", NULL)
  plan <- plan_resampling(cloud, kde_arguments(list(
    bandwidth = 1, spacing = 10, limits = c(10, 10 * cloud$sizes)
  ), NULL), "x", NULL)
  experiment <- new_experiment(design, list(line = exact_support(cloud, plan)),
                               list(density = list(kind = "density", on = "line")))
  values <- run_experiment(experiment, draws, "")$density$values[, seq_len(cloud$sizes)]
  values > 1e-8
}

test_that("an enumeration lists each labelling once, the observed one first", {
  expect_property(function() {
    design <- random_design()
    listed <- cbind(design$group, permutation_draws(design, 1e4)$columns)
    ncol(listed) == count_labellings(design) && !anyDuplicated(partitions(listed)) &&
      setequal(partitions(listed), partitions(slow_labellings(design)))
  })
})

test_that("shuffles keep units whole and labels within strata, and reach every labelling alike", {
  design <- new_design(rep(c(1, 2, 1, 2, 2), each = 2), rep(1:5, each = 2), rep(1:2, c(4, 6)))
  members <- drawn_members(design, random_draws("shuffle", 3000, 1))
  expect_identical(members[, c(1, 3, 5, 7, 9)], members[, c(2, 4, 6, 8, 10)])
  expect_true(all(rowSums(members[, 1:4]) == 2, rowSums(members[, 5:10]) == 2))
  seen <- table(apply(members, 1, toString))
  expect_length(seen, 6)
  expect_gt(chisq.test(seen)$p.value, 0.001)
})

test_that("a large stratum is dealt fairly, the same under all vector code", {
  design <- new_design(rep(1:3, c(1000, 3000, 2000)))
  members <- drawn_members(design, random_draws("shuffle", 200, 1))
  expect_true(all(rowSums(members) == 1000))
  expect_gt(chisq.test(rowsum(colSums(members), rep(1:20, each = 300)))$p.value, 0.001)
  expect_equal(var(colSums(members)), 200 * 5 / 36, tolerance = 0.06)
  expect_equal(mean(members[, -1] & members[, -6000]), 1 / 36, tolerance = 0.02)
  for_each_simd(function() {
    expect_identical(drawn_members(design, random_draws("shuffle", 19, 1)), members[1:19, ])
  })
})

test_that("subjects are nested or paired, and may not straddle strata", {
  group <- c(1, 1, 2, 1, 2, 2, 2)
  subject <- c("a", "a", "b", "c", "c", "c", "d")
  arranged <- arrange_subjects(group, subject, NULL, NULL)
  expect_equal(arranged[c("nested", "paired")], list(nested = 3, paired = 1))
  design <- new_design(group, arranged$unit, arranged$stratum)
  expect_equal(design$stratum_size, c(3, 2))
  expect_equal(row_levels(design), group)
  expect_equal(count_labellings(design), 6)
  expect_refusal(arrange_subjects(group, subject, 1:7, NULL), "\"a\" lies in more than one")
})

test_that("values are numbered as they first appear", {
  expect_property(function() {
    x <- sample(c(-Inf, -0, 0, rnorm(sample(40, 1))), sample(200, 1), TRUE)
    identical(as_codes(x), match(x, unique(x))) &&
      identical(first_rows(as_codes(x)), which(!duplicated(x)))
  })
})
