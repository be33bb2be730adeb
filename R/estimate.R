describe_estimate <- function(estimate) NULL
