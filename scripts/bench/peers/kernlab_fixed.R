# usage: Rscript kernlab_fixed.R TRAIN TEST SIGMA D
# Least squares on d components of kernlab's kpca, at a given width.

arguments <- commandArgs(trailingOnly = TRUE)
train <- as.matrix(read.csv(arguments[1]))
test <- as.matrix(read.csv(arguments[2]))
sigma <- as.numeric(arguments[3])
d <- as.integer(arguments[4])

target <- ncol(train)
y <- train[, target]
means <- colMeans(train[, -target])
sds <- sqrt(colMeans(scale(train[, -target], means, FALSE)^2))
inputs <- function(table) scale(table[, -target], means, sds)

model <- kernlab::kpca(inputs(train), kpar = list(sigma = 0.5 / sigma^2), features = d)
scores <- kernlab::rotated(model)
weights <- crossprod(scores, y - mean(y)) / colSums(scores^2)
residual <- test[, target] - mean(y) - kernlab::predict(model, inputs(test)) %*% weights
cat(sprintf('{"test_error": %.17g}\n', sqrt(mean(residual^2))))
