# The two copies that a stream gives, by R's own transform and generator.
slow_surrogates <- function(values, stream) {
  size <- dim(values)
  opposite <- c(do.call(`[`, c(list(array(seq_along(values), size)),
                               lapply(size, function(n) (n - seq_len(n) + 1) %% n + 1))))
  drawn <- which(opposite >= seq_along(values))[-1]
  uniform <- matrix(with_stream(stream, runif(2 * length(drawn))), 2)
  lapply(1:2, function(copy) {
    phase <- pi * ifelse(opposite[drawn] == drawn, uniform[copy, ] >= 0.5, 2 * uniform[copy, ])
    spectrum <- fft(values)
    spectrum[drawn] <- Mod(spectrum[drawn]) * exp(1i * phase)
    spectrum[opposite[drawn]] <- Conj(spectrum[drawn])
    Re(fft(spectrum)) / length(values)
  })
}

# Westfall and Young's method, one diagram and one family at a time.
slow_adjusted <- function(diagrams) {
  scores <- lapply(diagrams, function(x) ifelse(x$essential, x$birth, x$birth - x$death))
  families <- lapply(diagrams, function(x) paste(x$dimension, x$essential))
  raw <- function(score, family) {
    mean(mapply(function(s, f) any(s[f == family] >= score), scores, families))
  }
  each <- Map(function(s, f) unlist(Map(raw, s, f)), scores, families)
  vapply(each[[1]], function(p) mean(vapply(each, min, 0) <= p), 0, USE.NAMES = FALSE)
}

source_at <- function(x, y, height) height * outer(exp(-(1:40 - x)^2 / 4), exp(-(1:40 - y)^2 / 4))

test_that("the default null has the diagrams of copies with random phases, at every length", {
  expect_property(cases = 40, function() {
    rank <- sample(3, 1)
    size <- sample(list(c(1:200, 4099), c(1:18, 67), 1:7)[[rank]], rank, TRUE)
    values <- array(rnorm(prod(size), 100), size)
    periodic <- size > 1 & runif(rank) < 0.3
    settings <- new_grid_settings(runif(1) < 0.5, NULL, "cubical", periodic, NULL)
    streams <- random_streams(2, sample(1000, 1))
    image <- read_image(values, settings, "x", NULL)
    found <- surrogate_null(image, streams, settings)
    expected <- lapply(slow_surrogates(values, streams[, 1]), function(copy) {
      grid_diagram(copy, settings$filtration$superlevel, NULL, "cubical", periodic)
    })
    highest <- function(diagrams) {
      pairs <- pair_scores(diagrams, image, mean(values))
      tapply(pairs$score, pairs[c("owner", "family")], max)
    }
    all.equal(highest(found), highest(expected), tolerance = 1e-10)
  })
})

test_that("the adjusted p-values are Westfall and Young's", {
  expect_property(cases = 15, function() {
    diagrams <- grid_diagram(replicate(12, random_grid(c(6, 5)), simplify = FALSE))
    found <- suppressWarnings(pd_signal(diagrams[[1]], diagrams[-1]))
    all.equal(found$p.adjusted, slow_adjusted(diagrams))
  })
})

test_that("under the default null only the part of a peak above the mean counts", {
  diagram <- new_pd_diagram(c(0L, 0L, 0L, 1L), c(9, 7, 6, 8), c(0, 1, 5, 3), 1:4 == 1, TRUE)
  image <- list(axes = list(x = 5L, y = 5L))
  expect_identical(pair_scores(list(diagram), image, 4)$score, c(9, 3, 1, 5))
  expect_identical(pair_scores(list(diagram), image)$score, c(9, 6, 1, 5))
})

test_that("of any exchangeable images, at most the stated share raise an alarm", {
  set.seed(1)
  diagrams <- grid_diagram(replicate(60, matrix(rpois(100, 3), 10), simplify = FALSE))
  least <- vapply(1:60, function(i) min(min_p(pair_scores(c(diagrams[i], diagrams[-i])), 60)$p), 0)
  for (level in unique(least)) expect_lte(mean(least <= level), level)
})

