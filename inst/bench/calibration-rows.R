# The rows of calibration.R.

plane <- function(draw) function(n) matrix(draw(2 * n), n)
series <- function(n) replicate(2, c(arima.sim(list(ar = 0.9), n, sd = sqrt(1 - 0.9^2))))
rings <- function(radius, far = 0) {
  function(n) sample_circles(n, radius, rbind(0, c(far, far)), c(0.4, 0.6))
}
aspect_p <- function(aspect) {
  function(...) {
    aspects <- pd_compare(..., permutations = 199, answers = "how")$aspects
    aspects$p.value[aspects$aspect == aspect]
  }
}

# The p-value of the default test, and of that test without each of its statistics.
ablated_p <- function(x, y, ...) {
  result <- pd_compare(x, y, answers = "whether", ...)
  rows <- result$statistics
  evidence <- pdcompare:::weighted_evidence(rbind(rows$value, result$null), rows$weight)
  without <- vapply(statistic_names, function(name) {
    pdcompare:::permutation_p_value(rowSums(evidence[, rows$statistic != name, drop = FALSE]))
  }, 0)
  c(pd_compare = result$p.value, setNames(without, paste("without", statistic_names)))
}
statistic_names <- pd_compare(blob(50), blob(50), 19, answers = "whether")$statistics$statistic

tests <- list(
  pd_compare = function(x, y) ablated_p(x, y),
  energy = function(x, y) energy::eqdist.etest(rbind(x, y), c(nrow(x), nrow(y)), R = 199)$p.value,
  ks = function(x, y) ks::kde.test(x, y)$pvalue,
  mmd = mmd_test,
  # The paper's way: bandwidth 0.1, and a difference if any of the three z-tests rejects.
  paper = function(x, y) {
    fit <- function(points) rst_fit(kde_diagram(points, 0.1, max_dimension = 0))
    tryCatch(rst_wald(fit(x), fit(y))$differences > 0, pdcompare_no_fit = function(e) NA)
  }
)
quick <- function(test) function(x, y) screened(test, x, y)

# A row for each pair of `laws` and each of `tests`.
law_rows <- function(section, laws, sizes, trials, tests, change = identity) {
  unlist(Map(function(law, data) {
    Map(function(test, name) {
      new_row(section, data, sizes, trials, function() {
        x <- change(as.matrix(law[[1]](sizes[1])))
        y <- change(as.matrix(law[[2]](sizes[2])))
        test(x, y)
      }, name)
    }, tests, names(tests))
  }, laws, names(laws)), recursive = FALSE)
}
twice <- function(laws) lapply(laws, function(law) list(law, law))

nulls <- twice(list(circle = sample_circles, normal = plane(rnorm), uniform = plane(runif),
                    `t, 3 df` = plane(function(n) rt(n, 3)),
                    `rounded normal` = plane(function(n) round(2 * rnorm(n)) / 2)))
null_tests <- list(pd_compare = quick(overall_p), paper = tests$paper)
false_alarm_rows <- c(
  law_rows("false alarms", nulls, c(100, 100), 1000, null_tests),
  law_rows("false alarms", nulls, c(100, 300), 1000, null_tests),
  law_rows("false alarms", nulls["normal"], c(1000, 3000), 1000, null_tests),
  law_rows("false alarms", nulls["normal"], c(40000, 80000), 200, null_tests[1]),
  law_rows("false alarms", twice(list(`normal, 10 columns` = normal(10))), c(50, 100), 1000,
           null_tests[1]),
  unlist(lapply(list(c(200, 200), c(500, 500), c(400, 1200), c(2000, 2000)), function(sizes) {
    law_rows("series", twice(list(`AR(1), 0.9` = series)), sizes, 1000, null_tests)
  }), recursive = FALSE)
)

