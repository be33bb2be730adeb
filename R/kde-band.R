describe_band <- function(diagram) NULL