test_that("sources are found where they lie, a lone one as the essential class", {
  set.seed(1)
  noise <- matrix(rnorm(1600), 40)
  lone <- subset(pd_signal(noise + source_at(10, 30, 9)), significant)
  expect_true(lone$essential)
  expect_lte(max(abs(c(lone$birth_x, lone$birth_y) - c(10, 30))), 1)
  mixed <- pd_signal(noise + source_at(10, 30, 9) + source_at(30, 8, 9) + source_at(25, 25, -10))
  expect_identical(mixed$dimension[mixed$significant], c(0L, 0L, 1L))
  expect_output(print(mixed), "Against 199 null diagrams, 3 pairs are significant")
  hole <- subset(pd_signal(noise + source_at(25, 25, -10), periodic = TRUE), significant)
  expect_identical(hole$dimension, 2L)
  expect_identical(pd_signal(matrix(3, 5, 5))$p.adjusted, 1)
})

test_that("a bright ring is found as a loop", {
  set.seed(1)
  radius <- sqrt(outer((1:64 - 30)^2, (1:64 - 30)^2, "+"))
  found <- pd_signal(rnorm(64^2) + 8 * (abs(radius - 5) < 1))
  expect_identical(found$dimension[found$significant], 0:1)
})

test_that("a seed fixes the result for any threads, and a list is tested image by image", {
  set.seed(1)
  images <- list(a = matrix(rnorm(4096), 64), b = rnorm(300))
  state <- .Random.seed
  found <- with_threads(2, pd_signal(images, seed = 3))
  expect_identical(with_threads(1, lapply(images, pd_signal, seed = 3)), found)
  simulated <- pd_signal(images$b, function() rnorm(300), replicates = 59, seed = 3)
  expect_identical(.Random.seed, state)
  streams <- random_streams(59, 3)
  nulls <- lapply(1:59, function(i) with_stream(streams[, i], rnorm(300)))
  expect_identical(pd_signal(images$b, nulls), simulated)
  expect_identical(pd_signal(grid_diagram(images$b), grid_diagram(nulls))$p.adjusted,
                   simulated$p.adjusted)
})

test_that("a diagram with an infinite pair, like a Rips diagram, is tested against a function", {
  rips <- function(longest = NULL) cbind(0, c(Inf, longest, runif(20)))
  set.seed(1)
  found <- pd_signal(rips(3), rips)
  expect_identical(found$p.adjusted[1:2], c(1, 1 / 200))
  expect_identical(which(found$significant), 2L)
  expect_identical(nrow(pd_signal(matrix(numeric(), 0, 2), rips, replicates = 19)), 0L)
  expect_warning(pd_signal(rips(3), rips, replicates = 9), "below 0.1", class = "pdcompare_warning")
})

test_that("the plot draws the diagram and the data", {
  withr::local_pdf(NULL)
  set.seed(1)
  for (size in list(200, c(20, 10), c(8, 6, 5), c(30, 1))) {
    found <- pd_signal(replace(array(rnorm(prod(size)), size), 17, -30), superlevel = FALSE)
    expect_identical(plot(found), found)
    expect_identical(par("mfrow"), c(1L, 1L))
  }
  expect_identical(signal_places(found[1, ], list(x = 30L, y = 1L), NULL), list(x = 17L, y = 1L))
  expect_refusal(plot(found, "barcode"), "type")
  expect_refusal(plot(pd_signal(cbind(0, 1), list(cbind(0, 1))), "image"), "no image")
})

test_that("what the null cannot honour is refused", {
  expect_refusal(pd_signal(replace(volcano, 5, NA)), "missing values.*same mask")
  expect_refusal(pd_signal(list(lynx, c(1, Inf))), "x\\[\\[2.*infinite range")
  expect_refusal(pd_signal(grid_diagram(volcano)), "`null` is needed")
  expect_refusal(pd_signal(kde_grid(faithful)), "kde_band")
  expect_refusal(pd_signal(list()), "empty")
  expect_refusal(pd_signal(volcano, list()), "`null` must be")
  expect_refusal(pd_signal(volcano, grid_diagram(volcano)), "`null` must be")
  expect_refusal(pd_signal(volcano, function() "a"), "null\\(\\)")
  expect_refusal(pd_signal(volcano, list(cbind(0, 1))), "sublevel")
  expect_refusal(pd_signal(volcano, list(grid_diagram(volcano, max_dimension = 0))), "unknown")
  expect_refusal(pd_signal(volcano, bandwidth = 1), "unknown")
})