subjects <- function(rows, effect) {
  subject <- rep(seq_along(rows), rows)
  list(points = blob(length(subject)) + effect * blob(length(rows))[subject, ], subject = subject,
       group = subject > length(rows) / 2)
}
paired <- function(shift, noise) {
  centres <- blob(40)
  list(points = rbind(centres + blob(40, noise[1]), centres + shift + blob(40, noise[2])),
       subject = rep(1:40, 2), group = gl(2, 40))
}
design_row <- function(data, sizes, draw, section = "designs") {
  new_row(section, data, sizes, 1000, function() {
    d <- draw()
    screened(function(...) {
      overall_p(d$points ~ d$group, subject = d$subject, strata = d$strata, weights = d$weights,
                adjust = d$adjust, ...)
    })
  })
}
design_rows <- list(
  design_row("three groups", "30, 60 and 120", function() {
    list(points = blob(210), group = rep(1:3, c(30, 60, 120)))
  }),
  design_row("nested subjects with random effects", "10 and 10 of 20 rows", function() {
    subjects(rep(20, 20), 0.7)
  }),
  design_row("subjects with four times the rows", "10 of 15 rows and 10 of 60", function() {
    subjects(rep(c(15, 60), each = 10), 0.2)
  }),
  design_row("subjects of varied sizes, twice the rows", "10 and 10 of 5 to 80 rows", function() {
    subjects(sample(5:40, 20) * rep(1:2, each = 10), 0.2)
  }),
  design_row("pairs", "40", function() paired(0, c(0.3, 0.3))),
  design_row("confounded strata", "100 and 100", function() {
    strata <- rep(1:2, each = 100)
    list(points = blob(200) * strata + 2 * strata, strata = strata,
         group = rep(c(1, 2, 1, 2), c(80, 20, 20, 80)))
  }),
  design_row("weights of one law", "20 and 20", function() {
    list(points = blob(40), group = gl(2, 20), weights = rgeom(40, 0.3) + 1)
  }),
  design_row("curved confounding, adjusted", "400", function() {
    covariates <- data.frame(a = rnorm(400), b = runif(400, -1, 1))
    curve <- covariates$a^2 + sinpi(covariates$b)
    list(points = blob(400) + curve, group = runif(400) < plogis(curve - 1), adjust = covariates)
  }),
  design_row("shift 0.2, noise 0.3 in the difference", "40", function() paired(0.2, c(0, 0.3)),
             "paired power"),
  design_row("shift 0.2, noise 0.3 in each row", "40", function() paired(0.2, c(0.3, 0.3)),
             "paired power")
)
group_rows <- Map(function(trial, data) {
  new_row("group test", data, "", 400, trial, "pd_group_test")
}, group_trials, names(group_trials))
group_rows <- c(group_rows, lapply(group_peer_trials, do.call, what = new_row))

real_rows <- function(section, pairs) {
  tests <- list(pd_compare = function(drawn) ablated_p(drawn[[1]], drawn[[2]]),
                peers = function(drawn) vapply(real_peers, do.call, 0, drawn))
  unlist(Map(function(pair, data) {
    Map(function(test, name) {
      new_row(section, data, pair$sizes, 200, function() test(draw_pair(pair)), name)
    }, tests, names(tests))
  }, pairs, names(pairs)), recursive = FALSE)
}
real_rows <- c(real_rows("real, tuning", tuning_pairs()),
               real_rows("real, further tuning", more_tuning_pairs()),
               real_rows("real, held out", held_out_pairs()))

paper_pairs <- list(
  `example 2` = list(sample_circles, function(n) sample_circles(n, 3)),
  `example 4` = list(rings(c(0.5, 1.2), 1.5), rings(c(1.2, 4), 4.5)),
  `example 6` = list(rings(1:2), rings(c(2, 4))),
  `example 7` = list(rings(c(1.2, 4), 4.5), rings(1:2))
)
aspect_tests <- sapply(c("position", "spread", "shape"), aspect_p)
power_rows <- c(
  law_rows("power", alternatives, c(200, 200), 200, tests[1:4]),
  law_rows("further power", further_laws, c(200, 200), 100,
           tests[c("pd_compare", "energy", "mmd")]),
  law_rows("fresh power", fresh_laws, c(200, 200), 200, tests[c("pd_compare", "energy", "mmd")]),
  law_rows("wide power", wide_laws, c(200, 200), 100, tests[c("pd_compare", "energy", "mmd")]),
  law_rows("late power", late_laws, c(100, 300), 100, tests[c("pd_compare", "energy", "mmd")]),
  law_rows("paper", paper_pairs, c(100, 100), 200, c(pd_compare = overall_p, tests["paper"])),
  law_rows("paper aspects", paper_pairs, c(200, 200), 50, aspect_tests)
)

square <- plane(function(n) runif(n, -sqrt(3), sqrt(3)))
thin <- function(n) blob(n) %*% diag(c(3, 0.3))
spreads <- list(wider = list(blob, normal(2, 3)),
                turned = list(thin, function(n) thin(n) %*% matrix(c(1, 1, -1, 1), 2) / sqrt(2)))
shifts <- list(normal = list(blob, moved(blob, 2)),
               lognormal = list(plane(rlnorm), moved(plane(rlnorm), 2)))
aspect_rows <- c(
  unlist(lapply(list(c(200, 200), c(100, 300)), function(sizes) {
    c(law_rows("like shapes", twice(shapes), sizes, 200, aspect_tests["shape"], distort),
      law_rows("other aspect", spreads, sizes, 200, aspect_tests["position"]),
      law_rows("other aspect", shifts, sizes, 200, aspect_tests["spread"]))
  }), recursive = FALSE),
  law_rows("other aspect", spreads[1], c(20000, 25), 100, aspect_tests["position"]),
  law_rows("other aspect", shifts[2], c(20000, 25), 100, aspect_tests["spread"]),
  law_rows("other aspect", shifts, c(12, 12), 400, aspect_tests["spread"]),
  law_rows("other aspect", list(`uniform and normal` = list(square, moved(blob, 2))), c(500, 20),
           400, aspect_tests["spread"]),
  law_rows("unlike spreads", list(wider = list(blob, normal(2, 1.6)),
                                  narrower = list(blob, normal(2, 1 / 1.6))),
           c(500, 20), 100, aspect_tests["spread"]),
  law_rows("unlike shapes", unlike_shapes, c(200, 200), 100, list(shape = aspect_p("shape")),
           distort)
)

# Whether a row of the table, in the first group, lies within `radius` of `place`.
lists_place <- function(table, place, radius) {
  any(table$group == "x" & (table$at_x - place[1])^2 + (table$at_y - place[2])^2 < radius^2)
}
lacking <- function(result, kind) {
  features <- result$features
  subset(features, !features$in_rest & features$kind %in% kind)
}
ring_and_disc <- list(`ring against disc` = list(arc, function(n) 1.4 * disc(n)))
planted <- function(sd, at) {
  list(function(n) rbind(blob(0.92 * n), blob(0.08 * n, sd) + at)[sample(n), ], blob)
}
cluster_rows <- function(sd, at) {
  law <- setNames(list(planted(sd, at)), sprintf("cluster of sd %s at (%s, %s)", sd, at, at))
  law_rows("found", law, c(400, 400), 100, list(
    region = function(x, y) lists_place(pd_compare(x, y)$regions, c(at, at), 0.3),
    feature = function(x, y) lists_place(lacking(pd_compare(x, y), "peak"), c(at, at), 0.3)
  ))
}
where_rows <- c(
  law_rows("false places", twice(shapes[c("blob", "ring", "three")]), c(200, 200), 500, list(
    any = function(x, y) {
      seed <- sample.int(1e9, 1)
      # Nothing is listed unless the overall test rejects.
      result <- if (overall_p(x, y, seed = seed) <= 0.05) pd_compare(x, y, seed = seed)
      NROW(result$regions) > 0 || !all(result$features$in_rest)
    }
  )),
  cluster_rows(0.04, 0.7), cluster_rows(0.1, 0.7), cluster_rows(0.2, 2),
  law_rows("found", ring_and_disc, c(600, 600), 100, list(
    feature = function(x, y) lists_place(lacking(pd_compare(x, y), "ring"), c(0, 0), 0.3)
  ))
)

# Whether the effect's bound holds, and whether its estimate reaches three quarters of the `truth`.
effect_row <- function(data, other, truth, columns) {
  new_row("effect", sprintf("%s, %d columns", data, columns), c(200, 200), 100, function() {
    effect <- pd_compare(blob(200, d = columns), other(200), 99, block = 1, answers = "how")$effect
    c(bound = effect$conf.low <= truth, estimate = effect$estimate >= 0.75 * truth)
  })
}
wider_distance <- function(ratio, columns) {
  crossing <- 2 * columns * log(ratio) / (1 - ratio^-2)
  pchisq(crossing, columns) - pchisq(crossing / ratio^2, columns)
}
effect_rows <- unlist(lapply(c(2, 10, 50), function(d) {
  ratio <- 1.3^sqrt(10 / d)
  list(effect_row("one a little shifted", moved(normal(d), c(0.3, numeric(d - 1))),
                  2 * pnorm(0.15) - 1, d),
       effect_row("all shifted", moved(normal(d), 1.2 / sqrt(d)), 2 * pnorm(0.6) - 1, d),
       effect_row("one shifted", moved(normal(d), c(1.2, numeric(d - 1))), 2 * pnorm(0.6) - 1, d),
       effect_row("all wider", normal(d, ratio), wider_distance(ratio, d), d),
       effect_row("one wider", beside_noise(normal(1, 2.5), d), wider_distance(2.5, 1), d))
}), recursive = FALSE)

# `smoothed(axes, h)` is the true density, convolved with the kernel, on the grid.
band_row <- function(data, draw, smoothed, n) {
  new_row("band coverage", data, n, 400, test = "kde_band", function() {
    x <- draw(n)
    band <- attr(kde_band(x), "band")
    grid <- kde_grid(x)
    max(abs(grid$values - smoothed(grid$axes, grid$bandwidth))) <= band$half_width
  })
}
product <- function(f) function(axes, h) outer(f(axes[[1]], h[1]), f(axes[[2]], h[2]))
smoothed_normal <- product(function(x, h) dnorm(x, sd = sqrt(1 + h^2)))
smoothed_uniform <- product(function(x, h) pnorm(x / h) - pnorm((x - 1) / h))
smoothed_circle <- function(axes, h) {
  angle <- 2 * pi * (1:360) / 360
  tcrossprod(outer(axes[[1]], cos(angle), dnorm, h[1]), outer(axes[[2]], sin(angle), dnorm, h[2])) /
    360
}
coverage_rows <- c(effect_rows, list(
  band_row("circle", sample_circles, smoothed_circle, 100),
  band_row("circle", sample_circles, smoothed_circle, 1000),
  band_row("normal", plane(rnorm), smoothed_normal, 100),
  band_row("normal", plane(rnorm), smoothed_normal, 1000),
  band_row("uniform", plane(runif), smoothed_uniform, 300),
  band_row("AR(1), 0.9", series, smoothed_normal, 1000)
))

rows <- c(false_alarm_rows, design_rows, group_rows, real_rows, power_rows, claim_rows, aspect_rows,
          where_rows,
          coverage_rows)
